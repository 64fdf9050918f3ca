package dev.jshmem.runtime.mailbox;

import java.util.function.LongSupplier;

/**
 * Says when a wait in a mailbox sends the packets that are not full. A peer may be polling for one, but each that leaves
 * short costs as much as a full one. One thread at a time.
 */
final class FlushPolicy {
    /** A stream of sends waits often and briefly. It is left to fill its packets for this long after each flush. */
    static final long PACKING_NANOS = 1_000_000;

    /** Work comes first, since it may add to the packets. But it may also last until a reply has left. */
    static final int BUSY_TURNS = 16;

    private final LongSupplier clock;
    private long packingSinceNanos;
    private boolean flushedInSend;
    private int busyTurns;

    FlushPolicy(LongSupplier clock) {
        this.clock = clock;
        packingSinceNanos = clock.getAsLong() - PACKING_NANOS;
    }

    boolean flushesInFinish(boolean idle) {
        return idle || ++busyTurns % BUSY_TURNS == 0;
    }

    boolean flushesInSend(boolean idle) {
        boolean flushes = clock.getAsLong() - packingSinceNanos >= PACKING_NANOS && flushesInFinish(idle);
        flushedInSend |= flushes;
        return flushes;
    }

    void sendReturns() {
        if (flushedInSend) {
            flushedInSend = false;
            packingSinceNanos = clock.getAsLong();
        }
    }
}
