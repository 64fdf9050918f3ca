package dev.jshmem.spml.channel;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How many operations a {@link PeerQueue} may hold, given what all queues of the PE hold. When the PE's totals are used
 * up, each queue keeps a small allowance, so that a call never has to wait for another context or another peer.
 */
final class QueueLimits {
    /** One channel divides this evenly among the peers. */
    private static final int MAX_PER_CHANNEL = 16 << 10;

    private static final int MIN_PER_QUEUE = 16;
    private static final int MAX_PER_QUEUE = 1024;
    static final int MAX_IN_ALL = 4 * MAX_PER_CHANNEL;

    private final int perQueue;
    private final long maxCollectedBytes;

    private final AtomicLong operations = new AtomicLong();

    /** The data in buffers that the garbage collector could free, if no operation held them. */
    private final AtomicLong collectedBytes = new AtomicLong();

    QueueLimits(int pes, long javaHeapBytes) {
        perQueue = Math.clamp(MAX_PER_CHANNEL / pes, MIN_PER_QUEUE, MAX_PER_QUEUE);
        maxCollectedBytes = javaHeapBytes / 8;
    }

    /** The most operations in a queue, including a new one that has this many {@link Operation#collectedBytes()}. */
    int mostOperations(long bytes) {
        if (bytes > 0 && collectedBytes.get() + bytes > maxCollectedBytes) {
            return 1;
        }
        return operations.get() < MAX_IN_ALL ? perQueue : MIN_PER_QUEUE;
    }

    void add(long bytes) {
        operations.incrementAndGet();
        collectedBytes.addAndGet(bytes);
    }

    void remove(long bytes) {
        operations.decrementAndGet();
        collectedBytes.addAndGet(-bytes);
    }
}
