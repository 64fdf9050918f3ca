package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
import dev.jshmem.spml.progress.StackRoom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * What one channel has started and not completed, whatever the protocol. A fence or a quiet looks here and nowhere
 * else, so it never waits for another channel's peer. Any thread's quiet covers every thread's earlier operations.
 */
final class Outstanding {
    private record DeferredFailure(String operation, int pe, Throwable cause) {}

    private final Channels shared;

    /** Made on first use, since most channels talk to few peers, or only to mapped ones. */
    private final AtomicReferenceArray<@Nullable PeerQueue> queues;

    /** A bit for each peer that has something outstanding. */
    private final AtomicLongArray busy;

    /** The busy peers, plus one for a deferred failure. It is all that a quiet on the direct path reads. */
    private final AtomicInteger work = new AtomicInteger();

    private final AtomicLong fences = new AtomicLong();
    private final AtomicReference<@Nullable DeferredFailure> deferredFailure = new AtomicReference<>();

    Outstanding(Channels shared) {
        this.shared = shared;
        queues = new AtomicReferenceArray<>(shared.size);
        busy = new AtomicLongArray(Math.ceilDiv(shared.size, Long.SIZE));
    }

    boolean hasWork() {
        return work.get() != 0;
    }

    PeerQueue with(int pe) {
        PeerQueue queue = queues.get(pe);
        if (queue == null) {
            PeerQueue made = new PeerQueue(pe, this, shared);
            PeerQueue earlier = queues.compareAndExchange(pe, null, made);
            return earlier == null ? made : earlier;
        }
        return queue;
    }

    /** Nothing can hold a direct store back, so mapped peers are completed now. The others see the count later. */
    void fence() {
        fences.incrementAndGet();
        if (shared.links.mapsAnyPeer()) {
            complete(true);
        }
    }

    long fences() {
        return fences.get();
    }

    void completeAll() {
        complete(false);
    }

    void complete(int pe) {
        PeerQueue queue = queues.get(pe);
        if (queue != null) {
            StackRoom.check();
            queue.beginCompletion();
            queue.complete();
        }
    }

    void abandon() {
        for (int pe = 0; pe < queues.length(); pe++) {
            PeerQueue queue = queues.get(pe);
            if (queue != null) {
                queue.abandon();
            }
        }
    }

    /** Keeps the failure of a nonblocking call's buffer for the quiet that completes it. The first one stands. */
    void failAtNextQuiet(String operation, int pe, Throwable cause) {
        DeferredFailure failure = new DeferredFailure(operation, pe, cause);
        work.incrementAndGet();
        if (!deferredFailure.compareAndSet(null, failure)) {
            work.decrementAndGet();
        }
    }

    void throwDeferredFailure() {
        DeferredFailure failure = deferredFailure.get();
        if (failure != null && deferredFailure.compareAndSet(failure, null)) {
            work.decrementAndGet();
            throw Buffers.explain(shared.me, failure.operation, failure.pe, failure.cause);
        }
    }

    /** For a peer's queue, under its monitor. */
    void setBusy(int pe, boolean isBusy) {
        busy.addAndGet(pe / Long.SIZE, isBusy ? 1L << pe : -(1L << pe));
        work.addAndGet(isBusy ? 1 : -1);
    }

    /** Asks all peers before it waits for any answer, so that the round trips overlap. */
    private void complete(boolean mappedOnly) {
        StackRoom.check();
        for (int pass = 0; pass < 2; pass++) {
            for (int word = 0; word < busy.length(); word++) {
                long bits = busy.get(word) & (mappedOnly ? shared.mappedPeers[word] : -1);
                for (; bits != 0; bits &= bits - 1) {
                    PeerQueue queue = with(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
                    if (pass == 0) {
                        queue.beginCompletion();
                    } else {
                        queue.complete();
                    }
                }
            }
        }
    }
}
