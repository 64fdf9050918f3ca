package dev.jshmem.tools.check.record;

import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.threads.SyncPoint;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import org.jspecify.annotations.Nullable;

/** Logs the sends and handlers of one PE's mailboxes. The mailboxes' own lock lets one thread in at a time. */
final class MailboxSteps {
    private static final int RECENT = 1024;

    /** The last send to a PE that was logged. Another at the same tick would tell nothing new. */
    private record Send(long mailbox, int pe, int sequence, long tick) {}

    private final ThreadLog log;
    private final @Nullable Send[] recent = new Send[RECENT];

    /** A PE's handlers run one after another, on whichever thread, and a finish follows them all. */
    private final SyncPoint handlers = new SyncPoint();

    MailboxSteps(ThreadLog log) {
        this.log = log;
    }

    void sending(long mailbox, int pe, long message) {
        try (var _ = log.step()) {
            long tick = log.strand().repeatedTick();
            int sequence = log.strand().sequence();
            int slot = (Long.hashCode(mailbox) * 31 + pe) & (RECENT - 1);
            Send last = recent[slot];
            if (last == null
                    || last.tick != tick
                    || last.sequence != sequence
                    || last.pe != pe
                    || last.mailbox != mailbox) {
                recent[slot] = new Send(mailbox, pe, sequence, tick);
                log.add(Event.Type.SENT, 0, tick, mailbox, pe, message, 0, 0, 0);
                log.flush();
            }
        }
    }

    void followHandlers() {
        handlers.acquire(ThreadRegistry.current().strand());
    }

    void handlersEnded() {
        log.step().close(); // for the last message
        if (ThreadRegistry.seesOrder()) {
            handlers.release(ThreadRegistry.current().strand());
        }
    }
}
