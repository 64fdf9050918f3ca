package dev.jshmem.oshrun.options;

import dev.jshmem.mca.TextFile;
import java.util.ArrayList;
import java.util.List;

/** The lines of {@code --app}'s file, each of which holds one program with its options. */
final class Appfile {
    private Appfile() {}

    /**
     * Cuts a line into words at its spaces. Quotes keep a word together, and a word that starts with {@code #} starts a
     * comment. Nothing is expanded.
     *
     * @throws IllegalArgumentException if a quote is left open
     */
    static List<String> words(TextFile.Line source) {
        String line = source.text();
        List<String> words = new ArrayList<>();
        for (int i = 0; i < line.length() && line.charAt(i) != '#'; i++) {
            StringBuilder word = new StringBuilder();
            for (; i < line.length() && line.charAt(i) != ' '; i++) {
                char c = line.charAt(i);
                if (c == '"' || c == '\'') {
                    int end = line.indexOf(c, i + 1);
                    if (end < 0) {
                        throw source.refuse("a " + c + " is not closed.");
                    }
                    word.append(line, i + 1, end);
                    i = end;
                } else {
                    word.append(c);
                }
            }
            words.add(word.toString());
        }
        return words;
    }
}
