package dev.jshmem.tools.check.threads;

import dev.jshmem.tools.check.log.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** What strands have released to one monitor, volatile field, task or concurrent object. */
public final class SyncPoint {
    private static final AtomicReferenceFieldUpdater<SyncPoint, Clock> CLOCK =
            AtomicReferenceFieldUpdater.newUpdater(SyncPoint.class, Clock.class, "clock");

    private volatile Clock clock = Clock.START;

    /**
     * The strands in a call that may run the program's code, such as {@code computeIfAbsent}. The object can pass on what
     * that code did before the call returns. Guarded by this.
     */
    private @Nullable Set<Strand> callers;

    private volatile boolean hasCallers;

    /** For a barrier: what those learn who have passed it and not yet returned. Guarded by this. */
    private @Nullable Map<Strand, Clock> passed;

    /** Whether more or fewer threads than its parties have been in a barrier, so that its rounds are not known. */
    private boolean irregular;

    public Clock clock() {
        return clock;
    }

    public void add(Clock released) {
        CLOCK.accumulateAndGet(this, released, Clock::join);
    }

    public void release(Strand strand) {
        add(strand.release());
    }

    public void acquire(Strand strand) {
        if (hasCallers) {
            releaseCallers();
        }
        strand.acquire(clock);
    }

    /** Before a wait that may end by an exception, or that has no hook after it. */
    public void enter(Strand strand) {
        strand.enter(this, false);
    }

    /** Before a monitor is given up. */
    public void exit(Strand strand) {
        strand.leave(false, true);
        release(strand);
    }

    /** Before a call that both releases and acquires. */
    public void beginCall(Strand strand, boolean runsProgramCode) {
        release(strand);
        if (runsProgramCode) {
            addCaller(strand);
        }
        strand.enter(this, runsProgramCode);
    }

    public void endCall(Strand strand, boolean ranProgramCode) {
        if (ranProgramCode) {
            removeCaller(strand);
        }
        strand.leave(ranProgramCode, true);
        acquire(strand);
    }

    /**
     * After a barrier's wait. The first to return fixes what the round has told everyone. Otherwise a slow thread would
     * also follow what a fast one did before the next round.
     */
    public void endBarrierWait(Strand strand, int parties) {
        Clock round;
        synchronized (this) {
            passed = passed == null ? new HashMap<>() : passed;
            if (!passed.containsKey(strand)) {
                irregular |= callers == null || callers.size() != parties;
                if (!irregular) {
                    releaseCallers();
                    for (Strand caller : Objects.requireNonNull(callers)) {
                        passed.put(caller, clock);
                    }
                    callers.clear();
                    hasCallers = false;
                }
            }
            round = passed.remove(strand);
        }
        if (round == null) {
            endCall(strand, true);
        } else {
            strand.leave(true, false);
            strand.learn(round);
        }
    }

    synchronized void addCaller(Strand strand) {
        callers = callers == null ? new HashSet<>() : callers;
        callers.add(strand);
        hasCallers = true;
    }

    synchronized void removeCaller(Strand strand) {
        releaseCallers();
        add(strand.releaseAlone());
        if (callers != null) {
            callers.remove(strand);
            hasCallers = !callers.isEmpty();
        }
    }

    /** Each follows those before it, so that no two count as unordered. */
    synchronized void releaseCallers() {
        if (callers != null) {
            for (Strand caller : callers) {
                add(caller.releaseAlone());
            }
            callers.removeIf(Strand::isEnded); // as by an exception that nobody caught
        }
    }
}
