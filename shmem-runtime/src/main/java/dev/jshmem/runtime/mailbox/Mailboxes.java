package dev.jshmem.runtime.mailbox;

import dev.jshmem.Mailbox;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.IdleReport;
import dev.jshmem.runtime.collective.TeamChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * This PE's open mailboxes. A wait in one serves the thread's others, or two PEs that wait in different ones would wait
 * for ever.
 */
public final class Mailboxes {
    /** Guards them all, since a handler of one may send to another. Nobody holds it while waiting for a member's handler. */
    final ReentrantLock lock = new ReentrantLock();

    final long backlogLimitBytes;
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
        RuntimeMailbox mailbox = new RuntimeMailbox(this, gate, new PacketRings(channel), closeTeam, handler);
        lock.lock();
        try {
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

    /** Returns the work done. The caller holds the lock. */
    @SuppressWarnings("ListIteration") // an iterator would be allocated
    int serve(RuntimeMailbox called, boolean everySender, IdleReport idle) {
        int work = 0;
        for (int i = 0; i < open.size(); i++) {
            RuntimeMailbox mailbox = open.get(i);
            work += isServedWith(mailbox, called) ? mailbox.serve(everySender, idle) : 0;
        }
        return work;
    }

    /** Whether new work must wait, lest the handlers that it sets off pile up more. The caller holds the lock. */
    boolean isStalled(RuntimeMailbox called) {
        for (int i = 0; i < open.size(); i++) {
            if (isServedWith(open.get(i), called) && open.get(i).isStalled()) {
                return true;
            }
        }
        return false;
    }

    /** At finalize: ends them all, and returns the complaint about one whose messages may not have been handled. */
    public @Nullable IllegalStateException endAll() {
        IllegalStateException complaint = null;
        for (RuntimeMailbox mailbox : List.copyOf(open)) {
            mailbox.shut();
            complaint = complaint == null ? mailbox.unfinished("finalize") : complaint;
        }
        return complaint;
    }

    private static boolean isServedWith(RuntimeMailbox mailbox, RuntimeMailbox called) {
        return mailbox.equals(called) || mailbox.creator.equals(Thread.currentThread());
    }
}
