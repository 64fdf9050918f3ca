package dev.jshmem.runtime.mailbox;

import dev.jshmem.Mailbox;
import dev.jshmem.mca.Sizes;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.IdleReport;
import dev.jshmem.spml.progress.StackRoom;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox's checks and waits. It has a team of its own, whose block holds its rings, and whose closing returns them.
 */
final class RuntimeMailbox implements Mailbox {
    /** How many senders' rings a send looks at for each packet that it fills. */
    private static final int SENDERS_PER_LOOK = 64;
    /** How long only passing over makes a mailbox count as one that may never take its packets. */
    private static final long UNSERVED_NANOS = 200_000_000;

    // What a wait is for, besides a member's number.
    private static final int A_STALL = -1;
    private static final int THE_END = -2;

    // The results of one turn of a wait.
    private static final int OVER = -1;
    static final int IDLE = 0;

    final Thread creator = Thread.currentThread();
    /** Whether another thread has used this mailbox, or another of its creator's. */
    boolean usedByOthers;

    private final PeState pe;
    private final Members team;
    private final CollectiveGate gate;
    private final Runnable closeTeam;
    private final Handler handler;
    private final Mailboxes all;
    private final PacketRings rings;
    private final Backlog backlog;
    private final DeliveryPause pause;
    private final int members;

    /** The creator fills this with no lock. */
    private final OpenPackets own;

    /** Other threads share this, under the lock. */
    private final OpenPackets shared;

    private int nextSender;
    /** Whether other threads have passed it over since it was last served, and from when. */
    private boolean passedOver;

    private long passedOverNanos;
    private boolean hasSent;
    private volatile boolean finishing;
    private boolean closed;

