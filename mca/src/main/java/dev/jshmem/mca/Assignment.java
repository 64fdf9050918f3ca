package dev.jshmem.mca;

/** What a line {@code name = value} of a parameter file or a tune file says. */
public record Assignment(String name, String value) {
    private static final String QUOTES = "\"'\u201C\u2018";
    private static final String CLOSING_QUOTES = "\"'\u201D\u2019";

    /** The value may stand in quotes, and a comment may follow it. Throws the line's refusal if it has another form. */
    public static Assignment of(TextFile.Line line) {
        int equals = line.text().indexOf('=');
        String name = line.text().substring(0, Math.max(equals, 0)).strip();
        if (!isName(name)) {
            throw line.refuse("write one NAME = VALUE on each line, and # before a comment.");
        }
        String value = line.text().substring(equals + 1).strip();
        int quote = value.isEmpty() ? -1 : QUOTES.indexOf(value.charAt(0));
        if (quote < 0) {
            return new Assignment(name, withoutComment(value));
        }
        int end = value.indexOf(CLOSING_QUOTES.charAt(quote), 1);
        if (end < 0 || !withoutComment(value.substring(end + 1).strip()).isEmpty()) {
            throw line.refuse("put the quotes around the whole value, or leave them out.");
        }
        return new Assignment(name, value.substring(1, end));
    }

    /** Whether a parameter or a variable could have this name. */
    public static boolean isName(String name) {
        boolean wellFormed = !name.isEmpty() && !Character.isDigit(name.charAt(0));
        for (int at = 0; at < name.length(); at++) {
            char c = name.charAt(at);
            wellFormed &= c == '_' || (c < 128 && Character.isLetterOrDigit(c));
        }
        return wellFormed;
    }

    private static String withoutComment(String text) {
        int comment = text.startsWith("#") ? 0 : text.indexOf(" #");
        return comment < 0 ? text : text.substring(0, comment);
    }
}
