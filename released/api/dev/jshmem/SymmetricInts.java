package dev.jshmem;

import java.time.Duration;

public interface SymmetricInts extends SymmetricArray<SymmetricInts> {
    int getLocal(long index);

    void setLocal(long index, int value);

    void fill(int value);

    int[] toArray();

    void copyFrom(long index, int[] source, int offset, int count);

    void copyTo(long index, int[] destination, int offset, int count);

    void put(long index, int value, int pe);

    int get(long index, int pe);

    default void put(long index, int[] source, int pe) {
        throw null;
    }

    void put(long index, int[] source, int offset, int count, int pe);

    default void putNbi(long index, int[] source, int pe) {
        throw null;
    }

    void putNbi(long index, int[] source, int offset, int count, int pe);

    default void getInto(long index, int[] destination, int pe) {
        throw null;
    }

    void getInto(long index, int[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, int[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, int[] destination, int offset, int count, int pe);

    default void putSignal(
            long index,
            int[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignal(
            long index,
            int[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index,
            int[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            int[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, int[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, int[] destination, int count, int[] pes);

    default void scatter(long[] indices, int[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, int[] source, int count, int[] pes);

    default void putStrided(long index, long stride, int[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(long index, long stride, int[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, int[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            int[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, int[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, int[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index, long stride, int[] destination, long destinationStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            int[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    default void scatterAdd(long[] indices, int[] values, int[] pes) {
        throw null;
    }

    void scatterAdd(long[] indices, int[] values, int count, int[] pes);

    int atomicFetch(long index, int pe);

    void atomicFetchNbi(long index, int[] result, int resultIndex, int pe);

    void atomicSet(long index, int value, int pe);

    int atomicSwap(long index, int value, int pe);

    void atomicSwapNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicAdd(long index, int value, int pe);

    int atomicFetchAdd(long index, int value, int pe);

    void atomicFetchAddNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicInc(long index, int pe);

    int atomicFetchInc(long index, int pe);

    void atomicFetchIncNbi(long index, int[] result, int resultIndex, int pe);

    int atomicCompareSwap(long index, int expected, int value, int pe);

    void atomicCompareSwapNbi(long index, int expected, int value, int[] result, int resultIndex, int pe);

    void atomicAnd(long index, int value, int pe);

    int atomicFetchAnd(long index, int value, int pe);

    void atomicFetchAndNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicOr(long index, int value, int pe);

    int atomicFetchOr(long index, int value, int pe);

    void atomicFetchOrNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicXor(long index, int value, int pe);

    int atomicFetchXor(long index, int value, int pe);

    void atomicFetchXorNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicMin(long index, int value, int pe);

    int atomicFetchMin(long index, int value, int pe);

    void atomicFetchMinNbi(long index, int value, int[] result, int resultIndex, int pe);

    void atomicMax(long index, int value, int pe);

    int atomicFetchMax(long index, int value, int pe);

    void atomicFetchMaxNbi(long index, int value, int[] result, int resultIndex, int pe);

    int waitUntil(long index, Cmp cmp, int value);

    boolean waitUntil(long index, Cmp cmp, int value, Duration timeout);

    boolean test(long index, Cmp cmp, int value);

    default void waitUntilAll(Cmp cmp, int value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, int value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, int[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, int[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, int value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, int value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, int[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, int[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, int value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, int value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, int[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, int[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, int value) {
        throw null;
    }

    boolean testAll(Cmp cmp, int value, boolean[] excluded);

    default boolean testAll(Cmp cmp, int[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, int[] values, boolean[] excluded);

    default long testAny(Cmp cmp, int value) {
        throw null;
    }

    long testAny(Cmp cmp, int value, boolean[] excluded);

    default long testAny(Cmp cmp, int[] values) {
        throw null;
    }

    long testAny(Cmp cmp, int[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, int value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, int value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, int[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, int[] values, boolean[] excluded);
}
