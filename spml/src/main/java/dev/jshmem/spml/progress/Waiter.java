package dev.jshmem.spml.progress;

import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Threads;
import dev.jshmem.spml.peers.Health;

/**
 * The one loop in which threads wait. It drives the transports meanwhile, idles as {@link Backoff} says, and throws when
 * the job fails. An interrupt neither ends a wait nor is lost.
 */
@SuppressWarnings("ThreadPriorityCheck") // yielding is for speed, never for correctness
public final class Waiter {
    /** As a time limit: none. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    private static final int INLINE_SPINS = 256;

    /** Reading the clock takes as long as a turn, so it is read once for this many. */
    private static final int TURNS_PER_STEP = 32;

    private static final int MET = -1;

    private static final long CHECK_INTERVAL_NANOS = 1_000_000;

    /** For a thread whose condition a watcher tests. */
    private static final long WATCHED_NAP_NANOS = 5_000_000_000L;

    private static final int POLLS_PER_YIELD = 64;

    /** A carrier whose virtual threads only yield may run those for ever, and never one that has just been woken. */
    private static final int POLLS_PER_NAP = 64 * POLLS_PER_YIELD;

    private final Progress progress;
    private final Health health;
    private final Backoff backoff;
    private final Yields yields = new Yields();
    private final LongWaits longWaits = new LongWaits();

    /** Whether messages are expected at all. If not, a waiting thread leaves the transports alone. */
    private volatile boolean driving;

    /** How often {@link #await} tests its condition before it enters the loop. */
    private int inlineSpins;

    private int failedPolls;

    public Waiter(Progress progress, Health health, boolean crowded) {
        this.progress = progress;
        this.health = health;
        backoff = new Backoff(crowded);
        inlineSpins = crowded ? 1 : INLINE_SPINS;
    }

    /** Returns when the condition is met. It is small, so that the JIT inlines it and the test into the caller. */
    public void await(Condition condition, long subject, long value) {
        for (int spins = inlineSpins; !condition.isMet(subject, value); Thread.onSpinWait()) {
            if (--spins <= 0) {
                awaitAfterSpins(condition, subject, value);
                return;
            }
        }
        health.checkNotFinalized();
    }

    /**
     * Spins briefly while a 64-bit word of the library's own memory holds {@code old}, and returns the last value seen.
     * It is for a hot caller to try before {@link #await}, whose test is a virtual call once a program has waited for
     * several kinds of condition. After a finalize the word reads as zero, so the caller must not take zero for success.
     * It stays within 35 bytes of bytecode, the most that C2 inlines where a caller seldom has to wait.
     */
    public long spinWhile(long address, long old) {
        int spins = inlineSpins;
        long seen;
        do {
            Thread.onSpinWait();
            seen = Memory.getLongAcquire(address);
        } while (seen == old && --spins > 0);
        return seen;
    }

    /** How often a caller may spin on a test of its own before it waits here. It is 0 wherever spinning does harm. */
    public int callerSpins() {
        return inlineSpins - 1;
    }

