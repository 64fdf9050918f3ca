package dev.jshmem.tools.check;

/**
 * One entry of the log: eight words, of which the first holds the type, the PE and the site. This class alone knows the
 * rest.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
final class Event {
    static final int WORDS = 8;
    static final int TEXT_CHARS = 4 * (WORDS - 1);

    /** The site of a text that is used once, by the event that follows it. */
    static final int SCRATCH_TEXT = 0;

    enum Type {
        /** A piece of the text that a site's number stands for. */
        TEXT,
        /** block. Its description is the scratch text. */
        ALLOCATED,
        /** block. Its name is the scratch text. */
        NAMED,
        /** block */
        FREED,
        /** See {@link RecordedAccess}. */
        ACCESS,
        /** block, PE, offset, bits, whether the reader also changed it */
        OBSERVED,
        /** context, whether it covers stores */
        FENCE,
        /** context, whether it covers stores, PE */
        QUIET,
        /** A hash of team and sequence, member and size, then the four words of the arguments, and whether it is a barrierNb. */
        ENTERED,
        /** The same hash, member, order, root. */
        LEFT,
        /** block */
        LOCKED,
        /** block */
        UNLOCKING,
        /** A race that the PE found by itself. Its report is the scratch text. */
        FINDING,
        /** The wait's serial number, what kind, its hash or block. Its description is the scratch text. */
        STUCK,
        /** This PE will log nothing more. */
        END
    }

    private static final Type[] TYPES = Type.values();

    private final long[] words;
    private int at;

    /** A cursor over some events. */
    Event(long[] words) {
        this.words = words;
    }

    static long head(Type type, int pe, int site) {
        return type.ordinal() | (long) pe << 8 | (long) site << 32;
    }

    static long pair(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    Event moveTo(int index) {
        at = index * WORDS;
        return this;
    }

    Type type() {
        return TYPES[(int) words[at] & 0xff];
    }

    int pe() {
        return (int) words[at] >>> 8;
    }

    int site() {
        return high(0);
    }

    long word(int index) {
        return words[at + index];
    }

    int high(int index) {
        return (int) (word(index) >> 32);
    }

    int low(int index) {
        return (int) word(index);
    }

    /** Four characters of a text as a word, padded with zeros. */
    static long pack(String text, int start) {
        long word = 0;
        for (int i = 0; i < 4 && start + i < text.length(); i++) {
            word |= (long) text.charAt(start + i) << (16 * i);
        }
        return word;
    }

    String text() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < TEXT_CHARS; i++) {
            char c = (char) (word(1 + i / 4) >>> (16 * (i % 4)));
            if (c != 0) {
                text.append(c);
            }
        }
        return text.toString();
    }
}