    RuntimeMailbox(Mailboxes all, CollectiveGate gate, PacketRings rings, Runnable closeTeam, Handler handler) {
        this.all = all;
        this.gate = gate;
        this.closeTeam = closeTeam;
        this.rings = rings;
        this.handler = handler;
        team = gate.members;
        pe = team.pe;
        members = team.worldPes.length;
        backlog = new Backlog(rings, members, all.backlogLimitBytes);
        pause = new DeliveryPause(rings::publishPauseChain);
        own = new OpenPackets(members);
        shared = new OpenPackets(members);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void send(long value, int member) {
        if (Thread.currentThread() != creator || !own.offer(value, member)) {
            sendSlowly(value, member);
        }
    }

    @Override
    public void finish() {
        checkOutsideHandlers("finish");
        StackRoom.checkForSeveralOperations();
        all.lock.lock();
        try {
            checkOpen("finish");
            checkNotFinishing("finish", "Let one thread call it.");
            all.noteUse(this);
            finishing = true;
        } finally {
            all.lock.unlock();
        }
        try {
            await(true);
            reportTraffic();
            gate.barrierWithStackRoom(Call.FINISH); // nobody sends again while another still handles
        } finally {
            finishing = false;
        }
    }

    @Override
    public void close() {
        checkOutsideHandlers("close");
        all.lock.lock();
        try {
            if (closed) {
                return;
            }
            checkNotFinishing("close", "Let it return first.");
            IllegalStateException complaint = unfinished("close");
            shut();
            rings.publishPauseChain(DeliveryPause.ENDLESS);
            all.remove(this);
            if (complaint != null) {
                // Its block stays until finalize, since members may still write to it.
                throw complaint;
            }
        } finally {
            all.lock.unlock();
        }
        closeTeam.run();
    }

    /** What a wait that found nothing to do is for: a member's number, or one of the constants above. */
    int awaited(boolean theEnd) {
        return !backlog.isEmpty() ? backlog.slowest() : theEnd ? THE_END : A_STALL;
    }

    void checkForDeserters() {
        rings.checkForDeserters();
    }

    String describeWait(int detail) {
        String where = ", which happens only in its send and finish";
        if (detail == THE_END) {
            return "the other members of " + team + " in finish";
        }
        return detail == A_STALL
                ? "every member of " + team + " to take the messages that handlers have sent it" + where
                : "PE " + team.worldPes[detail] + " to take messages from " + team + where;
    }

    @Override
    public String toString() {
        return team.toString();
    }

    /** Handles what has come and ships what can go. Returns the work done. The caller holds the lock. */
    int serve(Look look) {
        int work = backlog.drain();
        if (passedOver) {
            passedOver = false;
            pause.publish();
        }
        if (pause.isPaused()) {
            pause.review(System.nanoTime());
        }
        for (int left = look == Look.SOME_SENDERS ? Math.min(members, SENDERS_PER_LOOK) : members;
                left > 0 && !pause.isPaused();
                left--) {
            if (rings.waiting(nextSender) > 0) {
                work += look == Look.NO_HANDLER ? 1 : deliver(nextSender);
            }
            nextSender = nextSender + 1 == members ? 0 : nextSender + 1;
        }
        return work;
    }

    /**
     * In place of {@link #serve}, by a thread that may not run the handler. If the creator stays away, it may be waiting for
     * that thread, so no member should pause until this mailbox takes packets.
     */
    int passOver() {
        long now = System.nanoTime();
        if (!passedOver) {
            passedOver = true;
            passedOverNanos = now;
        } else if (now - passedOverNanos > UNSERVED_NANOS) {
            rings.publishPauseChain(DeliveryPause.ENDLESS);
        }
        return backlog.drain();
    }

    boolean isStalled() {
        return rings.isAnyMemberStalled();
    }

    void shut() {
        closed = true;
        own.shut();
        shared.shut();
        backlog.giveUpPausing();
    }

    @Nullable
    IllegalStateException unfinished(String operation) {
        return hasSent
                ? pe.mistakes.state(
                        operation,
                        "messages were sent to " + team + " after its last finish(), and may not have been handled."
                                + " Call finish() on every member first.")
                : null;
    }

    private int deliver(int sender) {
        all.running = pause;
        try {
            return rings.deliver(sender, handler, pause);
        } finally {
            all.running = null;
        }
    }

    private void sendSlowly(long value, int member) {
        boolean handling = all.isHandling();
        if (!handling) { // the call that runs a handler has checked, and must not fail half way
            StackRoom.checkForSeveralOperations();
        }
        all.lock.lock();
        try {
            checkOpen("send");
            team.worldPe("send", member);
            all.noteUse(this);
            OpenPackets outbox = creator.equals(Thread.currentThread()) ? own : shared;
            if (outbox.offer(value, member)) {
                return;
            }
            pe.spml.health().check();
            if (handling && backlog.isFull() && backlog.drain() == 0) {
                throw pe.mistakes.state(
                        "send",
                        "handlers have sent " + Sizes.format(all.backlogLimitBytes) + " to " + team
                                + " that cannot leave yet. Send from outside the handler, in rounds that each end with"
                                + " finish(), or raise the parameter mailbox_backlog_limit.");
            }
            hasSent = true;
            outbox.restart(value, member, backlog);
            if (all.running != null && backlog.isHigh()) {
                all.running.begin(backlog, System.nanoTime());
            }
        } finally {
            all.lock.unlock();
        }
        if (!handling) {
            await(false);
        }
    }

    /** Serves until this member may send again, or with {@code theEnd} until the whole team is done. */
    private void await(boolean theEnd) {
        IdleReport idle = gate.observer.idleReport(theEnd ? "finish" : "send");
        int work = IDLE;
        try {
            work = turn(theEnd, theEnd ? Look.ALL_SENDERS : Look.SOME_SENDERS);
            while (work != OVER) {
                idle.end(true);
                work = work == IDLE
                        ? MailboxWait.await(pe.spml.waiter(), this, theEnd, idle)
                        : turn(theEnd, Look.ALL_SENDERS);
            }
        } finally {
            idle.end(work == OVER);
        }
    }

    /** Serves once. Returns the work done, or {@link #OVER} if the call may return. */
    int turn(boolean theEnd, Look look) {
        if (look != Look.NO_HANDLER) {
            all.lock.lock();
        } else if (!all.lock.tryLock()) {
            return IDLE; // another thread may be in a long handler
        }
        try {
            checkOpen(theEnd ? "finish" : "send");
            int work = all.serve(look);
            if (theEnd) {
                return approachEnd(work);
            }
            return backlog.isEmpty() && !all.isStalled() ? OVER : work;
        } finally {
            all.lock.unlock();
        }
    }

    /**
     * One turn of a finish. Another mailbox's handler may send here after this member's last report. The other members
     * have then stopped taking packets, so this one must end too, and those messages belong to the next finish.
     */
    private int approachEnd(int served) {
        // Short packets leave only when there is nothing else to do, since more messages may yet join them.
        int work = served > 0 || !backlog.isEmpty() ? served : own.sealAll(backlog) + shared.sealAll(backlog);
        long steps = rings.stepsTowardsEnd();
        if (!rings.tryFinish(work == 0 && backlog.isEmpty() && !pause.isPaused())) {
            return rings.stepsTowardsEnd() == steps ? work : work + 1;
        }
        hasSent = rings.hasSentSinceReport() || !backlog.isEmpty() || !own.isEmpty() || !shared.isEmpty();
        if (!hasSent) {
            rings.awaitCredits();
        }
        return OVER;
    }

    private void reportTraffic() {
        for (int member = 0; member < members; member++) {
            long messages = rings.takeMessagesTo(member);
            if (messages > 0) {
                gate.observer.delivered(member, messages * Long.BYTES);
            }
        }
    }

    private void checkNotFinishing(String operation, String wayOut) {
        if (finishing) {
            throw pe.mistakes.state(operation, "another thread is finishing " + team + ". " + wayOut);
        }
    }

    private void checkOpen(String operation) {
        if (closed) {
            pe.checkOpen(operation);
            throw pe.mistakes.state(operation, "the mailbox has been closed. Use an open one.");
        }
    }

    private void checkOutsideHandlers(String operation) {
        if (all.isHandling()) {
            throw pe.mistakes.state(operation, "a handler called it. Call it outside every handler.");
        }
    }
}
