package dev.jshmem.runtime.mailbox;

import dev.jshmem.mca.Sizes;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.codec.Encoder;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.IdleReport;
import dev.jshmem.runtime.collective.MessageObserver;
import dev.jshmem.spml.progress.StackRoom;
import org.jspecify.annotations.Nullable;

/**
 * The checks and waits of a mailbox of either kind. It has a team of its own, whose block holds its rings, and whose
 * closing returns them.
 */
abstract class RuntimeMailbox implements AutoCloseable {
    /** How many senders' rings a send looks at for each packet that it fills. */
    private static final int SENDERS_PER_LOOK = 64;
    /** How long only passing over makes a mailbox count as one that may never take its packets. */
    private static final long UNSERVED_NANOS = 200_000_000;
    /** How often polls, and waits that are never idle, look for members that have left. */
    private static final long DESERTER_CHECK_NANOS = 50_000_000;

    // What a wait is for, besides a member's number.
    private static final int A_STALL = -1;
    private static final int THE_END = -2;

    // The results of one turn of a wait.
    private static final int OVER = -1;
    static final int IDLE = 0;
    /** This mailbox had nothing to handle or to drain, but the turn did other work. */
    private static final int BUSY_ELSEWHERE = -2;

    final Thread creator = Thread.currentThread();
    /** Whether another thread has used this mailbox, or another of its creator's. */
    boolean usedByOthers;

    private final PeState pe;
    private final Members team;
    private final CollectiveGate gate;
    private final Runnable closeTeam;
    private final @Nullable MessageObserver observer;
    private final PacketReader reader;
    private final Mailboxes all;
    private final PacketRings rings;
    private final Backlog backlog;
    private final DeliveryPause pause;
    private final Departures departures;
    private final FlushPolicy flushPolicy = new FlushPolicy(System::nanoTime);
    private final int members;

    /** The creator fills this with no lock. */
    final OpenPackets own;

    /** Other threads share this, under the lock. */
    private final OpenPackets shared;

    private int nextSender;
    /** The work that the last {@link #serve} did. */
    private int lastServed;
    /** Whether other threads have passed it over since it was last served, and from when. */
    private boolean passedOver;

    private long passedOverNanos;
    private long deserterCheckNanos = System.nanoTime();
    private boolean hasSent;
    private volatile boolean finishing;
    private boolean closed;

    RuntimeMailbox(
            Mailboxes all,
            CollectiveGate gate,
            PacketRings rings,
            Runnable closeTeam,
            @Nullable MessageObserver observer,
            PacketReader reader,
            Contents contents) {
        this.all = all;
        this.gate = gate;
        this.closeTeam = closeTeam;
        this.rings = rings;
        this.observer = observer;
        this.reader = reader;
        team = gate.members;
        pe = team.pe;
        members = team.worldPes.length;
        backlog = new Backlog(rings, contents, members, all.backlogLimitBytes);
        pause = new DeliveryPause(rings::publishPauseChain);
        departures = new Departures(team, rings);
        own = new OpenPackets(contents, members);
        shared = new OpenPackets(contents, members);
    }

    public boolean poll() {
        checkOutsideHandlers("poll");
        StackRoom.checkForSeveralOperations();
        int work;
        boolean handled;
        all.lock.lock();
        try {
            checkOpen("poll");
            pe.spml.health().check();
            all.noteUse(this);
            long before = all.handled;
            work = all.flush() + all.serve(Look.ALL_SENDERS);
            handled = all.handled != before;
            if (work > 0) {
                all.flush(); // what the handlers have sent, and what lay behind the backlog
            } else {
                checkEmptyPoll();
            }
        } finally {
            all.lock.unlock();
        }
        if (work > 0) {
            pe.spml.waiter().push();
        } else {
            pe.spml.waiter().poll();
        }
        return handled;
    }

    private void checkEmptyPoll() {
        departures.countEmptyPoll();
        if (isTimeToLookForDeserters()) {
            all.checkThatFinishesArePossible();
            // A thread that polls in the background waits for another thread to stop it, not for a message.
            departures.checkPolls(!usedByOthers && all.areForsaken());
        }
    }

