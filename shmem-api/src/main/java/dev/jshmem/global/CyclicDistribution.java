package dev.jshmem.global;

import org.jspecify.annotations.Nullable;

/** Blocks that are dealt out in turn. Nothing here multiplies a block's length by the PEs, which could overflow. */
final class CyclicDistribution extends Distribution {
    final long blockLength;

    private final Divisor byBlockLength;
    private final Divisor byPes;

    CyclicDistribution(long length, long blockLength, int pes) {
        super(length, pes);
        this.blockLength = blockLength;
        byBlockLength = Divisor.of(blockLength);
        byPes = Divisor.of(pes);
    }

    @Override
    int ownerOf(long index) {
        long block = byBlockLength.divide(index);
        return (int) (block - byPes.divide(block) * pes);
    }

    @Override
    long localOn(long index, int owner) {
        long block = byBlockLength.divide(index);
        return index - (block - byPes.divide(block)) * blockLength;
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
        long turns = byPes.divide(byBlockLength.divide(end));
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
