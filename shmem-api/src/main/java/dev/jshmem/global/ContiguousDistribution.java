package dev.jshmem.global;

import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Parts that follow each other: worked out if they are those of {@link #block}, and otherwise looked up. */
final class ContiguousDistribution extends Distribution {
    private static final int MAX_PARTS_SHOWN = 16;

    private final @Nullable PartTable uneven;
    private final long shortLength;
    private final int longParts;
    private final Divisor byShortLength;
    private final Divisor byLongLength;

    ContiguousDistribution(long length, int pes, @Nullable PartTable uneven) {
        super(length, pes);
        this.uneven = uneven;
        shortLength = length / pes;
        longParts = (int) (length % pes);
        byShortLength = Divisor.of(Math.max(1, shortLength));
        byLongLength = Divisor.of(Math.max(1, Math.ceilDiv(length, pes)));
    }

    /** The last of the starts is the length. */
    static ContiguousDistribution withStarts(long[] starts) {
        int pes = starts.length - 1;
        ContiguousDistribution even = new ContiguousDistribution(starts[pes], pes, null);
        for (int pe = 0; pe < pes; pe++) {
            if (starts[pe] != even.startOf(pe)) {
                return new ContiguousDistribution(starts[pes], pes, new PartTable(starts));
            }
        }
        return even;
    }

    @Override
    int ownerOf(long index) {
        if (uneven != null) {
            return uneven.owner(index);
        }
        // The first quotient is right in the long parts and the second in the short ones. Neither is ever too large.
        return Math.max((int) byLongLength.divide(index), (int) byShortLength.divide(Math.max(0, index - longParts)));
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
        return uneven == null ? Fingerprints.of(length, 0, pes) : uneven.fingerprint();
    }

    private long startOf(int pe) {
        return uneven != null ? uneven.start(pe) : pe * shortLength + Math.min(pe, longParts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ContiguousDistribution that
                && length == that.length
                && pes == that.pes
                && Objects.equals(uneven, that.uneven);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint());
    }

    @Override
    public String toString() {
        if (uneven == null) {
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
