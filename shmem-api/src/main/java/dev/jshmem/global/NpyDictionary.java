package dev.jshmem.global;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a {@link NpyHeader}, such as <code>{'descr': '&lt;f8', 'fortran_order': False, 'shape': (2, 3), }</code>.
 * Its three keys may come in any order.
 *
 * @param length the product of the shape, or {@link Long#MAX_VALUE} if that is more
 */
record NpyDictionary(String descr, boolean fortranOrder, long length) {
    private static final Pattern SPACE = Pattern.compile("\\s*+");

    /** Printable and short, since a message may quote it. */
    private static final Pattern STRING = Pattern.compile("'[ -&(-~]{0,64}+'|\"[ !#-~]{0,64}+\"");

    private static final Pattern BOOLEAN = Pattern.compile("True|False");

    /** Python 2 wrote an L after a long. */
    private static final Pattern DIMENSION = Pattern.compile("(0|[1-9][0-9]*+)L?");

    static NpyDictionary parse(String text) throws IOException {
        Tokens tokens = new Tokens(text);
        String descr = null;
        String fortranOrder = null;
        long length = -1;
        tokens.expect('{');
        while (!tokens.skip('}')) {
            String key = tokens.string();
            tokens.expect(':');
            if (key.equals("descr") && descr == null) {
                if (tokens.skip('[') || tokens.skip('(')) {
                    throw new IOException("its element type is structured. Save each field as an array of its own");
                }
                descr = tokens.string();
            } else if (key.equals("fortran_order") && fortranOrder == null) {
                fortranOrder = tokens.take(BOOLEAN, "True or False").group();
            } else if (key.equals("shape") && length < 0) {
                length = parseShape(tokens);
            } else {
                throw malformed("the key '" + key + "' is unknown or repeated");
            }
            if (!tokens.skip(',')) {
                tokens.expect('}');
                break;
            }
        }
        tokens.expectEnd();
        if (descr == null || fortranOrder == null || length < 0) {
            throw malformed("it lacks 'descr', 'fortran_order' or 'shape'");
        }
        return new NpyDictionary(descr, fortranOrder.equals("True"), length);
    }

    private static long parseShape(Tokens tokens) throws IOException {
        tokens.expect('(');
        long product = 1;
        for (boolean first = true; !tokens.skip(')'); first = false) {
            String digits = tokens.take(DIMENSION, "a dimension of 0 or more").group(1);
            long dimension;
            try {
                dimension = Long.parseLong(digits);
            } catch (NumberFormatException _) {
                throw malformed("a dimension is 2^63 or more");
            }
            // A later dimension of 0 still makes the array empty.
            product = dimension != 0 && product > Long.MAX_VALUE / dimension ? Long.MAX_VALUE : product * dimension;
            if (first) {
                tokens.expect(','); // without it, Python reads a number and no tuple
            } else if (!tokens.skip(',')) {
                tokens.expect(')');
                break;
            }
        }
        return product;
    }

    private static IOException malformed(String fault) {
        return new IOException("its header is malformed: " + fault + ". Write it with save or numpy.save");
    }

    /** A position in the text, which is never at white space. */
    private static final class Tokens {
        private final String text;
        private int position;

        Tokens(String text) {
            this.text = text;
            moveTo(0);
        }

        boolean skip(char symbol) {
            boolean found = position < text.length() && text.charAt(position) == symbol;
            if (found) {
                moveTo(position + 1);
            }
            return found;
        }

        void expect(char symbol) throws IOException {
            if (!skip(symbol)) {
                throw unexpected("'" + symbol + "'");
            }
        }

        void expectEnd() throws IOException {
            if (position < text.length()) {
                throw unexpected("the end");
            }
        }

        String string() throws IOException {
            String quoted = take(STRING, "a short string").group();
            return quoted.substring(1, quoted.length() - 1);
        }

        Matcher take(Pattern pattern, String what) throws IOException {
            Matcher token = pattern.matcher(text).region(position, text.length());
            if (!token.lookingAt()) {
                throw unexpected(what);
            }
            moveTo(token.end());
            return token;
        }

        private void moveTo(int next) {
            Matcher space = SPACE.matcher(text).region(next, text.length());
            position = space.lookingAt() ? space.end() : next;
        }

        private IOException unexpected(String expected) {
            return malformed("character " + position + " should be " + expected);
        }
    }
}
