package dev.jshmem;

import java.time.Duration;

public interface SymmetricDoubles extends SymmetricArray<SymmetricDoubles> {
    double getLocal(long index);

    void setLocal(long index, double value);

    void fill(double value);

    double[] toArray();

    void copyFrom(long index, double[] source, int offset, int count);

    void copyTo(long index, double[] destination, int offset, int count);

    void put(long index, double value, int pe);

    double get(long index, int pe);

    default void put(long index, double[] source, int pe) {
        throw null;
    }

    void put(long index, double[] source, int offset, int count, int pe);

    default void putNbi(long index, double[] source, int pe) {
        throw null;
    }

    void putNbi(long index, double[] source, int offset, int count, int pe);

    default void getInto(long index, double[] destination, int pe) {
        throw null;
    }

    void getInto(long index, double[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, double[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, double[] destination, int offset, int count, int pe);

    default void putSignal(
            long index,
            double[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignal(
            long index,
            double[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index,
            double[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            double[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, double[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, double[] destination, int count, int[] pes);

    default void scatter(long[] indices, double[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, double[] source, int count, int[] pes);

    default void putStrided(long index, long stride, double[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(
            long index, long stride, double[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, double[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            double[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, double[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, double[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index,
            long stride,
            double[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            double[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    default void scatterAdd(long[] indices, double[] values, int[] pes) {
        throw null;
    }

    void scatterAdd(long[] indices, double[] values, int count, int[] pes);

    double atomicFetch(long index, int pe);

    void atomicFetchNbi(long index, double[] result, int resultIndex, int pe);

    void atomicSet(long index, double value, int pe);

    double atomicSwap(long index, double value, int pe);

    void atomicSwapNbi(long index, double value, double[] result, int resultIndex, int pe);

    void atomicAdd(long index, double value, int pe);

    double atomicFetchAdd(long index, double value, int pe);

    void atomicFetchAddNbi(long index, double value, double[] result, int resultIndex, int pe);

    void atomicInc(long index, int pe);

    double atomicFetchInc(long index, int pe);

    void atomicFetchIncNbi(long index, double[] result, int resultIndex, int pe);

    double waitUntil(long index, Cmp cmp, double value);

    boolean waitUntil(long index, Cmp cmp, double value, Duration timeout);

    boolean test(long index, Cmp cmp, double value);

    default void waitUntilAll(Cmp cmp, double value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, double value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, double[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, double[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, double value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, double value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, double[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, double[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, double value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, double value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, double[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, double[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, double value) {
        throw null;
    }

    boolean testAll(Cmp cmp, double value, boolean[] excluded);

    default boolean testAll(Cmp cmp, double[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, double[] values, boolean[] excluded);

    default long testAny(Cmp cmp, double value) {
        throw null;
    }

    long testAny(Cmp cmp, double value, boolean[] excluded);

    default long testAny(Cmp cmp, double[] values) {
        throw null;
    }

    long testAny(Cmp cmp, double[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, double value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, double value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, double[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, double[] values, boolean[] excluded);
}
