package dev.jshmem;

import java.time.Duration;

public interface SymmetricFloats extends SymmetricArray<SymmetricFloats> {
    float getLocal(long index);

    void setLocal(long index, float value);

    void fill(float value);

    float[] toArray();

    void copyFrom(long index, float[] source, int offset, int count);

    void copyTo(long index, float[] destination, int offset, int count);

    void put(long index, float value, int pe);

    float get(long index, int pe);

    default void put(long index, float[] source, int pe) {
        throw null;
    }

    void put(long index, float[] source, int offset, int count, int pe);

    default void putNbi(long index, float[] source, int pe) {
        throw null;
    }

    void putNbi(long index, float[] source, int offset, int count, int pe);

    default void getInto(long index, float[] destination, int pe) {
        throw null;
    }

    void getInto(long index, float[] destination, int offset, int count, int pe);

    default void getIntoNbi(long index, float[] destination, int pe) {
        throw null;
    }

    void getIntoNbi(long index, float[] destination, int offset, int count, int pe);

    default void putSignal(
            long index,
            float[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignal(
            long index,
            float[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void putSignalNbi(
            long index,
            float[] source,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        throw null;
    }

    void putSignalNbi(
            long index,
            float[] source,
            int offset,
            int count,
            dev.jshmem.SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    default void gather(long[] indices, float[] destination, int[] pes) {
        throw null;
    }

    void gather(long[] indices, float[] destination, int count, int[] pes);

    default void scatter(long[] indices, float[] source, int[] pes) {
        throw null;
    }

    void scatter(long[] indices, float[] source, int count, int[] pes);

    default void putStrided(long index, long stride, float[] source, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putStrided(
            long index, long stride, float[] source, int offset, long sourceStride, long count, int pe) {
        throw null;
    }

    default void putBlocks(
            long index, long stride, float[] source, long sourceStride, long blockLength, long blocks, int pe) {
        throw null;
    }

    void putBlocks(
            long index,
            long stride,
            float[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    default void getStridedInto(
            long index, long stride, float[] destination, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getStridedInto(
            long index, long stride, float[] destination, int offset, long destinationStride, long count, int pe) {
        throw null;
    }

    default void getBlocksInto(
            long index,
            long stride,
            float[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        throw null;
    }

    void getBlocksInto(
            long index,
            long stride,
            float[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    default void scatterAdd(long[] indices, float[] values, int[] pes) {
        throw null;
    }

    void scatterAdd(long[] indices, float[] values, int count, int[] pes);

    float atomicFetch(long index, int pe);

    void atomicFetchNbi(long index, float[] result, int resultIndex, int pe);

    void atomicSet(long index, float value, int pe);

    float atomicSwap(long index, float value, int pe);

    void atomicSwapNbi(long index, float value, float[] result, int resultIndex, int pe);

    void atomicAdd(long index, float value, int pe);

    float atomicFetchAdd(long index, float value, int pe);

    void atomicFetchAddNbi(long index, float value, float[] result, int resultIndex, int pe);

    void atomicInc(long index, int pe);

    float atomicFetchInc(long index, int pe);

    void atomicFetchIncNbi(long index, float[] result, int resultIndex, int pe);

    float waitUntil(long index, Cmp cmp, float value);

    boolean waitUntil(long index, Cmp cmp, float value, Duration timeout);

    boolean test(long index, Cmp cmp, float value);

    default void waitUntilAll(Cmp cmp, float value) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, float value, boolean[] excluded);

    default void waitUntilAll(Cmp cmp, float[] values) {
        throw null;
    }

    void waitUntilAll(Cmp cmp, float[] values, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, float value) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, float value, boolean[] excluded);

    default long waitUntilAny(Cmp cmp, float[] values) {
        throw null;
    }

    long waitUntilAny(Cmp cmp, float[] values, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, float value) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, float value, boolean[] excluded);

    default int waitUntilSome(long[] indices, Cmp cmp, float[] values) {
        throw null;
    }

    int waitUntilSome(long[] indices, Cmp cmp, float[] values, boolean[] excluded);

    default boolean testAll(Cmp cmp, float value) {
        throw null;
    }

    boolean testAll(Cmp cmp, float value, boolean[] excluded);

    default boolean testAll(Cmp cmp, float[] values) {
        throw null;
    }

    boolean testAll(Cmp cmp, float[] values, boolean[] excluded);

    default long testAny(Cmp cmp, float value) {
        throw null;
    }

    long testAny(Cmp cmp, float value, boolean[] excluded);

    default long testAny(Cmp cmp, float[] values) {
        throw null;
    }

    long testAny(Cmp cmp, float[] values, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, float value) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, float value, boolean[] excluded);

    default int testSome(long[] indices, Cmp cmp, float[] values) {
        throw null;
    }

    int testSome(long[] indices, Cmp cmp, float[] values, boolean[] excluded);
}
