package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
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

    /** An array with no more than this outside a transfer is bounded well enough by the number of operations. */
    private static final int IGNORED_BYTES = 256;

    private final int perQueue;
    private final long maxCollectedBytes;

    private final AtomicLong operations = new AtomicLong();

    /** The data in buffers that the garbage collector could free, if no operation held them. */
    private final AtomicLong collectedBytes = new AtomicLong();

    private final SparedArrays spared = new SparedArrays();

    QueueLimits(int pes, long javaHeapBytes) {
        perQueue = Math.clamp(MAX_PER_CHANNEL / pes, MIN_PER_QUEUE, MAX_PER_QUEUE);
        maxCollectedBytes = javaHeapBytes / 8;
    }

    /** The most operations in a queue, including a new one. When the PE's total is used up, each queue keeps a few. */
    int mostOperations() {
        return operations.get() < MAX_IN_ALL ? perQueue : MIN_PER_QUEUE;
    }

    /** Sets how many bytes an operation counts for while it is queued. {@link #release} must follow. */
    void assess(Operation operation) {
        operation.countedBytes = operation.collectedBytes();
        Object array = Buffers.arrayOf(operation.buffer.given());
        long wholeBytes = array == null ? 0 : Buffers.arrayBytes(array);
        if (array != null && wholeBytes - operation.countedBytes > IGNORED_BYTES) {
            if (spared.tryAdd(array)) {
                operation.sparedArray = array;
            } else {
                operation.countedBytes = wholeBytes;
            }
        }
    }

    /** For an operation that was assessed and added, and has retired. */
    void release(Operation operation) {
        remove(operation.countedBytes);
        if (operation.sparedArray != null) {
            spared.remove(operation.sparedArray);
            operation.sparedArray = null;
        }
    }

    /** Whether an operation that counts for this many bytes may outlast its call. One alone always may. */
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
