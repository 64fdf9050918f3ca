package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.linux.Memory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The gets from one peer. Each waits in a queue until one of the {@link Frame#GET_SLOTS} is free, and then keeps that
 * slot until all its data has come. The sending side fills slots, and the receiving side empties them.
 */
final class Gets {
    private final TransferQueue waiting = new TransferQueue();

    /** One bit for each slot in use. Changing a bit passes the slot to the other side. */
    private final AtomicLong usedSlots = new AtomicLong();

    /** Null in a used slot if its get was cancelled. */
    private final @Nullable BulkTransfer[] transfers = new BulkTransfer[Frame.GET_SLOTS];

    private final long[] remaining = new long[Frame.GET_SLOTS];

    // The sending side, under the connection's lock.

    void add(BulkTransfer get) {
        waiting.add(get);
    }

    boolean canRequest() {
        return !waiting.isEmpty() && usedSlots.get() != -1;
    }

    /** Gives the next get a slot, and writes its frame at this address. Only if {@link #canRequest()}. */
    void request(long address) {
        BulkTransfer get = waiting.poll();
        if (get == null) {
            throw new IllegalStateException("no get is waiting");
        }
        int slot = Long.numberOfTrailingZeros(~usedSlots.get());
        Memory.setLong(address, Frame.head(Frame.GET, 0, slot));
        Memory.setLong(address + Frame.REGION, get.region().id());
        Memory.setLong(address + Frame.OFFSET, get.offset());
        Memory.setLong(address + Frame.LENGTH, get.bytes());
        transfers[slot] = get;
        remaining[slot] = get.bytes();
        usedSlots.addAndGet(1L << slot);
    }

    /** Needs the locks of both sides. Data that still comes for the get is dropped. */
    void cancel(BulkTransfer get) {
        waiting.remove(get);
        for (int slot = 0; slot < transfers.length; slot++) {
            if (get.equals(transfers[slot])) {
                transfers[slot] = null;
            }
        }
    }

    // The receiving side, under the serving lock.

    /** The bytes that are still to come for a slot, which is 0 if there is no such get. */
    long remaining(int slot) {
        return slot < Frame.GET_SLOTS && (usedSlots.get() & 1L << slot) != 0 ? remaining[slot] : 0;
    }

    /** Null if the data is to be dropped, because the get was cancelled or its buffer has failed. */
    @Nullable
    LocalBuffer buffer(int slot) {
        BulkTransfer get = transfers[slot];
        return get == null || get.buffer().failure() != null ? null : get.buffer();
    }

    /** Where the next byte goes in {@link #buffer}. */
    long position(int slot) {
        BulkTransfer get = transfers[slot];
        return get == null ? 0 : get.position() + get.bytes() - remaining[slot];
    }

    /** Counts bytes that have come. Returns whether they were the last, which frees the slot and finishes the get. */
    boolean advance(int slot, long bytes) {
        remaining[slot] -= bytes;
        if (remaining[slot] > 0) {
            return false;
        }
        BulkTransfer get = transfers[slot];
        transfers[slot] = null;
        usedSlots.addAndGet(-(1L << slot));
        if (get != null) {
            get.finish();
        }
        return true;
    }
}
