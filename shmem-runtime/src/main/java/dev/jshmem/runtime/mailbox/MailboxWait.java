package dev.jshmem.runtime.mailbox;

import dev.jshmem.runtime.collective.IdleReport;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * The condition that a mailbox has something to do. Testing it takes a turn of the mailbox that runs no handler. Each
 * thread reuses one, so that a wait allocates nothing.
 */
final class MailboxWait implements Condition {
    private static final ThreadLocal<MailboxWait> OWN = ThreadLocal.withInitial(MailboxWait::new);

    private volatile @Nullable RuntimeMailbox mailbox;
    private IdleReport idle = IdleReport.NONE;
    private boolean theEnd;
    private int work;

    /** What the mailbox last said that it waits for. */
    private int awaited;

    private MailboxWait() {}

    /** Takes turns until one is not idle, and returns its result. */
    static int await(Waiter waiter, RuntimeMailbox mailbox, boolean theEnd, IdleReport idle) {
        MailboxWait wait = OWN.get();
        wait.theEnd = theEnd;
        wait.idle = idle;
        wait.mailbox = mailbox;
        try {
            waiter.await(wait, 0, 0);
            return wait.work;
        } finally {
            wait.mailbox = null;
            wait.idle = IdleReport.NONE;
        }
    }

    @Override
    public boolean isMet(long unused, long alsoUnused) {
        RuntimeMailbox current = mailbox;
        if (current == null || (work = current.turn(theEnd, Look.NO_HANDLER)) != RuntimeMailbox.IDLE) {
            return true;
        }
        idle.begin();
        awaited = current.awaited(theEnd);
        return false;
    }

    @Override
    public void checkPossible(long unused, long alsoUnused) {
        RuntimeMailbox current = mailbox;
        if (current != null) {
            current.checkForDeserters();
        }
    }

    @Override
    public String describeWait(long unused, long alsoUnused) {
        RuntimeMailbox current = mailbox;
        return current == null ? "a mailbox" : current.describeWait(awaited);
    }
}
