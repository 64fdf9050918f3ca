package dev.jshmem.mca;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads a small text file that a user wrote, such as a hostfile or a parameter file. */
public final class TextFile {
    public static final int MAX_BYTES = 4 << 20;

    private static final int MAX_QUOTED_CHARS = 80;

    private TextFile() {}

    /**
     * A line that is neither empty nor all comment.
     *
     * @param number from 1
     * @param text with single spaces between its words and none around them; it may end in a comment
     */
    public record Line(String path, int number, String text) {
        /** As in {@code hosts, line 3}. */
        public String place() {
            return path + ", line " + number;
        }

        /** The error for this line, to be thrown. */
        public IllegalArgumentException refuse(String problem) {
            return new IllegalArgumentException(place() + ", " + quoted(text) + ": " + problem);
        }
    }

    /**
     * Returns the lines that say something. A comment starts with {@code #}.
     *
     * @param kind what messages call the file, such as {@code hostfile}
     * @throws IllegalArgumentException if it cannot be read, or is larger than {@link #MAX_BYTES}
     */
    public static List<Line> read(String path, String kind) {
        byte[] bytes;
        try (InputStream in = new FileInputStream(path)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read the " + kind + " " + e.getMessage() + ".", e);
        }
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("the " + kind + " " + path + " is too large: the limit is 4 MiB.");
        }
        // Windows PowerShell writes UTF-16, with a byte order mark.
        boolean wide = bytes.length >= 2 && (bytes[0] & 0xFF) + (bytes[1] & 0xFF) == 0xFE + 0xFF;
        String all = new String(bytes, wide ? UTF_16 : UTF_8);
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String raw : all.replace("\r\n", "\n").replace('\r', '\n').split("\n", -1)) {
            String text = tidy(raw);
            number++;
            if (!text.isEmpty() && !text.startsWith("#")) {
                lines.add(new Line(path, number, text));
            }
        }
        return lines;
    }

    /** Makes one space of each run of blanks, and drops those at the ends. */
    public static String tidy(String text) {
        StringBuilder tidy = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            if (!isBlank(text.charAt(at))) {
                if (!tidy.isEmpty() && isBlank(text.charAt(at - 1))) {
                    tidy.append(' ');
                }
                tidy.append(text.charAt(at));
            }
        }
        return tidy.toString();
    }

    /** A user's text for a message: in quotes, shortened, and without control characters. */
    public static String quoted(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
    }

    /** No-break spaces come with text from web pages, and byte order marks in mid-file from cat. */
    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
    }
}
