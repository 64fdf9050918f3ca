package dev.jshmem.spml.channel;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What a {@link PeerQueue} may hold, given what all queues of the PE hold. A call that is over a limit waits for its own
 * queue, and never for another context or another peer.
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

    /** The most operations in a queue, including a new one. When the PE's total is used up, each queue keeps a few. */
    int mostOperations() {
        return operations.get() < MAX_IN_ALL ? perQueue : MIN_PER_QUEUE;
    }

    /** Whether an operation with this many {@link Operation#collectedBytes()} may outlast its call. One alone always may. */
    boolean hasRoomFor(long bytes) {
        long held = bytes == 0 ? 0 : collectedBytes.get();
        return held == 0 || held + bytes <= maxCollectedBytes;
    }

    void add(long bytes) {
        operations.incrementAndGet();
        addCollected(bytes);
    }

    void remove(long bytes) {
        operations.decrementAndGet();
        addCollected(-bytes);
    }

    private void addCollected(long bytes) {
        if (bytes != 0) {
            collectedBytes.addAndGet(bytes);
        }
    }
}
