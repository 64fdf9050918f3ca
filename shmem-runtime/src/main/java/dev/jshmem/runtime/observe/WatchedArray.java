package dev.jshmem.runtime.observe;

import dev.jshmem.btl.Buffers;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/**
 * Finds out whether the program writes the Java array of a pending collective. The algorithm works on a stand-in, so
 * any change to the array itself is the program's.
 */
final class WatchedArray {
    final Object standIn;

    private final MemorySegment array;

    /** What the array should hold. */
    private MemorySegment expected;

    private boolean changed;

    WatchedArray(Object array) {
        this.array = Buffers.asSegment(array);
        standIn = copy(array);
        expected = Buffers.asSegment(copy(array));
    }

    /** Copies the result from the stand-in to the array. */
    void deliver() {
        changed = wasChanged();
        expected = Buffers.asSegment(standIn);
        array.copyFrom(expected);
    }

    boolean wasChanged() {
        return changed || array.mismatch(expected) >= 0;
    }

    private static Object copy(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().componentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }
}
