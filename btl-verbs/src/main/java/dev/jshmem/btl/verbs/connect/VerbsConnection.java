package dev.jshmem.btl.verbs.connect;

import org.jspecify.annotations.Nullable;

/** This PE's end of the connection with one peer. Under {@link VerbsConnections#lock}, except where noted. */
public final class VerbsConnection {
    /** In the order in which a connection passes them. */
    enum Stage {
        /** The queue pair exists, but does not know the peer's. */
        OFFERED,
        /** It can receive. It must not send yet, since the peer's would drop that. */
        READY,
        /** Both ends can receive. */
        ESTABLISHED,
        /** It has failed or was closed. What is sent is discarded. */
        ENDED;

        boolean isBefore(Stage other) {
            return compareTo(other) < 0;
        }
    }

    public final int pe;
    final long openedNanos = System.nanoTime();

    /** Null only if no queue pair could be made, and then the connection has ended. */
    @Nullable
    SendQueue queue;

    volatile Stage stage = Stage.OFFERED;

    /** When the next datagram is due. */
    long dueNanos = openedNanos;

    /** Whether a packet has come since the last check for a sign of life. */
    boolean heardFrom;

    /** Why it has failed, if it has. */
    @Nullable
    String failure;

    VerbsConnection(int pe) {
        this.pe = pe;
    }

    /** Needs no lock. */
    public boolean isEstablished() {
        return stage == Stage.ESTABLISHED;
    }

    /** Needs no lock. If so, the device no longer touches the memory of its requests. */
    public boolean hasEnded() {
        return stage == Stage.ENDED;
    }

    /** Whether the request with this number has succeeded. Needs no lock. */
    public boolean hasCompleted(long number) {
        return queue != null && queue.completed() >= number;
    }

    @Nullable
    public String failure() {
        return failure;
    }

    /** The queue, if requests may be posted to it. */
    @Nullable
    public SendQueue openQueue() {
        return isEstablished() ? queue : null;
    }
}
