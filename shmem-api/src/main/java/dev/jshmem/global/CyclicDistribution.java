package dev.jshmem.global;

import org.jspecify.annotations.Nullable;

/** Blocks that are dealt out in turn. A <i>turn</i> is one block for each member. */
final class CyclicDistribution extends Distribution {
    final long blockLength;

    private final Divisor byBlockLength;
    private final Divisor byTurnLength;

    CyclicDistribution(long length, long blockLength, int pes) {
        super(length, pes);
        this.blockLength = blockLength;
        byBlockLength = Divisor.of(blockLength);
        byTurnLength = blockLength > Long.MAX_VALUE / pes ? Divisor.BEYOND_RANGE : Divisor.of(blockLength * pes);
    }

    @Override
    int ownerOf(long index) {
        return (int) byBlockLength.divide(index) - (int) byTurnLength.divide(index) * pes; // the low bits are enough
    }

    @Override
    long localOn(long index, int owner) {
        return index - (byBlockLength.divide(index) - byTurnLength.divide(index)) * blockLength;
    }

    @Override
    long globalOf(long localIndex, int pe) {
        long turn = byBlockLength.divide(localIndex);
        return localIndex + (turn * (pes - 1) + pe) * blockLength;
    }

    @Override
    long countBelow(long end, int pe) {
        int owner = ownerOf(end);
        if (pe == owner) {
            return localOn(end, owner);
        }
        long turns = byTurnLength.divide(end);
        return (pe < owner ? turns + 1 : turns) * blockLength;
    }

    @Override
    long runLength(long index, int owner) {
        return blockLength - (index - byBlockLength.divide(index) * blockLength);
    }

    @Override
    long fingerprint() {
        return Fingerprints.of(length, -blockLength, pes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CyclicDistribution that
                && length == that.length
                && blockLength == that.blockLength
                && pes == that.pes;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint());
    }

    @Override
    public String toString() {
        return (blockLength == 1 ? "cyclic(" + length : "blockCyclic(" + length + ", " + blockLength) + ", " + pes
                + ")";
    }
}
