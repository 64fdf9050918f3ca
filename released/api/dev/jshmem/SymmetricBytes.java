package dev.jshmem;

import java.time.Duration;

public interface SymmetricBytes extends SymmetricArray<SymmetricBytes>, ByteViews {
    byte getLocal(long index);

    void setLocal(long index, byte value);

    void fill(byte value);

    byte[] toArray();

    void copyFrom(long index, byte[] source, int offset, int count);

    void copyTo(long index, byte[] destination, int offset, int count);

    void put(long index, byte value, int pe);

    byte get(long index, int pe);

    default void put(long index, byte[] source, int pe) {
        throw null;
    }

    void put(long index, byte[] source, int offset, int count, int pe);

    default void putNbi(long index, byte[] source, int pe) {
        throw null;
    }

    void putNbi(long index, byte[] source, int offset, int count, int pe);

    default void getInto(long index, byte[] destination, int pe) {
        throw null;
    }

    void getInto(long index, byte[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, byte[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, byte[] destination, int offset, int count, int pe);

    default void putSignal(
            long index,
            byte[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignal(
            long index,
            byte[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index,
            byte[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            byte[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, byte[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, byte[] destination, int count, int[] pes);

    default void scatter(long[] indices, byte[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, byte[] source, int count, int[] pes);

    default void putStrided(long index, long stride, byte[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(long index, long stride, byte[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, byte[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            byte[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, byte[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, byte[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index,
            long stride,
            byte[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            byte[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    byte waitUntil(long index, Cmp cmp, byte value);

    boolean waitUntil(long index, Cmp cmp, byte value, Duration timeout);

    boolean test(long index, Cmp cmp, byte value);

    default void waitUntilAll(Cmp cmp, byte value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, byte value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, byte[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, byte[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, byte value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, byte value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, byte[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, byte[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, byte value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, byte value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, byte[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, byte[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, byte value) {
        throw null;
    }

    boolean testAll(Cmp cmp, byte value, boolean[] excluded);

    default boolean testAll(Cmp cmp, byte[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, byte[] values, boolean[] excluded);

    default long testAny(Cmp cmp, byte value) {
        throw null;
    }

    long testAny(Cmp cmp, byte value, boolean[] excluded);

    default long testAny(Cmp cmp, byte[] values) {
        throw null;
    }

    long testAny(Cmp cmp, byte[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, byte value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, byte value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, byte[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, byte[] values, boolean[] excluded);
}
