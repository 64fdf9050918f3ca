package dev.jshmem.global;

/**
 * Which member holds each element of a global array, and where in its part. Within a part, elements are in the order of
 * their global indices. A distribution is immutable, and belongs to no job.
 *
 * <p>Contiguous distributions are equal if their parts have the same lengths. Cyclic ones are equal if their arguments
 * are.
 */
public abstract sealed class Distribution permits ContiguousDistribution, CyclicDistribution {
    // The JIT inlines a call that meets at most two classes, so a third kind would slow every element access.

    final long length;
    final int pes;

    Distribution(long length, int pes) {
        this.length = length;
        this.pes = pes;
    }

    /**
     * {@return contiguous parts, of which the first {@code length % pes} have one more element}
     *
     * @throws IllegalArgumentException if the length is negative, or there is not at least one PE
     */
    public static Distribution block(long length, int pes) {
        checkShape("block", length, pes);
        return ContiguousDistribution.even(length, pes);
    }

    /**
     * {@return single elements, dealt out in turn}
     *
     * @throws IllegalArgumentException if the length is negative, or there is not at least one PE
     */
    public static Distribution cyclic(long length, int pes) {
        checkShape("cyclic", length, pes);
        return new CyclicDistribution(length, 1, pes);
    }

    /**
     * {@return blocks of elements, dealt out in turn} The last block may be short.
     *
     * @throws IllegalArgumentException if the length is negative, or the block's length or the number of PEs is less
     *     than 1
     */
    public static Distribution blockCyclic(long length, long blockLength, int pes) {
        checkShape("blockCyclic", length, pes);
        checkAtLeast("blockCyclic", "the block's length", blockLength, 1);
        return new CyclicDistribution(length, blockLength, pes);
    }

    /**
     * {@return contiguous parts of these lengths, which may be 0}
     *
     * @throws IllegalArgumentException if there is no length, one is negative, or their sum is no {@code long}
     */
    public static Distribution ofLengths(long... lengths) {
        checkAtLeast("ofLengths", "the number of lengths", lengths.length, 1);
        long[] starts = new long[lengths.length + 1];
        for (int pe = 0; pe < lengths.length; pe++) {
            checkAtLeast("ofLengths", "the length for PE " + pe, lengths[pe], 0);
            starts[pe + 1] = starts[pe] + lengths[pe];
            if (starts[pe + 1] < 0) {
                throw new IllegalArgumentException(message(
                        "ofLengths", "the lengths up to PE " + pe + " add up to 2^63 or more. Use shorter parts."));
            }
        }
        return ContiguousDistribution.withStarts(starts);
    }

    /** {@return the number of elements in all parts} */
    public final long length() {
        return length;
    }

    /** {@return the number of parts} */
    public final int nPes() {
        return pes;
    }

    /**
     * {@return the number of elements in {@code pe}'s part}
     *
     * @throws IllegalArgumentException if there is no such PE
     */
    public final long length(int pe) {
        checkPe("length", pe);
        return countBelow(length, pe);
    }

    /**
     * {@return the member that holds an element}
     *
     * @throws IndexOutOfBoundsException if the index is outside the distribution
     */
    public final int owner(long index) {
        checkIndex("owner", index);
        return ownerOf(index);
    }

    /**
     * {@return where an element lies in its owner's part}
     *
     * @throws IndexOutOfBoundsException if the index is outside the distribution
     */
    public final long localIndex(long index) {
        checkIndex("localIndex", index);
        return localOn(index, ownerOf(index));
    }

    /**
     * {@return the global index of an element of {@code pe}'s part}
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws IndexOutOfBoundsException if the local index is outside the part
     */
    public final long globalIndex(long localIndex, int pe) {
        checkPe("globalIndex", pe);
        long partLength = countBelow(length, pe);
        if (localIndex < 0 || localIndex >= partLength) {
            throw new IndexOutOfBoundsException(message(
                    "globalIndex",
                    "local index " + localIndex + " is outside the part of PE " + pe + ", whose length is " + partLength
                            + ". Keep within it."));
        }
        return globalOf(localIndex, pe);
    }

    /**
     * {@return the global index at which {@code pe}'s part begins, even if it is empty}
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws UnsupportedOperationException if this distribution is cyclic or block-cyclic, even for one PE
     */
    public final long start(int pe) {
        checkPe("start", pe);
        if (!(this instanceof ContiguousDistribution)) {
            throw new UnsupportedOperationException(
                    message("start", "the parts of " + this + " are not contiguous. Use globalIndex."));
        }
        return globalOf(0, pe);
    }

    // The abstract methods check nothing.

    abstract int ownerOf(long index);

    abstract long localOn(long index, int owner);

    abstract long globalOf(long localIndex, int pe);

    /** How many of a part's elements have a global index below {@code end}, which may be the length. */
    abstract long countBelow(long end, int pe);

    /** How many elements from this one on are neighbours in both orders. It may reach past the last element. */
    abstract long runLength(long index, int owner);

    /** The same for equal distributions, in every JVM. */
    abstract long fingerprint();

    final boolean contains(long index) {
        return Long.compareUnsigned(index, length) < 0;
    }

    /** A range of indices for each member to work on: its own part, if that is a range. */
    final Distribution contiguousShares() {
        return this instanceof ContiguousDistribution ? this : block(length, pes);
    }

    final long longestPart() {
        long longest = 0;
        for (int pe = 0; pe < pes; pe++) {
            longest = Math.max(longest, countBelow(length, pe));
        }
        return longest;
    }

    private void checkIndex(String operation, long index) {
        if (!contains(index)) {
            throw new IndexOutOfBoundsException(message(
                    operation,
                    "index " + index + " is outside " + this + ", whose length is " + length + ". Keep within it."));
        }
    }

    private void checkPe(String operation, int pe) {
        if (pe < 0 || pe >= pes) {
            throw new IllegalArgumentException(
                    message(operation, "there is no PE " + pe + " in " + this + ". Use 0 to " + (pes - 1) + "."));
        }
    }

    private static void checkShape(String operation, long length, int pes) {
        checkAtLeast(operation, "the length", length, 0);
        checkAtLeast(operation, "the number of PEs", pes, 1);
    }

    private static void checkAtLeast(String operation, String what, long value, int least) {
        if (value < least) {
            throw new IllegalArgumentException(
                    message(operation, what + " is " + value + ". Use " + least + " or more."));
        }
    }

    private static String message(String operation, String problem) {
        return "Distribution." + operation + ": " + problem;
    }
}
