package dev.jshmem.tools.check.log;

import java.util.Arrays;

/**
 * One entry of the log: eight words. The first holds the type, the PE, the thread's sequence and the site. The last is
 * the thread's tick, for every type that {@linkplain Type#hasThread has one}.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
public final class Event {
    public static final int WORDS = 8;
    static final int TEXT_CHARS = 4 * (WORDS - 1);

    /** The site of a text that is used once, by the event that follows it. */
    public static final int SCRATCH_TEXT = 0;

    private static final int TYPE_BITS = 5;
    private static final int SEQUENCE_BITS = 9;
    private static final int PE_BITS = 20;

    /** Each comment lists the words after the first. A slash joins the halves of one word. */
    public enum Type {
        /** A piece of the text that a site's number stands for. */
        TEXT,
        /** block. Its description is the scratch text. */
        ALLOCATED,
        /** block. Its name is the scratch text. */
        NAMED,
        /** block */
        FREED,
        /** Something that the checker cannot see, in the scratch text. */
        NOTE,
        /** The wait's serial number, what kind, its hash or block. Its description is the scratch text. */
        STUCK,
        /** block, the number of a burst whose elements are all in the log now */
        BURST_ENDED,
        /** This PE will log nothing more. */
        END,
        /** The sequence now belongs to the thread that the scratch text describes. */
        THREAD,
        /** sequence, tick. By Java's rules, all that this other thread did up to that tick comes before. */
        LEARNED,
        /** From here on, all threads of this PE count as this one. */
        MERGED,
        /** block/owner, offset, run, stride or known value or number of its burst, {@link #runsAndTarget}, {@link #kind} */
        ACCESS,
        /** As the first access of a long row of atomics, whose elements are logged only at its end. */
        BURST,
        /** block/owner, offset, bits */
        OBSERVED,
        /** context, whether it covers stores */
        FENCE,
        /** context, whether it covers stores, PE */
        QUIET,
        /** A hash of team and sequence, member/size, then the four words of the arguments. */
        ENTERED,
        /** The same for a {@code barrierNb}. */
        BARRIER_STARTED,
        /** The same hash, member, order, root. */
        LEFT,
        /** block */
        LOCKED,
        /** block */
        UNLOCKING,
        /** mailbox, receiver, the message's number. It also stands for the later messages that have no event. */
        SENT,
        /** mailbox, sender, the message's number */
        RECEIVED;

        /** Whether it is a step of one of the program's threads. */
        public boolean hasThread() {
            return compareTo(THREAD) >= 0;
        }
    }

    private static final Type[] TYPES = Type.values();

    private final long[] words;
    private int at;

    /** A cursor over some events. */
    public Event(long[] words) {
        this.words = words;
    }

    public static long head(Type type, int pe, int sequence, int site) {
        return (((long) site << PE_BITS | pe) << SEQUENCE_BITS | sequence) << TYPE_BITS | type.ordinal();
    }

    public static long pair(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    /** The target is the PE whose quiet completes the access. */
    public static long runsAndTarget(long runs, int target) {
        return runs << PE_BITS | target;
    }

    /** The last word of an access but for its tick. */
    public static long kind(int context, int traits, int width) {
        return pair(context, traits << Byte.SIZE | width);
    }

    public Event moveTo(int index) {
        at = index * WORDS;
        return this;
    }

    /** One that stays when the cursor moves on. */
    public Event copy() {
        return new Event(Arrays.copyOfRange(words, at, at + WORDS));
    }

    public Type type() {
        return TYPES[field(0, 0, TYPE_BITS)];
    }

    public int sequence() {
        return field(0, TYPE_BITS, SEQUENCE_BITS);
    }

    public int pe() {
        return field(0, TYPE_BITS + SEQUENCE_BITS, PE_BITS);
    }

    public int site() {
        return (int) (word(0) >>> (TYPE_BITS + SEQUENCE_BITS + PE_BITS));
    }

    public long tick() {
        return word(WORDS - 1);
    }

    public long runs() {
        return word(5) >>> PE_BITS;
    }

    public int traits() {
        return low(6) >>> Byte.SIZE;
    }

    public int width() {
        return field(6, 0, Byte.SIZE);
    }

    public int target() {
        return field(5, 0, PE_BITS);
    }

    public long word(int index) {
        return words[at + index];
    }

    public int high(int index) {
        return (int) (word(index) >> 32);
    }

    public int low(int index) {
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

    public String text() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < TEXT_CHARS; i++) {
            char c = (char) (word(1 + i / 4) >>> (16 * (i % 4)));
            if (c != 0) {
                text.append(c);
            }
        }
        return text.toString();
    }

    private int field(int index, int shift, int bits) {
        return (int) (word(index) >>> shift) & ((1 << bits) - 1);
    }
}