    /** Returns true when the condition is met, or false when the time is up. */
    public boolean awaitWithin(long limitNanos, Condition condition, long subject, long value) {
        if (driving) {
            StackRoom.checkForWait();
        }
        boolean virtual = Thread.currentThread().isVirtual();
        long word = condition.wakeWord(subject, value);
        boolean polling = false;
        LongWaits.Wait longWait = null;
        boolean watched = false;
        boolean interrupted = false;
        int yieldCount = 0;
        int idleSteps = 0;
        long start = System.nanoTime();
        long checkedAt = start;
        try {
            for (long now = start; ; now = System.nanoTime()) {
                health.checkNotFinalized(); // after a nap, the transports may be closed
                long waited = now - start;
                if (waited >= limitNanos) {
                    return finish(condition.isMet(subject, value));
                }
                Backoff.Step step = watched
                        ? Backoff.Step.NAP
                        : BackgroundThread.shouldGiveWay()
                                ? backoff.nextInBackground(waited)
                                : backoff.next(waited, progress.nanosSinceTraffic(now), yieldCount, virtual, word != 0);
                if (step != Backoff.Step.NAP && driving && !polling) {
                    progress.beginPolling();
                    polling = true;
                }
                boolean spinning = step == Backoff.Step.SPIN || step == Backoff.Step.SERVE;
                // Even between naps: if a condition began this wait, the outer wait keeps the progress thread back.
                boolean drives = polling || (driving && !watched);
                int work = takeTurns(spinning ? TURNS_PER_STEP : 1, drives, condition, subject, value);
                if (work == MET) {
                    return finish(true);
                }
                // After a yield, a virtual thread may not get a carrier back for long. After a failure, the check
                // may wait for the progress thread to end a transfer.
                if (polling && (step == Backoff.Step.NAP || (virtual && !spinning) || health.hasFailed())) {
                    polling = false;
                    progress.endPolling();
                }
                health.check();
                if (waited >= Backoff.LONG_WAIT_NANOS && (!spinning || now - checkedAt >= CHECK_INTERVAL_NANOS)) {
                    longWait = longWait != null ? longWait : longWaits.begin(condition, subject, value);
                    checkedAt = now;
                    watched = longWaits.check(longWait);
                }
                if (step == Backoff.Step.NAP && word != 0 && !virtual) {
                    long nanos = Math.min(Backoff.futexNapNanos(waited), limitNanos - waited);
                    WakeWord.sleepUnlessMet(word, condition, subject, value, nanos, health);
                } else if (step == Backoff.Step.NAP) {
                    interrupted |= Thread.interrupted(); // or no nap would last
                    nap(watched, waited, limitNanos - waited);
                } else if (step == Backoff.Step.YIELD && work == 0) {
                    yieldCount = yields.yieldOnce(now, word != 0) ? yieldCount + 1 : Backoff.MAX_YIELDS;
                } else if (work == 0 && Backoff.yieldsAfterIdleSpin(step, ++idleSteps, polling, virtual)) {
                    Thread.yield();
                }
            }
        } finally {
            if (polling) {
                progress.endPolling();
            }
            if (longWait != null) {
                longWaits.end(longWait);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Sends the messages that transports have packed. A call that may not wait must, if a peer could wait for them. */
    public void push() {
        if (driving) {
            StackRoom.check();
            progress.pushAll();
        }
    }

    /** For a test that found nothing. A loop of them must serve peers, let others run, and notice a failure. */
    public void poll() {
        health.check();
        if (driving) {
            StackRoom.check();
            progress.beginPolling();
            try {
                progress.driveAll();
            } finally {
                progress.endPolling();
            }
        }
        int polls = ++failedPolls;
        if (polls % POLLS_PER_YIELD == 0) {
            boolean virtual = Thread.currentThread().isVirtual();
            if (virtual && polls % POLLS_PER_NAP == 0) {
                Threads.nap(Backoff.napNanos(0));
            } else if (virtual || backoff.crowded()) {
                Thread.yield();
            }
        }
    }

    /** For a call that must not end between two of its messages or stores: runs out of stack now, if it would later. */
    public void checkStackRoom() {
        if (driving) {
            StackRoom.checkForSeveralOperations();
        } else {
            StackRoom.checkForWait(); // without messages no check follows, and a larger one shows in a barrier's time
        }
    }

    public LongWaits longWaits() {
        return longWaits;
    }

    /** From now on, waiting threads drive the transports. {@link StackRoom#checkEverySize()} comes first. */
    public void expectMessages() {
        inlineSpins = 1;
        driving = true;
    }

    /** A wait that ends here spares the JIT the full loop, which takes far longer to compile. */
    private void awaitAfterSpins(Condition condition, long subject, long value) {
        if (backoff.triesBriefWait(driving)
                && !BackgroundThread.shouldGiveWay()
                && awaitBriefly(condition, subject, value)) {
            health.checkNotFinalized();
        } else {
            awaitWithin(FOR_EVER, condition, subject, value);
        }
    }

    /** Yields a few times, then sleeps once if it can be woken. Returns whether the condition is met. */
    private boolean awaitBriefly(Condition condition, long subject, long value) {
        long word = condition.wakeWord(subject, value);
        boolean sleeps = word != 0 && !Thread.currentThread().isVirtual();
        for (int left = Backoff.briefYields(sleeps); left > 0; left--) {
            boolean worthwhile = yields.yieldOnce(System.nanoTime(), word != 0);
            health.checkNotFinalized(); // a yield can outlast the job's memory
            if (condition.isMet(subject, value)) {
                return true;
            }
            left = worthwhile ? left : 0;
        }
        if (sleeps) {
            WakeWord.sleepUnlessMet(word, condition, subject, value, Backoff.futexNapNanos(0), health);
        }
        return sleeps && condition.isMet(subject, value);
    }

    /** Returns {@link #MET}, or else how much has arrived. */
    private int takeTurns(int turns, boolean drives, Condition condition, long subject, long value) {
        int work = 0;
        for (int turn = 0; turn < turns; turn++) {
            int arrived = drives ? progress.driveAll() : 0;
            if (condition.isMet(subject, value)) {
                return MET;
            } else if (arrived == 0) {
                Thread.onSpinWait();
            }
            work += arrived;
        }
        return work;
    }

    private boolean finish(boolean met) {
        health.checkNotFinalized();
        return met;
    }

    private void nap(boolean watched, long waitedNanos, long leftNanos) {
        if (driving && !watched) {
            progress.addNapper();
        }
        Threads.nap(Math.min(watched ? WATCHED_NAP_NANOS : Backoff.napNanos(waitedNanos), leftNanos));
    }
}
