package dev.jshmem.spml.channel;

import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.send.Batch;

/**
 * A stream of one-sided operations on bytes, with its own fence and quiet. PE numbers are the world's, and local
 * buffers are as {@link dev.jshmem.btl.Buffers} describes. The caller has checked ranges, protection and alignment.
 */
public interface Channel {
    void put(Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion);

    void get(Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion);

    /** The address of an offset in {@code pe}'s version, if loads and stores there do what this channel would. Else 0. */
    default long directAddress(Region region, long offset, int pe) {
        return 0;
    }

    /** A blocking get of {@code blocks} blocks of {@code bytes} each. The strides are in bytes. */
    void getBlocks(
            Region region,
            long offset,
            long stride,
            Object buffer,
            long bufferOffset,
            long bufferStride,
            long bytes,
            long blocks,
            int pe);

    /** Puts, then applies {@code op} to the 64-bit signal. Whoever sees the signal sees the data. */
    void putSignal(
            Region region,
            long offset,
            Object buffer,
            long bufferOffset,
            long bytes,
            Region signalRegion,
            long signalOffset,
            AtomicOp op,
            long operand,
            int pe,
            Completion completion);

    /** Applies {@code op} some time before the next quiet returns. */
    void update(AtomicOp op, int width, Region region, long offset, long operand, int pe);

    /** Applies {@code op} and returns the old bits. */
    long fetch(AtomicOp op, int width, Region region, long offset, long operand, long expected, int pe);

    /** Applies {@code op}, and sets {@code results[resultIndex]} to the old value, before the next quiet returns. */
    void fetchLater(
            AtomicOp op,
            int width,
            Region region,
            long offset,
            long operand,
            long expected,
            int pe,
            Object results,
            int resultIndex);

    /** As {@link #update}, for every element of a batch. */
    default void updateAll(AtomicOp op, int width, Region region, Batch batch) {
        for (int group = 0; group < batch.groups(); group++) {
            updateSingly(op, width, region, batch, group);
        }
    }

    /** Replaces the bits of every element of a batch by those at its place. */
    default void loadAll(int width, Region region, Batch batch) {
        for (int group = 0; group < batch.groups(); group++) {
            loadSingly(width, region, batch, group);
        }
    }

    /** Does {@link #updateAll} for one group, an element at a time. */
    default void updateSingly(AtomicOp op, int width, Region region, Batch batch, int group) {
        for (int entry = batch.first(group); entry != Batch.END; entry = batch.next(entry)) {
            update(op, width, region, batch.offset(entry), batch.bits(entry), batch.pe(group));
        }
    }

    /** Does {@link #loadAll} for one group, an element at a time. */
    default void loadSingly(int width, Region region, Batch batch, int group) {
        for (int entry = batch.first(group); entry != Batch.END; entry = batch.next(entry)) {
            batch.setBits(entry, fetch(AtomicOp.LOAD, width, region, batch.offset(entry), 0, 0, batch.pe(group)));
        }
    }

    void fence();

    /** Completes this channel's operations, and then does {@link #throwDeferredFailure()}. */
    void quiet();

    /** The same for one peer. */
    void quiet(int pe);

    /**
     * The quiet inside a collective or an unlock. Peers wait for the releasing store that follows, so it needs no fence,
     * and must not throw for a nonblocking call that failed.
     */
    void complete();

    /** Reports a nonblocking call whose buffer failed after it had returned, if there is one. */
    void throwDeferredFailure();

    /** Whether a quiet may have to wait. */
    boolean hasOutstanding();

    /** Says that the program waits for a peer, who may in turn be waiting for operations that are held back here. */
    default void noteWaiting() {}

    /** Says that no more operations will come. Those that are outstanding still complete. */
    void close();
}
