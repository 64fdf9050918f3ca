package dev.jshmem.spml.peers;

import dev.jshmem.btl.Transport;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * How many bytes of replies this PE awaits over one transport. A request is sent only when its reply is sure to find
 * room, so a peer never has to wait while it serves.
 */
public final class ReplyWindow {
    /** Room for this many replies without payload stays free in a shared window, besides that for one of any size. */
    private static final int SPARE_SHORT_REPLIES = 32;

    private final int windowBytes;
    private final boolean shared;

    /** What a peer that already owes replies must leave of a shared window, so that it cannot block the others. */
    private final int spareBytes;

    private final AtomicIntegerArray awaitedFrom;
    private final AtomicInteger awaitedFromAll = new AtomicInteger();

    ReplyWindow(int windowBytes, boolean shared, int maxPayloadBytes, int size) {
        this.windowBytes = windowBytes;
        this.shared = shared;
        spareBytes = Transport.replyCost(maxPayloadBytes) + SPARE_SHORT_REPLIES * Transport.replyCost(0);
        awaitedFrom = new AtomicIntegerArray(size);
    }

    /** Takes room for one reply, if there is any. */
    public boolean tryReserve(int pe, int payloadBytes) {
        int cost = Transport.replyCost(payloadBytes);
        int earlier;
        do {
            earlier = awaitedFrom.get(pe);
            if (earlier + cost > windowBytes) {
                return false;
            }
        } while (!awaitedFrom.compareAndSet(pe, earlier, earlier + cost));
        if (shared && !tryReserveShared(cost, earlier == 0 ? windowBytes : windowBytes - spareBytes)) {
            awaitedFrom.addAndGet(pe, -cost);
            return false;
        }
        return true;
    }

    /** Returns the room of a reply that has come, or of a request that could not be sent. */
    public void release(int pe, int payloadBytes) {
        int cost = Transport.replyCost(payloadBytes);
        if (shared) {
            awaitedFromAll.addAndGet(-cost);
        }
        awaitedFrom.addAndGet(pe, -cost);
    }

    private boolean tryReserveShared(int cost, int limit) {
        int earlier;
        do {
            earlier = awaitedFromAll.get();
            if (earlier + cost > limit) {
                return false;
            }
        } while (!awaitedFromAll.compareAndSet(earlier, earlier + cost));
        return true;
    }
}
