package dev.jshmem;

import java.time.Duration;

public interface SymmetricShorts extends SymmetricArray<SymmetricShorts> {
    short getLocal(long index);

    void setLocal(long index, short value);

    void fill(short value);

    short[] toArray();

    void copyFrom(long index, short[] source, int offset, int count);

    void copyTo(long index, short[] destination, int offset, int count);

    void put(long index, short value, int pe);

    short get(long index, int pe);

    default void put(long index, short[] source, int pe) {
        throw null;
    }

    void put(long index, short[] source, int offset, int count, int pe);

    default void putNbi(long index, short[] source, int pe) {
        throw null;
    }

    void putNbi(long index, short[] source, int offset, int count, int pe);

    default void getInto(long index, short[] destination, int pe) {
        throw null;
    }

    void getInto(long index, short[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, short[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, short[] destination, int offset, int count, int pe);

    default void putSignal(
            long index,
            short[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignal(
            long index,
            short[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index,
            short[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            short[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, short[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, short[] destination, int count, int[] pes);

    default void scatter(long[] indices, short[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, short[] source, int count, int[] pes);

    default void putStrided(long index, long stride, short[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(
            long index, long stride, short[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, short[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            short[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, short[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, short[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index,
            long stride,
            short[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            short[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    short waitUntil(long index, Cmp cmp, short value);

    boolean waitUntil(long index, Cmp cmp, short value, Duration timeout);

    boolean test(long index, Cmp cmp, short value);

    default void waitUntilAll(Cmp cmp, short value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, short value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, short[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, short[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, short value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, short value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, short[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, short[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, short value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, short value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, short[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, short[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, short value) {
        throw null;
    }

    boolean testAll(Cmp cmp, short value, boolean[] excluded);

    default boolean testAll(Cmp cmp, short[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, short[] values, boolean[] excluded);

    default long testAny(Cmp cmp, short value) {
        throw null;
    }

    long testAny(Cmp cmp, short value, boolean[] excluded);

    default long testAny(Cmp cmp, short[] values) {
        throw null;
    }

    long testAny(Cmp cmp, short[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, short value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, short value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, short[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, short[] values, boolean[] excluded);
}