    public void finish() {
        checkOutsideHandlers("finish");
        gate.checkOutsideFunctions("finish");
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
            reportFinish();
            gate.barrierWithStackRoom(Call.FINISH); // nobody sends again while another still handles
        } finally {
            finishing = false;
        }
    }

    @Override
    public void close() {
        checkOutsideHandlers("close");
        IllegalStateException complaint;
        all.lock.lock();
        try {
            if (closed) {
                return;
            }
            checkNotFinishing("close", "Let it return first.");
            complaint = unfinished("close");
            shut();
            rings.publishPauseChain(DeliveryPause.ENDLESS);
            all.remove(this);
        } finally {
            all.lock.unlock();
        }
        if (complaint != null) {
            rings.markClosed(); // its block stays until finalize, since members may still write to it
            throw complaint;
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

    /** The caller holds the lock, so no finish can begin. One that has begun checks for itself. */
    void checkThatFinishIsPossible() {
        if (finishing) {
            return;
        }
        if (hasSent) {
            checkForDeserters();
        } else {
            departures.check();
        }
    }

    /** Whether it has other members, and all of them are known to have left. */
    boolean isForsaken() {
        return departures.includeAllOthers();
    }

    String describeWait(int detail) {
        String where = ", which happens only in its send, poll and finish";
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
        lastServed = work;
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

    boolean hasOpenPackets() {
        return !own.isEmpty() || !shared.isEmpty();
    }

    /** Sends what is packed and has room. Returns the work done. The caller holds the lock. */
    int flush() {
        return own.flush(backlog, creator.equals(Thread.currentThread()) ? null : creator)
                + shared.flush(backlog, null);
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
        long before = reader.handled();
        try {
            return observer == null ? rings.deliver(sender, reader, pause) : deliverObserved(observer, sender);
        } finally {
            all.handled += reader.handled() - before;
            all.running = null;
        }
    }

    private int deliverObserved(MessageObserver messages, int sender) {
        messages.handlersStarting();
        try {
            return rings.deliver(sender, reader, pause);
        } catch (Throwable failure) {
            messages.failed(sender);
            throw failure;
        } finally {
            messages.handlersEnded();
        }
    }

    /** Packs the {@code encoded} value, or if there is none the word. Returns whether the value's buffer is still in use. */
    final boolean sendSlowly(long word, @Nullable Encoder encoded, int member) {
        boolean handling = all.isHandling();
        if (!handling) { // the call that runs a handler has checked, and must not fail half way
            StackRoom.checkForSeveralOperations();
        }
        boolean kept = false;
        all.lock.lock();
        try {
            checkOpen("send");
            team.worldPe("send", member);
            all.noteUse(this);
            // For a tool, all threads share the packets, so that messages arrive in the order in which it numbers them.
            OpenPackets outbox = observer == null && creator.equals(Thread.currentThread()) ? own : shared;
            outbox.recall();
            if (usedByOthers) {
                outbox.beginFences();
            }
            if (offer(outbox, word, encoded, member)) {
                reportSend(member);
                return false;
            }
            pe.spml.health().check();
            if (handling && backlog.isFull()) {
                makeRoomInBacklog();
            }
            setHasSent(true);
            reportSend(member);
            if (encoded != null && backlog.isLong(encoded.size())) {
                outbox.seal(member, backlog); // this thread's earlier messages go first
                kept = backlog.addLong(member, encoded.bytes(), encoded.size(), handling);
            } else {
                outbox.restart(member, backlog);
                offer(outbox, word, encoded, member);
            }
            if (all.running != null && backlog.isHigh()) {
                all.running.begin(backlog, System.nanoTime());
            }
        } finally {
            all.lock.unlock();
        }
        if (!handling) {
            await(false);
        }
        return kept && handling; // the wait has emptied the backlog
    }

    private boolean offer(OpenPackets outbox, long word, @Nullable Encoder encoded, int member) {
        return encoded == null ? outbox.offer(word, member) : outbox.offer(encoded.bytes(), encoded.size(), member);
    }

    private void makeRoomInBacklog() {
        backlog.drain();
        if (backlog.isFull()) {
            throw pe.mistakes.state(
                    "send",
                    "handlers have sent " + Sizes.format(all.backlogLimitBytes) + " to " + team
                            + " that cannot leave yet. Send from outside the handler, in rounds that each end with"
                            + " finish(), give replies a mailbox of their own, or raise the parameter"
                            + " mailbox_backlog_limit.");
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
                if (work == BUSY_ELSEWHERE) {
                    // That may last for ever, so the waiter's duties cannot be left to an idle turn.
                    pe.spml.waiter().poll();
                    if (isTimeToLookForDeserters()) {
                        checkForDeserters();
                    }
                }
                work = work == IDLE
                        ? MailboxWait.await(pe.spml.waiter(), this, theEnd, idle)
                        : turn(theEnd, Look.ALL_SENDERS);
            }
        } finally {
            idle.end(work == OVER);
        }
    }

    /** Threads may race here, which only moves a look. */
    private boolean isTimeToLookForDeserters() {
        long now = System.nanoTime();
        if (now - deserterCheckNanos <= DESERTER_CHECK_NANOS) {
            return false;
        }
        deserterCheckNanos = now;
        return true;
    }

    /** Serves once. Returns this mailbox's work, {@link #BUSY_ELSEWHERE}, or {@link #OVER} if the call may return. */
    int turn(boolean theEnd, Look look) {
        if (look != Look.NO_HANDLER) {
            all.lock.lock();
        } else if (!all.lock.tryLock()) {
            return IDLE; // another thread may be in a long handler
        }
        try {
            checkOpen(theEnd ? "finish" : "send");
            int work = all.serve(look);
            if (!theEnd && backlog.isEmpty() && !all.isStalled()) {
                flushPolicy.sendReturns();
                return OVER;
            }
            if (theEnd ? flushPolicy.flushesInFinish(work == 0) : flushPolicy.flushesInSend(work == 0)) {
                work += flushAndPush();
            }
            int ownWork = theEnd ? approachEnd(lastServed) : lastServed;
            return ownWork == IDLE && work > 0 ? BUSY_ELSEWHERE : ownWork;
        } finally {
            all.lock.unlock();
        }
    }

    private int flushAndPush() {
        int flushed = all.flush();
        if (flushed > 0) {
            pe.spml.waiter().push();
        }
        return flushed;
    }

    /**
     * One turn of a finish, in which this mailbox has {@code served} so much. The waves need only that a member holds
     * none of this mailbox's messages back when it reports, so the work of other mailboxes does not count.
     *
     * <p>Another mailbox's handler may send here after this member's last report. The other members have then stopped
     * taking packets, so this one must end too, and those messages belong to the next finish.
     */
    private int approachEnd(int served) {
        int work = served > 0 || !backlog.isEmpty() ? served : own.sealAll(backlog) + shared.sealAll(backlog);
        long steps = rings.stepsTowardsEnd();
        if (!rings.tryFinish(work == 0 && backlog.isEmpty() && !pause.isPaused())) {
            return rings.stepsTowardsEnd() == steps ? work : work + 1;
        }
        setHasSent(rings.hasSentSinceReport() || !backlog.isEmpty() || hasOpenPackets());
        if (!hasSent) {
            rings.awaitCredits();
        }
        return OVER;
    }

    private void setHasSent(boolean sent) {
        if (hasSent != sent) {
            hasSent = sent;
            rings.publishUnfinished(sent);
        }
    }

    private void reportSend(int member) {
        if (observer != null) {
            observer.sending(member);
        }
    }

    private void reportFinish() {
        if (observer != null) {
            all.lock.lock();
            try {
                observer.handlersStarting();
                observer.handlersEnded();
            } finally {
                all.lock.unlock();
            }
        }
    }

    private void reportTraffic() {
        for (int member = 0; member < members; member++) {
            long bytes = rings.takeBytesTo(member);
            if (bytes > 0) {
                gate.observer.delivered(member, bytes);
            }
        }
    }

    private void checkNotFinishing(String operation, String wayOut) {
        if (finishing) {
            throw pe.mistakes.state(operation, "another thread is finishing " + team + ". " + wayOut);
        }
    }

    private void checkOpen(String operation) {
        if (all.ended) {
            throw pe.mistakes.finalized(operation);
        }
        if (closed) {
            throw pe.mistakes.state(operation, "the mailbox has been closed. Use an open one.");
        }
    }

    private void checkOutsideHandlers(String operation) {
        if (all.isHandling()) {
            throw pe.mistakes.state(operation, "a handler called it. Call it outside every handler.");
        }
    }
}
