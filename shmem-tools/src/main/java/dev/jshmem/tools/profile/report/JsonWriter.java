package dev.jshmem.tools.profile.report;

/**
 * Writes JSON that may stand inside a script element. A library would come between a program and its own
 * choice of that library, for the sake of these few lines.
 */
final class JsonWriter {
    private final StringBuilder text = new StringBuilder();
    private boolean needsComma;

    /** Opens an object or an array, by its bracket. */
    JsonWriter open(char bracket) {
        separate();
        text.append(bracket);
        return this;
    }

    JsonWriter close(char bracket) {
        text.append(bracket);
        needsComma = true;
        return this;
    }

    JsonWriter name(String name) {
        value(name);
        text.append(':');
        needsComma = false;
        return this;
    }

    JsonWriter field(String name, long value) {
        return name(name).value(value);
    }

    JsonWriter field(String name, String value) {
        return name(name).value(value);
    }

    JsonWriter value(long value) {
        separate();
        text.append(value);
        needsComma = true;
        return this;
    }

    /** Writes a thousandth of a number that is not negative, exactly. */
    JsonWriter thousandths(long value) {
        value(value / 1000);
        text.append('.').append(value / 100 % 10).append(value / 10 % 10).append(value % 10);
        return this;
    }

    JsonWriter value(String value) {
        separate();
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (Character.isSurrogate(c)) {
                // Perfetto refuses a file in which one is escaped, and half a pair has no form in UTF-8.
                boolean paired = Character.isSupplementaryCodePoint(value.codePointAt(i));
                text.append(paired ? value.substring(i, ++i + 1) : "?");
            } else if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&') {
                text.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                text.append(c);
            }
        }
        return close('"');
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private void separate() {
        if (needsComma) {
            text.append(',');
        }
        needsComma = false;
    }
}
