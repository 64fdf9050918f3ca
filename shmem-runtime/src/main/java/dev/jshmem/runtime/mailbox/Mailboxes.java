package dev.jshmem.runtime.mailbox;

import dev.jshmem.Mailbox;
import dev.jshmem.ValueMailbox;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.TeamChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * This PE's open mailboxes. A wait in one serves others too, or two PEs that wait in different ones would wait for ever.
 *
 * <p>It serves all but the <i>confined</i> mailboxes of other threads. A thread's mailboxes are confined while it is alive
 * and no other thread has sent to, polled or finished one of them. Their handlers may then share data with that thread without
 * a lock.
 */
public final class Mailboxes {
    /** How long finalize waits for the lock. A handler on another thread may hold it for ever. */
    private static final long END_PATIENCE_SECONDS = 1;

    /** Guards them all, since a handler of one may send to another. Nobody holds it while waiting for a member's handler. */
    final ReentrantLock lock = new ReentrantLock();

    final long backlogLimitBytes;
    /** The pause of the mailbox whose handler is running, if one is. */
    @Nullable
    DeliveryPause running;

    /** Grows whenever a handler has run. */
    long handled;

    /** Set as finalize begins to end them. Threads that see it stop taking the lock. */
    volatile boolean ended;

    private final List<RuntimeMailbox> open = new ArrayList<>();

    public Mailboxes(long backlogLimitBytes) {
        this.backlogLimitBytes = backlogLimitBytes;
    }

    /** Whether the calling thread is inside a handler. */
    boolean isHandling() {
        return lock.isHeldByCurrentThread();
    }

    /**
     * Makes a mailbox on a team of its own, whose blocks have {@link PacketRings#bytes} added. Closing the mailbox runs
     * {@code closeTeam}.
     */
    public Mailbox open(CollectiveGate gate, TeamChannel channel, Runnable closeTeam, Mailbox.Handler handler) {
        return add(new WordMailbox(this, gate, new PacketRings(channel), closeTeam, handler));
    }

    /** The same for values. */
    public <V> ValueMailbox<V> open(
            CollectiveGate gate,
            TeamChannel channel,
            Runnable closeTeam,
            RuntimeCodec<V> codec,
            ValueMailbox.Handler<V> handler) {
        return add(new EncodingMailbox<>(this, gate, new PacketRings(channel), closeTeam, codec, handler));
    }

    private <M extends RuntimeMailbox> M add(M mailbox) {
        lock.lock();
        try {
            for (RuntimeMailbox other : open) {
                mailbox.usedByOthers |= other.usedByOthers && other.creator.equals(mailbox.creator);
            }
            open.add(mailbox);
            return mailbox;
        } finally {
            lock.unlock();
        }
    }

    /** The caller holds the lock. */
    void remove(RuntimeMailbox mailbox) {
        open.remove(mailbox);
    }

    /** Notes that the calling thread uses a mailbox. The caller holds the lock. */
    void noteUse(RuntimeMailbox used) {
        if (!used.usedByOthers && !used.creator.equals(Thread.currentThread())) {
            for (RuntimeMailbox mailbox : open) {
                mailbox.usedByOthers |= mailbox.creator.equals(used.creator);
            }
        }
    }

    /** Returns the work done. The caller holds the lock. */
    @SuppressWarnings("ListIteration") // an iterator would be allocated
    int serve(Look look) {
        int work = 0;
        for (int i = 0; i < open.size(); i++) {
            RuntimeMailbox mailbox = open.get(i);
            work += mayServe(mailbox) ? mailbox.serve(look) : mailbox.passOver();
        }
        return work;
    }

    /** Sends what is packed and has room, in the mailboxes that this thread serves. The caller holds the lock. */
    @SuppressWarnings("ListIteration")
    int flush() {
        int work = 0;
        for (int i = 0; i < open.size(); i++) {
            RuntimeMailbox mailbox = open.get(i);
            work += mailbox.hasOpenPackets() && mayServe(mailbox) ? mailbox.flush() : 0;
        }
        return work;
    }

    /** Fails the job if a member has left a mailbox that this PE must still finish. The caller holds the lock. */
    @SuppressWarnings("ListIteration")
    void checkThatFinishesArePossible() {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).checkThatFinishIsPossible();
        }
    }

    /** Whether the other members have left every one of them. The caller holds the lock. */
    @SuppressWarnings("ListIteration")
    boolean areForsaken() {
        for (int i = 0; i < open.size(); i++) {
            if (!open.get(i).isForsaken()) {
                return false;
            }
        }
        return true;
    }

    /** Whether sends from outside handlers must wait, because some member's backlog has stalled. The caller holds the lock. */
    boolean isStalled() {
        for (int i = 0; i < open.size(); i++) {
            if (mayServe(open.get(i)) && open.get(i).isStalled()) {
                return true;
            }
        }
        return false;
    }

    /** At finalize: ends them all, and returns the complaint about one whose messages may not have been handled. */
    public @Nullable IllegalStateException endAll() {
        if (ended) {
            return null;
        }
        ended = true;
        boolean locked = lock.tryLock() || awaitLock();
        try {
            IllegalStateException complaint = null;
            for (RuntimeMailbox mailbox : List.copyOf(open)) {
                mailbox.shut();
                complaint = complaint == null ? mailbox.unfinished("finalize") : complaint;
            }
            return complaint;
        } finally {
            if (locked) {
                lock.unlock();
            }
        }
    }

    /** An interrupt from before neither ends the wait nor is lost. */
    private boolean awaitLock() {
        boolean interrupted = Thread.interrupted();
        try {
            return lock.tryLock(END_PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean mayServe(RuntimeMailbox mailbox) {
        return mailbox.usedByOthers || mailbox.creator.equals(Thread.currentThread()) || !mailbox.creator.isAlive();
    }
}
