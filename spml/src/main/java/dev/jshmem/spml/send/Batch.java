package dev.jshmem.spml.send;

import dev.jshmem.linux.Memory;
import java.util.Arrays;

/**
 * Single elements of one region, on any PEs, that travel together. The elements of one PE form a <i>group</i>. They are
 * chained in the order of their adding, so grouping costs nothing for the PEs that have none. One thread at a time.
 */
public final class Batch {
    /** After the last entry of a group. */
    public static final int END = -1;

    private static final int CAPACITY = 4096;

    // For each entry.
    private final long[] offsets = new long[CAPACITY];
    private final int[] tags = new int[CAPACITY];
    private final int[] next = new int[CAPACITY];

    /** The operands, or after a load the results. */
    private final long[] bits = new long[CAPACITY];

    /** Where a load's replies land: group after group, each in the order of its chain. */
    private final long[] replies = new long[CAPACITY];

    // For each group.
    private final int[] pes;
    private final int[] firsts;
    private final int[] lasts;
    private final int[] counts;
    private final int[] firstUnsent;
    private final int[] unsent;

    private final int[] groupOfPe;
    private int groups;
    private int size;

    public Batch(int jobSize) {
        int most = Math.min(jobSize, CAPACITY);
        pes = new int[most];
        firsts = new int[most];
        lasts = new int[most];
        counts = new int[most];
        firstUnsent = new int[most];
        unsent = new int[most];
        groupOfPe = new int[jobSize];
        Arrays.fill(groupOfPe, END);
    }

    /** Adds an element, with a {@code tag} that is the caller's own. Returns whether there is room for another. */
    public boolean add(int pe, long offset, long operand, int tag) {
        int entry = size++;
        offsets[entry] = offset;
        bits[entry] = operand;
        tags[entry] = tag;
        next[entry] = END;
        int group = groupOfPe[pe];
        if (group == END) {
            group = groups++;
            groupOfPe[pe] = group;
            pes[group] = pe;
            firsts[group] = entry;
            counts[group] = 0;
        } else {
            next[lasts[group]] = entry;
        }
        lasts[group] = entry;
        counts[group]++;
        return size < CAPACITY;
    }

    public void clear() {
        for (int group = 0; group < groups; group++) {
            groupOfPe[pes[group]] = END;
        }
        groups = 0;
        size = 0;
    }

    public int size() {
        return size;
    }

    public long offset(int entry) {
        return offsets[entry];
    }

    public long bits(int entry) {
        return bits[entry];
    }

    public void setBits(int entry, long value) {
        bits[entry] = value;
    }

    public int tag(int entry) {
        return tags[entry];
    }

    /** The next entry of the same group, or {@link #END}. */
    public int next(int entry) {
        return next[entry];
    }

    public int groups() {
        return groups;
    }

    public int pe(int group) {
        return pes[group];
    }

    public int first(int group) {
        return firsts[group];
    }

    public int count(int group) {
        return counts[group];
    }

    /** Marks all of a group's elements as unsent. */
    public void beginSending(int group) {
        firstUnsent[group] = firsts[group];
        unsent[group] = counts[group];
    }

    public int unsent(int group) {
        return unsent[group];
    }

    public long[] replies() {
        return replies;
    }

    /** Makes the replies from {@code index} on the bits of a group's entries. */
    public void takeReplies(int group, int index) {
        for (int entry = firsts[group], reply = index; entry != END; entry = next[entry]) {
            bits[entry] = replies[reply++];
        }
    }

    /** Writes the offsets and operands of a group's next unsent elements. */
    void sendPairs(int group, int count, long toAddress) {
        int entry = firstUnsent[group];
        for (int i = 0; i < count; i++, entry = next[entry]) {
            long pair = toAddress + (long) i * Frames.PAIR_BYTES;
            Memory.setLong(pair, offsets[entry]);
            Memory.setLong(pair + Long.BYTES, bits[entry]);
        }
        firstUnsent[group] = entry;
        unsent[group] -= count;
    }

    /** Writes the offsets of a group's next unsent elements. */
    void sendOffsets(int group, int count, long toAddress) {
        int entry = firstUnsent[group];
        for (int i = 0; i < count; i++, entry = next[entry]) {
            Memory.setLong(toAddress + (long) i * Long.BYTES, offsets[entry]);
        }
        firstUnsent[group] = entry;
        unsent[group] -= count;
    }
}
