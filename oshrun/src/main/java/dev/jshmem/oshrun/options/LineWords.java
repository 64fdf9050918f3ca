package dev.jshmem.oshrun.options;

import dev.jshmem.mca.TextFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a line of options, in an appfile or a tune file, into words. Quotes keep a word together; nothing is expanded. */
final class LineWords {
    private static final Pattern WORD = Pattern.compile("\\G((?:[^ \"']++|\"[^\"]*+\"|'[^']*+')++)(?: |$)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    private LineWords() {}

    /** Up to a comment, and without their quotes. */
    static Deque<String> of(TextFile.Line line) {
        if (line.text().contains("\0")) {
            throw line.refuse("it holds a NUL character. Save the file as UTF-8.");
        }
        // Word processors and web pages curl the quotes.
        String text = line.text().replaceAll("[\u201C\u201D]", "\"").replaceAll("[\u2018\u2019]", "'");
        Deque<String> words = new ArrayDeque<>();
        Matcher word = WORD.matcher(text);
        for (int at = 0; at < text.length() && text.charAt(at) != '#'; at = word.end()) {
            if (!word.find()) {
                throw line.refuse("a quote is not closed.");
            }
            words.add(QUOTED.matcher(word.group(1)).replaceAll("$1$2"));
        }
        return words;
    }
}
