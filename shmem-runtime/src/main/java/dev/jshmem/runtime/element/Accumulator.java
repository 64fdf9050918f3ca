package dev.jshmem.runtime.element;

import dev.jshmem.Reduction;

/**
 * A short run of elements into which operands are combined.
 *
 * <p>It is a Java array on purpose. The JIT knows that an array never overlaps native memory, and so vectorizes a loop
 * that reads the one and writes the other; between two native addresses it cannot know, and does not.
 */
public interface Accumulator {
    /** The most that one holds: little enough to stay in the first-level cache. */
    int MAX_BYTES = 8 << 10;

    static Accumulator of(ElementType type) {
        return switch (type) {
            case BYTE -> new AccumulatorOfBytes();
            case SHORT -> new AccumulatorOfShorts();
            case INT -> new AccumulatorOfInts();
            case LONG -> new AccumulatorOfLongs();
            case FLOAT -> new AccumulatorOfFloats();
            case DOUBLE -> new AccumulatorOfDoubles();
        };
    }

    /** The size of what was last loaded. */
    int bytes();

    void load(long address, int bytes);

    /** Combines as many elements at {@code address} into these. Every operator is commutative, NaN bits aside. */
    void fold(Reduction op, long address);

    /** Gives all NaNs the same bits, since which operand's bits survive is up to each PE's compiler. */
    void unifyNaNs();

    void store(long address);

    /** As {@link #load}, from an offset in bytes of a Java array of this type. */
    void loadArray(Object array, long offset, int bytes);

    void storeArray(Object array, long offset);
}
