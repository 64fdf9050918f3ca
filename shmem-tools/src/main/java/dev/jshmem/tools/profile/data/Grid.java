package dev.jshmem.tools.profile.data;

import dev.jshmem.tool.Traffic;

/**
 * The shape of the traffic matrix. In a large job a row or column stands for a group of consecutive PEs, so that what
 * PE 0 gathers and writes grows with the PEs, and not with their square.
 *
 * <p>A PE's row holds, for each kind of traffic and each column, the operations and the bytes.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
public record Grid(int pes) {
    public static final int KINDS = Traffic.values().length;
    public static final int OPERATIONS = 0;
    public static final int BYTES = 1;

    /** Class 0 is for no bytes, and class c for 2^(c-1) bytes up to just below twice that. */
    public static final int SIZE_CLASSES = Long.SIZE;

    private static final int MAX_SIDE = 128;

    public static void addTo(long[] sums, long[] more) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += more[i];
        }
    }

    public int groupSize() {
        return Math.ceilDiv(pes, MAX_SIDE);
    }

    public int side() {
        return Math.ceilDiv(pes, groupSize());
    }

    public int rowLength() {
        return KINDS * side() * 2;
    }

    /** A place in a row. The {@code measure} is {@link #OPERATIONS} or {@link #BYTES}. */
    public int index(Traffic kind, int column, int measure) {
        return (kind.ordinal() * side() + column) * 2 + measure;
    }
}
