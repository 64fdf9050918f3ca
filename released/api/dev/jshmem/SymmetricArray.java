package dev.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

public interface SymmetricArray<A extends SymmetricArray<A>> {
    long length();

    long length(int pe);

    A slice(long index, long length);

    A with(Context context);

    A reallocate(long length);

    void free();

    MemorySegment segment();

    Optional<MemorySegment> segment(int pe);

    Optional<MemorySegment> segment(Team team, int pe);

    boolean isAccessible(int pe);

    default void put(long index, A source, int pe) {
        throw null;
    }

    void put(long index, A source, long offset, long count, int pe);

    void put(long index, MemorySegment source, int pe);

    default void putNbi(long index, A source, int pe) {
        throw null;
    }

    void putNbi(long index, A source, long offset, long count, int pe);

    void putNbi(long index, MemorySegment source, int pe);

    default void getInto(long index, A destination, int pe) {
        throw null;
    }

    void getInto(long index, A destination, long offset, long count, int pe);

    void getInto(long index, MemorySegment destination, int pe);

    default void getIntoNbi(long index, A destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, A destination, long offset, long count, int pe);

    void getIntoNbi(long index, MemorySegment destination, int pe);

    default void putSignal(
            long index, A source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        throw null;
    }

    void putSignal(
            long index,
            A source,
            long offset,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    void putSignal(
            long index, MemorySegment source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe);

    default void putSignalNbi(
            long index, A source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            A source,
            long offset,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    void putSignalNbi(
            long index, MemorySegment source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe);

    default void putStrided(long index, long stride, A source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(long index, long stride, MemorySegment source, long sourceStride, long count, int pe) {
        throw null;
    }

    void putBlocks(long index, long stride, A source, long sourceStride, long blockLength, long blocks, int pe);

    void putBlocks(
            long index, long stride, MemorySegment source, long sourceStride, long blockLength, long blocks, int pe);

    default void getStridedInto(long index, long stride, A destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, MemorySegment destination, long destinationStride, long count, int pe) {
        throw null;
    }

    void getBlocksInto(
            long index, long stride, A destination, long destinationStride, long blockLength, long blocks, int pe);

    void getBlocksInto(
            long index,
            long stride,
            MemorySegment destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);
}
