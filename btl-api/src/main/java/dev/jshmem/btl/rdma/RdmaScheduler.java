package dev.jshmem.btl.rdma;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.OneSided.Outcome;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.nic.ProgressSleep;
import dev.jshmem.linux.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Moves the transfers of all peers on, in turns. For any number of threads.
 *
 * <p>One thread at a time holds this class's lock, posts pieces and copies staged data. A thread that finds the lock
 * taken leaves its work to a later round and does not wait, so no start and no message waits for a copy.
 */
final class RdmaScheduler {
    /** How long a cancelled transfer's requests get to complete, before their path is aborted. */
    private static final long CANCEL_NANOS = 1_000_000_000;

    private static final long CANCEL_NAP_NANOS = 100_000;

    private final RdmaNetwork network;
    private final boolean postsMoveData;
    private final PiecePool pieces;
    private final PinnedBuffers pinned;
    private final ProgressSleep sleep;
    private final SpinLock lock = new SpinLock();
    private final AtomicReferenceArray<@Nullable RdmaQueue> byPeer;

    /** The transfers whose start has left them to a round, newest first. */
    private final AtomicReference<@Nullable BulkTransfer> submitted = new AtomicReference<>();

    // Under the lock.
    private final List<RdmaQueue> active;
    private int nextTurn;

    private volatile boolean anyActive;

    RdmaScheduler(int size, RdmaNetwork network, PiecePool pieces, PinnedBuffers pinned, ProgressSleep sleep) {
        this.network = network;
        postsMoveData = network.postsMoveData();
        this.pieces = pieces;
        this.pinned = pinned;
        this.sleep = sleep;
        byPeer = new AtomicReferenceArray<>(size);
        active = new ArrayList<>(size);
    }

    /** Takes a transfer that is pinned already if it can be. The answer is never {@link Outcome#DECLINED}. */
    Outcome start(BulkTransfer transfer) {
        RdmaQueue queue = queueTo(transfer.pe());
        boolean callerWaits = transfer.callerWaits(); // once it is handed over, another thread may finish it
        boolean done = false;
        boolean completionDue = false;
        if ((callerWaits || !postsMoveData) && lock.tryLock()) {
            try {
                admitSubmitted();
                activate(queue);
                done = queue.start(transfer);
                completionDue = transfer.issuedBytes > 0;
            } finally {
                lock.unlock();
            }
        } else {
            BulkTransfer newest;
            do {
                newest = submitted.get();
                transfer.next = newest;
            } while (!submitted.compareAndSet(newest, transfer));
        }
        if (!callerWaits && !completionDue) {
            sleep.requestRound();
        }
        return done ? Outcome.DONE : Outcome.STARTED;
    }

    /** One round, in which each peer gets one copy in each direction at most. Returns the amount of work. */
    int advance() {
        if (submitted.get() == null && !anyActive) {
            return 0;
        } else if (!lock.tryLock()) {
            sleep.roundWasSkipped();
            return 0;
        }
        try {
            admitSubmitted();
            // All retire before any posts. Otherwise a busy peer would take back each staging buffer that it frees.
            return retire() + post();
        } finally {
            lock.unlock();
        }
    }

    /** As {@link dev.jshmem.btl.OneSided#cancel}. */
    void cancel(BulkTransfer transfer) {
        RdmaQueue queue = queueTo(transfer.pe());
        long lastNumber;
        lock.lock();
        try {
            admitSubmitted();
            if (transfer.isFinished()) {
                return;
            }
            lastNumber = queue.forget(transfer);
        } finally {
            lock.unlock();
        }
        awaitOrAbort(queue.path, lastNumber);
        pinned.unpin(transfer);
        sleep.requestRound();
    }

    /**
     * A posted request cannot be taken back, except by ending its path. That is the last resort, since the path may still
     * have to carry the news of the job's failure.
     */
    private static void awaitOrAbort(RdmaPath path, long number) {
        long deadline = System.nanoTime() + CANCEL_NANOS;
        while (number != 0 && !path.hasEnded() && !path.hasCompleted(number)) {
            if (System.nanoTime() - deadline < 0) {
                Threads.nap(CANCEL_NAP_NANOS); // the progress thread polls
            } else {
                path.abort("an RDMA transfer was cut short, and did not end.");
            }
        }
    }

    private int retire() {
        int work = 0;
        for (int i = active.size() - 1; i >= 0; i--) {
            RdmaQueue queue = active.get(i);
            work += queue.retire();
            if (queue.isEmpty()) {
                queue.active = false;
                active.remove(i);
                nextTurn -= i < nextTurn ? 1 : 0;
            }
        }
        if (active.isEmpty()) {
            anyActive = false;
        }
        return work;
    }

    /** Starts after the peer that last posted, so that those who found no staging buffer come first. */
    private int post() {
        int work = 0;
        for (int i = 0, first = nextTurn; i < active.size(); i++) {
            int index = (first + i) % active.size();
            if (active.get(index).postNext()) {
                nextTurn = index + 1;
                work++;
            }
        }
        return work;
    }

    private void admitSubmitted() {
        if (submitted.get() == null) {
            return;
        }
        anyActive = true; // before the list is emptied, so that a round which starts now still finds work
        BulkTransfer oldest = null;
        for (BulkTransfer transfer = submitted.getAndSet(null), older; transfer != null; transfer = older) {
            older = transfer.next;
            transfer.next = oldest;
            oldest = transfer;
        }
        for (BulkTransfer transfer = oldest, newer; transfer != null; transfer = newer) {
            newer = transfer.next;
            RdmaQueue queue = Objects.requireNonNull(byPeer.get(transfer.pe()));
            activate(queue);
            queue.append(transfer);
        }
    }

    private void activate(RdmaQueue queue) {
        if (!queue.active) {
            queue.active = true;
            active.add(queue);
            anyActive = true;
        }
    }

    /** Starts to connect if this is the first use. */
    private RdmaQueue queueTo(int pe) {
        RdmaQueue queue = byPeer.get(pe);
        if (queue != null) {
            return queue;
        }
        byPeer.compareAndSet(pe, null, new RdmaQueue(network.pathTo(pe), pieces, pinned, postsMoveData));
        return Objects.requireNonNull(byPeer.get(pe));
    }
}
