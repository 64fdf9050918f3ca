package dev.jshmem.btl.shm;

import dev.jshmem.btl.Receiver;
import dev.jshmem.linux.Memory;

/**
 * A many-producer, one-consumer queue of messages in shared memory.
 *
 * <pre>
 * control:  +0   tail         bytes ever claimed; producers, by compare-and-set
 *           +8   known head   a recent head, which spares producers the consumer's cache line
 *           +128 head         bytes ever consumed; the consumer
 * record:   +0   stamp        written last, with release; the consumer's acquire pairs with it
 *           +8   length       of the message, or -1 for padding up to the end of the data
 *           +12  source PE
 *           +16  message      padded so that records start on cache lines
 * </pre>
 *
 * <p>A record is ready when its stamp is its position xor a random salt. Old payload matches that by a chance of
 * 2^-64, so the consumer need not clear what it has read.
 */
final class Ring {
    static final int CONTROL_BYTES = 256;
    static final int CAPACITY = 64 << 10;

    private static final int TAIL = 0;
    private static final int KNOWN_HEAD = 8;
    private static final int HEAD = 128;
    private static final int LENGTH = 8;
    private static final int SOURCE = 12;
    private static final int MESSAGE = 16;
    private static final int ALIGNMENT = 64;
    private static final int PADDING = -1;

    private final long control;
    private final long data;
    private final long salt;

    Ring(long control, long data, long salt) {
        this.control = control;
        this.data = data;
        this.salt = salt | Long.MIN_VALUE; // so that fresh, zeroed memory is never a stamp
    }

    /** Returns where to write a message, or 0 if the ring is too full. */
    long claim(int source, int bytes) {
        long size = recordBytes(bytes);
        long tail;
        long padding;
        do {
            tail = Memory.getLongAcquire(control + TAIL);
            long toEnd = CAPACITY - (tail & (CAPACITY - 1));
            padding = size > toEnd ? toEnd : 0;
            if (!hasRoomUpTo(tail + padding + size)) {
                return 0;
            }
        } while (Memory.compareAndExchange(Long.BYTES, control + TAIL, tail, tail + padding + size) != tail);

        if (padding != 0) {
            Memory.setInt(record(tail) + LENGTH, PADDING);
            Memory.setLongRelease(record(tail), tail ^ salt);
        }
        long record = record(tail + padding);
        Memory.setLong(record, ~((tail + padding) ^ salt)); // commit inverts it
        Memory.setInt(record + LENGTH, bytes);
        Memory.setInt(record + SOURCE, source);
        return record + MESSAGE;
    }

    static void commit(long message) {
        Memory.setLongRelease(message - MESSAGE, ~Memory.getLong(message - MESSAGE));
    }

    boolean hasMessage() {
        return isReady(Memory.getLongAcquire(control + HEAD));
    }

    /** Where the consumer stands if the next message is claimed and not yet committed, or else -1. */
    long blockedAt() {
        long head = Memory.getLongAcquire(control + HEAD);
        return Memory.getLongAcquire(control + TAIL) != head && !isReady(head) ? head : -1;
    }

    /** Delivers at most one ring's worth, so that a flood cannot capture the caller. One thread at a time. */
    int drain(Receiver receiver) {
        long head = Memory.getLong(control + HEAD);
        int delivered = 0;
        for (long end = head + CAPACITY; head < end && isReady(head); delivered++) {
            long record = record(head);
            int bytes = Memory.getInt(record + LENGTH);
            if (bytes == PADDING) {
                head = Memory.alignUp(head, CAPACITY);
            } else {
                receiver.onMessage(Memory.getInt(record + SOURCE), record + MESSAGE, bytes);
                head += recordBytes(bytes);
            }
            Memory.setLongRelease(control + HEAD, head);
        }
        return delivered;
    }

    private boolean hasRoomUpTo(long end) {
        if (end - Memory.getLongAcquire(control + KNOWN_HEAD) <= CAPACITY) {
            return true;
        }
        long head = Memory.getLongAcquire(control + HEAD);
        Memory.setLongRelease(control + KNOWN_HEAD, head);
        return end - head <= CAPACITY;
    }

    private boolean isReady(long position) {
        return Memory.getLongAcquire(record(position)) == (position ^ salt);
    }

    private long record(long position) {
        return data + (position & (CAPACITY - 1));
    }

    private static long recordBytes(int messageBytes) {
        return Memory.alignUp(MESSAGE + (long) messageBytes, ALIGNMENT);
    }
}
