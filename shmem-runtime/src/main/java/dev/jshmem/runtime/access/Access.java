package dev.jshmem.runtime.access;

import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.send.Batch;
import dev.jshmem.tool.Blocking;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a context's operations that do not take the direct path. The array has checked them, and PE numbers are
 * the world's. A context gets a {@link PlainAccess}, or an {@link ObservedAccess} if a tool runs, when it is made.
 *
 * <p>Indices, counts and strides are in elements. A local side is a buffer and an offset in bytes, as
 * {@link dev.jshmem.btl.Buffers} describes.
 */
public sealed interface Access permits PlainAccess, ObservedAccess {
    void put(
            String operation,
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            int pe,
            Completion completion);

    void get(
            String operation,
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            int pe,
            Completion completion);

    void putSignal(
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            View signal,
            long signalIndex,
            AtomicOp op,
            long value,
            int pe,
            Completion completion);

    /** A blocking put or get of {@code blocks} blocks, with a stride on each side. */
    void blocks(
            String operation,
            boolean put,
            View array,
            long index,
            long stride,
            Object buffer,
            long bufferOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe);

    void putElement(View array, long index, long bits, int pe);

    long getElement(View array, long index, int pe);

    void update(String operation, AtomicOp op, View array, long index, long bits, int pe);

    long fetch(String operation, AtomicOp op, View array, long index, long bits, long expected, int pe);

    /** As {@link #fetch}, but sets {@code results[resultIndex]} some time before the next quiet returns. */
    void fetchLater(
            String operation,
            AtomicOp op,
            View array,
            long index,
            long bits,
            long expected,
            int pe,
            Object results,
            int resultIndex);

    void updateAll(AtomicOp op, View array, Batch batch);

    void loadAll(View array, Batch batch);

    void fence();

    void quiet();

    void quiet(int pe);

    /** For completing the context inside another call. No tool sees what is done with it. */
    Channel channel();

    /** Of the members' heaps that are mapped, those that the direct path may use unseen. The others are 0. */
    long[] directBases(long[] heapBases);

    /** The heaps that the direct path may use if it tells the allocation's counter. It may be empty. */
    long[] countedBases(long[] heapBases);

    // The rest only tell the tools of something that the caller does itself.

    /** One element of a gather or scatter joins a batch. */
    default void batched(String operation, AtomicOp op, View array, long index, long bits, int pe) {}

    /** Another call, such as a barrier, completes this context. */
    default void impliedQuiet() {}

    /** What is to be told of each {@code getLocal}, or with {@code write} of each {@code setLocal}, if anything. */
    default @Nullable LongConsumer watchElements(View array, boolean write) {
        return null;
    }

    /** The program gets a segment of the copy on {@code pe}, whose first element is at this address. */
    default void handOutSegment(View array, int pe, long address) {}

    /** A range of this PE's copy is about to be read or written. */
    default void touchLocal(String operation, View array, long index, long count, boolean write) {}

    /** A wait on this PE's copy was not met at once. Returns what to pass to {@link #endWait}. */
    default @Nullable Blocking beginWait(String operation, View array, long index, long count, boolean timed) {
        return null;
    }

    default void endWait(@Nullable Blocking wait) {}

    /** A wait or a test has found {@code bits} in this PE's copy. */
    default void saw(View array, long index, long bits) {}
}
