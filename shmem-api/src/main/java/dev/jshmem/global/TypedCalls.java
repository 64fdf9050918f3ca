package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The calls and loops that need an element type, so that the logic above them exists once. Those with the name of a
 * symmetric array's method only call it.
 *
 * @param <A> the symmetric array's type
 * @param <J> the Java array's type
 */
interface TypedCalls<A extends SymmetricArray<A>, J> {
    ValueLayout layout();

    A allocate(Team team, long length);

    J newArray(int length);

    int length(J array);

    MemorySegment segmentOf(J array);

    void put(A array, long index, J source, int offset, int count, int pe);

    void getInto(A array, long index, J destination, int offset, int count, int pe);

    /** With {@code SignalOp.SET}. */
    void putSignal(
            A array,
            long index,
            J source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            int pe);

    void copyFrom(A array, long index, J source, int offset, int count);

    void copyTo(A array, long index, J destination, int offset, int count);

    /** Sets {@code destination[offset + i]} to element {@code base + indices[i]} of this PE's copy. */
    void pickLocal(A source, long base, long[] indices, J destination, int offset);

    /** The same, from a Java array. */
    void pick(J source, int base, long[] indices, J destination);

    /** Copies elements that lie a stride apart on each side. */
    void copyStrided(J source, int from, int sourceStride, J destination, int to, int destinationStride, int count);

    default int width() {
        return (int) layout().byteSize();
    }
}
