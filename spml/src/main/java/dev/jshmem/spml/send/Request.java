package dev.jshmem.spml.send;

import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.linux.Memory;

/**
 * The replies that one call awaits from one peer. It counts their bytes, so it is answered only when every one has come,
 * in whatever order. The objects are reused.
 *
 * <p>The origin writes the fields and then {@link #id}. The thread that delivers a reply reads {@code id} first, and
 * writes {@link #receivedBytes} last.
 */
public final class Request {
    private static final long ONE_USE = 1L << Integer.SIZE;

    /** As the size of the destination: there is none, and the reply is kept as a value. */
    private static final long NO_DESTINATION = -1;

    private final LocalBuffer destination;

    /** The low half is the slot in {@link Requests}, and the high half counts the uses. */
    private volatile long id;

    private int pe;
    private long destinationBytes;
    private long value;
    private boolean abandoned;

    // Totals over all uses, so that they need no reset.
    private long askedBytes;
    private volatile long receivedBytes;

    Request(int slot, LocalBuffer destination) {
        id = slot;
        this.destination = destination;
    }

    /** Prepares for replies that go to the first {@code bytes} of the destination. */
    public void open(int peer, long bytes) {
        pe = peer;
        destinationBytes = bytes;
        long nextId = id + ONE_USE;
        id = nextId;
    }

    /** Prepares for one reply that becomes {@link #value()}. */
    public void openForValue(int peer) {
        open(peer, NO_DESTINATION);
    }

    public boolean hasDestination() {
        return destinationBytes != NO_DESTINATION;
    }

    /** Whether all that was asked for has come. */
    public boolean isAnswered() {
        return receivedBytes == askedBytes;
    }

    public long value() {
        return value;
    }

    /** For a call that ends by an exception, after which its buffer may go away: no reply is written from now on. */
    public synchronized void abandon() {
        abandoned = true;
    }

    int pe() {
        return pe;
    }

    /** Counts a request that is about to be sent, and returns the id that it must carry. */
    long ask(int replyBytes) {
        askedBytes += replyBytes;
        return id;
    }

    /** Takes one reply. Returns false if it does not fit. A peer's replies come one at a time. */
    boolean receive(int source, long replyId, long position, long payload, int bytes) {
        if (id != replyId || pe != source) {
            return false;
        } else if (!hasDestination()) {
            value = Memory.get(bytes, payload);
        } else if (position >= 0 && position <= destinationBytes - bytes) {
            deliver(position, payload, bytes);
        } else {
            return false;
        }
        long total = receivedBytes + bytes;
        receivedBytes = total;
        return true;
    }

    private synchronized void deliver(long position, long payload, int bytes) {
        if (!abandoned) {
            destination.write(payload, position, bytes);
        }
    }
}
