package dev.jshmem;

import java.time.Duration;

public interface SymmetricLongs extends SymmetricArray<SymmetricLongs> {
    long getLocal(long index);

    void setLocal(long index, long value);

    void fill(long value);

    long[] toArray();

    void copyFrom(long index, long[] source, int offset, int count);

    void copyTo(long index, long[] destination, int offset, int count);

    void put(long index, long value, int pe);

    long get(long index, int pe);

    default void put(long index, long[] source, int pe) {
        throw null;
    }

    void put(long index, long[] source, int offset, int count, int pe);

    default void putNbi(long index, long[] source, int pe) {
        throw null;
    }

    void putNbi(long index, long[] source, int offset, int count, int pe);

    default void getInto(long index, long[] destination, int pe) {
        throw null;
    }

    void getInto(long index, long[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, long[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, long[] destination, int offset, int count, int pe);

    default void putSignal(
            long index, long[] source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        throw null;
    }

    void putSignal(
            long index,
            long[] source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index, long[] source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            long[] source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, long[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, long[] destination, int count, int[] pes);

    default void scatter(long[] indices, long[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, long[] source, int count, int[] pes);

    default void putStrided(long index, long stride, long[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(long index, long stride, long[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, long[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            long[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, long[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, long[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index,
            long stride,
            long[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            long[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    void signal(long index, long value, SignalOp op, int pe);

    long signalFetch(long index);

    default void scatterAdd(long[] indices, long[] values, int[] pes) {
        throw null;
    }

    void scatterAdd(long[] indices, long[] values, int count, int[] pes);

    long atomicFetch(long index, int pe);

    void atomicFetchNbi(long index, long[] result, int resultIndex, int pe);

    void atomicSet(long index, long value, int pe);

    long atomicSwap(long index, long value, int pe);

    void atomicSwapNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicAdd(long index, long value, int pe);

    long atomicFetchAdd(long index, long value, int pe);

    void atomicFetchAddNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicInc(long index, int pe);

    long atomicFetchInc(long index, int pe);

    void atomicFetchIncNbi(long index, long[] result, int resultIndex, int pe);

    long atomicCompareSwap(long index, long expected, long value, int pe);

    void atomicCompareSwapNbi(long index, long expected, long value, long[] result, int resultIndex, int pe);

    void atomicAnd(long index, long value, int pe);

    long atomicFetchAnd(long index, long value, int pe);

    void atomicFetchAndNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicOr(long index, long value, int pe);

    long atomicFetchOr(long index, long value, int pe);

    void atomicFetchOrNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicXor(long index, long value, int pe);

    long atomicFetchXor(long index, long value, int pe);

    void atomicFetchXorNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicMin(long index, long value, int pe);

    long atomicFetchMin(long index, long value, int pe);

    void atomicFetchMinNbi(long index, long value, long[] result, int resultIndex, int pe);

    void atomicMax(long index, long value, int pe);

    long atomicFetchMax(long index, long value, int pe);

    void atomicFetchMaxNbi(long index, long value, long[] result, int resultIndex, int pe);

    long waitUntil(long index, Cmp cmp, long value);

    boolean waitUntil(long index, Cmp cmp, long value, Duration timeout);

    boolean test(long index, Cmp cmp, long value);

    default void waitUntilAll(Cmp cmp, long value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, long value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, long[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, long[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, long value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, long value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, long[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, long[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, long value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, long value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, long[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, long[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, long value) {
        throw null;
    }

    boolean testAll(Cmp cmp, long value, boolean[] excluded);

    default boolean testAll(Cmp cmp, long[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, long[] values, boolean[] excluded);

    default long testAny(Cmp cmp, long value) {
        throw null;
    }

    long testAny(Cmp cmp, long value, boolean[] excluded);

    default long testAny(Cmp cmp, long[] values) {
        throw null;
    }

    long testAny(Cmp cmp, long[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, long value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, long value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, long[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, long[] values, boolean[] excluded);
}
