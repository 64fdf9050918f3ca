package dev.jshmem.btl.verbs;

import org.jspecify.annotations.Nullable;

/** This PE's end of the connection with one peer. Under {@link Connections#lock}. */
final class Connection {
    /** The queue pair exists, but does not know the peer's. */
    static final int OFFERED = 0;

    /** It can receive. It must not send yet, since the peer's would drop that. */
    static final int READY = 1;

    /** Both ends can receive. */
    static final int ESTABLISHED = 2;

    /** It has failed or was closed. What is sent is discarded. */
    static final int ENDED = 3;

    final int pe;
    final Outbox outbox;
    final long openedNanos = System.nanoTime();

    /** Null only if the connection ended for want of one. */
    @Nullable
    SendQueue queue;

    volatile int stage = OFFERED;
    boolean inBacklog;

    /** When the next datagram or the next check for a sign of life is due. */
    long dueNanos = openedNanos;

    Connection(int pe, Outbox outbox) {
        this.pe = pe;
        this.outbox = outbox;
    }

    /** Needs no lock. */
    boolean isEstablished() {
        return stage == ESTABLISHED;
    }

    /** Needs no lock. If so, the device no longer touches the memory of its requests. */
    boolean hasEnded() {
        return stage == ENDED;
    }

    /** Whether the request with this number has succeeded. Needs no lock. */
    boolean hasCompleted(long number) {
        return queue != null && queue.completed() >= number;
    }

    /** The queue, if requests may be posted to it. */
    @Nullable
    SendQueue openQueue() {
        return stage == ESTABLISHED ? queue : null;
    }
}
