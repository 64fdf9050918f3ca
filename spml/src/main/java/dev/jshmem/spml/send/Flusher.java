package dev.jshmem.spml.send;

import dev.jshmem.btl.Lane;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.progress.Condition;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Finds out that a peer has applied the messages that were sent to it. A peer handles messages in order, so its reply to
 * a FLUSH confirms all that went before.
 *
 * <p>The flushes to a peer are numbered, and each takes its number before its place among the messages. So whoever has
 * just sent a message reads {@link #nextNumber}, and any flush with that number or a higher one covers the message, no
 * matter which thread sends it.
 *
 * <p>As a condition, it takes the peer and the number.
 */
public final class Flusher implements Condition {
    private final Links links;
    private final SendCounters counters;

    // For each peer, the highest number that has been taken, that has been sent, and that has been answered.
    private final AtomicLongArray taken;
    private final AtomicLongArray sent;
    private final AtomicLongArray confirmed;

    public Flusher(int size, Links links, SendCounters counters) {
        this.links = links;
        this.counters = counters;
        taken = new AtomicLongArray(size);
        sent = new AtomicLongArray(size);
        confirmed = new AtomicLongArray(size);
    }

    /** The least number of a flush that covers what the caller has sent to {@code pe}. */
    public long nextNumber(int pe) {
        return taken.get(pe) + 1;
    }

    public boolean isConfirmed(int pe, long number) {
        return confirmed.get(pe) >= number;
    }

    /** Sends a flush, unless one with at least this number has left. Returns false if there is no room for it. */
    public boolean trySend(int pe, long number) {
        if (sent.get(pe) >= number) {
            return true;
        }
        Link link = links.to(pe);
        if (!link.replyWindow.tryReserve(pe, 0)) {
            return false;
        }
        long own = taken.incrementAndGet(pe);
        long message = link.transport.claim(pe, Lane.REQUEST, Frames.FLUSH_BYTES);
        if (message == 0) {
            link.replyWindow.release(pe, 0);
            return false;
        }
        Memory.setLong(message, Frames.FLUSH);
        Memory.setLong(message + Frames.ID, own);
        link.transport.commit(pe, Lane.REQUEST, message);
        raise(sent, pe, own);
        counters.count(SendCounters.Event.SEND_FLUSH);
        link.transport.push();
        return true;
    }

    /** Sends the flush if that is still to do, and returns whether it has been answered. */
    @Override
    public boolean isMet(long pe, long number) {
        return isConfirmed((int) pe, number) || (trySend((int) pe, number) && isConfirmed((int) pe, number));
    }

    @Override
    public String describeWait(long pe, long number) {
        return "earlier operations to complete at PE " + pe;
    }

    /** Handles the reply to a FLUSH. Returns false if none had this number. */
    boolean confirm(int pe, long number) {
        if (number > taken.get(pe)) {
            return false;
        }
        raise(confirmed, pe, number);
        return true;
    }

    private static void raise(AtomicLongArray numbers, int pe, long value) {
        long old = numbers.get(pe);
        while (old < value && !numbers.compareAndSet(pe, old, value)) {
            old = numbers.get(pe);
        }
    }
}
