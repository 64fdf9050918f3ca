package dev.jshmem.tools.check.threads;

import dev.jshmem.tools.check.log.Clock;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Steps that follow one another by program order: those of a thread, or of one task of a parallel stream. Each step has
 * a tick, and the tick moves on once others may have learned of it.
 */
public final class Strand {
    /** How a strand's steps wait to be logged, and whether more can come. */
    public interface Runner {
        /** Logs the loads and stores that have been collected. Any thread may call it. */
        void logAccesses();

        /** Whether all its steps are over and logged. */
        boolean hasEnded();
    }

    private static final AtomicLong SERIALS = new AtomicLong();

    public final long serial = SERIALS.incrementAndGet();

    /** For reports. */
    public final String name;

    private final Runner runner;
    private volatile Clock known;

    /** What it is waiting for. The wait may throw or have no hook after it, so it counts as acquired all along. */
    private volatile @Nullable SyncPoint entered;

    /** The same for a call that runs the program's code, which may wait for other things meanwhile. */
    private volatile @Nullable SyncPoint calling;

    /** The same for a parallel stream whose tasks the JDK orders by locks that have no hooks. */
    private volatile @Nullable SyncPoint stream;

    private volatile @Nullable Sequence sequence;
    private boolean sharesSequence;
    private boolean ended;
    private long usedTick;

    /** The same, while the next step would get it too. Otherwise 0. */
    private long openTick;

    /** What {@link #repeatedTick} last returned, or 0 if that must not come again. */
    private long repeatedTick;

    public Strand(String name, Runner runner, Clock known) {
        this.name = name;
        this.runner = runner;
        this.known = known;
    }

    /** One that stands for all threads of a PE. Its sequence is outside the clocks. */
    public static Strand merged(Runner runner) {
        Strand strand = new Strand("", runner, Clock.START);
        strand.sequence = new Sequence(Sequence.LIMIT);
        return strand;
    }

    /** The other strands' ticks that come before its next step. */
    public Clock known() {
        return with(with(with(known, entered), calling), stream);
    }

    public int sequence() {
        return ownSequence().number;
    }

    public boolean sharesSequence() {
        return sharesSequence;
    }

    /** The tick of a step that it takes now. */
    public long tick() {
        usedTick = ownSequence().tick.get();
        openTick = usedTick;
        return usedTick;
    }

    /** Whether {@link #tick} would return this again. It costs one load. */
    public boolean isAt(long tick) {
        return openTick == tick;
    }

    /** The tick of a step that others may learn of at once. Such steps with nothing between them share one. */
    public long repeatedTick() {
        long tick = repeatedTick;
        if (tick == 0 || tick != usedTick) {
            tick = tick();
            repeatedTick = tick;
            endTick();
        }
        return tick;
    }

    /** Others may now know of its latest step, so the next gets a later tick. */
    public void endTick() {
        Sequence own = sequence;
        if (own != null && own.tick.get() == usedTick) {
            own.tick.compareAndSet(usedTick, usedTick + 1);
        }
        openTick = 0;
    }

    /** What another strand learns by following this one. If another thread calls it, that may be a few steps more. */
    public Clock release() {
        followCallers();
        return releaseAlone();
    }

    /** Before it logs anything: the program's code that others ran in the same object may have come first. */
    public void followCallers() {
        SyncPoint call = calling;
        SyncPoint shared = stream;
        if (call != null) {
            call.releaseCallers();
        }
        if (shared != null) {
            shared.releaseCallers();
        }
    }

    public @Nullable SyncPoint stream() {
        return stream;
    }

    /** Makes it count as ordered with all other strands of a stream, or with null ends that. */
    public void setStream(@Nullable SyncPoint next) {
        SyncPoint old = stream;
        if (old != null) {
            old.removeCaller(this);
            known = known();
        }
        if (next != null) {
            next.release(this);
            next.addCaller(this);
        }
        stream = next;
    }

    Clock releaseAlone() {
        runner.logAccesses();
        repeatedTick = 0;
        long tick = usedTick;
        endTick();
        Sequence own = sequence;
        return own == null ? known() : known().with(own.number, tick);
    }

    public void acquire(Clock other) {
        if (!known.covers(other)) {
            followCallers();
            runner.logAccesses(); // those do not follow it
            learn(other);
        }
    }

    /** As {@link #acquire}, where nothing may be logged. The accesses that wait for that then follow it too. */
    public void learn(Clock other) {
        known = known.join(other);
    }

    /** Begins a wait, which replaces any other. */
    void enter(SyncPoint point, boolean runsProgramCode) {
        followCallers();
        runner.logAccesses();
        known = known();
        if (runsProgramCode) {
            calling = point;
        } else {
            entered = point;
        }
    }

    /** The program has caught an exception, which may have ended a wait or a call with no hook. */
    public void caught() {
        SyncPoint call = calling;
        if (call != null) {
            call.endCall(this, true);
        }
        leave(false, true);
    }

    /** Ends the wait or the call, if there is one. With {@code acquired} it follows all that it has been told so far. */
    void leave(boolean ranProgramCode, boolean acquired) {
        if ((ranProgramCode ? calling : entered) != null) {
            known = acquired ? known() : known;
            if (ranProgramCode) {
                calling = null;
            } else {
                entered = null;
            }
        }
    }

    /** For a task. Returns what follows from it. */
    public Clock end() {
        setStream(null);
        Clock last = release();
        ended = true;
        return last;
    }

    boolean isEnded() {
        return ended || runner.hasEnded();
    }

    long usedTick() {
        return usedTick;
    }

    private static Clock with(Clock clock, @Nullable SyncPoint point) {
        return point == null ? clock : clock.join(point.clock());
    }

    private Sequence ownSequence() {
        Sequence own = sequence;
        return own != null ? own : takeSequence();
    }

    private synchronized Sequence takeSequence() {
        Sequence own = sequence;
        if (own == null) {
            own = Sequence.takeFree(this, known());
            sharesSequence = own == null;
            own = own == null ? Sequence.takeShared(this) : own;
            sequence = own;
        }
        return own;
    }
}
