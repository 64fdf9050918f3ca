package dev.jshmem.global;

import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Parts that follow each other. They are <i>even</i> if they are those of {@link #block}. */
final class ContiguousDistribution extends Distribution {
    /** More even parts than this get no table, so that {@link #block} never takes much memory. */
    private static final int MAX_TABLED_PARTS = 1 << 16;

    private static final int MAX_PARTS_SHOWN = 16;

    private final boolean even;
    private final @Nullable PartTable table;

    private ContiguousDistribution(long length, int pes, boolean even, @Nullable PartTable table) {
        super(length, pes);
        this.even = even;
        this.table = table;
    }

    static ContiguousDistribution even(long length, int pes) {
        if (pes > MAX_TABLED_PARTS) {
            return new ContiguousDistribution(length, pes, true, null);
        }
        long[] starts = new long[pes + 1];
        for (int pe = 0; pe <= pes; pe++) {
            starts[pe] = evenStart(length, pes, pe);
        }
        return withStarts(starts);
    }

    /** The last of the starts is the length. */
    static ContiguousDistribution withStarts(long[] starts) {
        int pes = starts.length - 1;
        boolean even = true;
        for (int pe = 0; pe < pes; pe++) {
            even &= starts[pe] == evenStart(starts[pes], pes, pe);
        }
        return new ContiguousDistribution(starts[pes], pes, even, new PartTable(starts));
    }

    private static long evenStart(long length, int pes, int pe) {
        return pe * (length / pes) + Math.min(pe, length % pes);
    }

    @Override
    int ownerOf(long index) {
        if (table != null) {
            return table.owner(index);
        }
        long shortLength = length / pes;
        long longParts = length % pes;
        return (int)
                (index < longParts * (shortLength + 1) ? index / (shortLength + 1) : (index - longParts) / shortLength);
    }

    @Override
    long localOn(long index, int owner) {
        return index - startOf(owner);
    }

    @Override
    long globalOf(long localIndex, int pe) {
        return startOf(pe) + localIndex;
    }

    @Override
    long countBelow(long end, int pe) {
        return Math.clamp(end, startOf(pe), startOf(pe + 1)) - startOf(pe);
    }

    @Override
    long runLength(long index, int owner) {
        return startOf(owner + 1) - index;
    }

    @Override
    long fingerprint() {
        return even || table == null ? Fingerprints.of(length, Long.MIN_VALUE, pes) : table.fingerprint();
    }

    private long startOf(int pe) {
        return table != null ? table.start(pe) : evenStart(length, pes, pe);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ContiguousDistribution that
                && length == that.length
                && pes == that.pes
                && (even ? that.even : Objects.equals(table, that.table));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint());
    }

    @Override
    public String toString() {
        if (even) {
            return "block(" + length + ", " + pes + ")";
        }
        String rest = pes > MAX_PARTS_SHOWN ? ", and " + (pes - MAX_PARTS_SHOWN) + " more" : "";
        StringJoiner text = new StringJoiner(", ", "ofLengths(", rest + ")");
        for (int pe = 0; pe < Math.min(pes, MAX_PARTS_SHOWN); pe++) {
            text.add(Long.toString(length(pe)));
        }
        return text.toString();
    }
}
