package dev.jshmem;

/** Views of bytes as wider elements, in native byte order. A rest too short for an element is left out. */
public interface ByteViews {
    /**
     * {@return a view of these bytes as shorts}
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    SymmetricShorts asShorts();

    /**
     * {@return a view of these bytes as ints}
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    SymmetricInts asInts();

    /**
     * {@return a view of these bytes as longs}
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    SymmetricLongs asLongs();

    /**
     * {@return a view of these bytes as floats}
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    SymmetricFloats asFloats();

    /**
     * {@return a view of these bytes as doubles}
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    SymmetricDoubles asDoubles();
}
