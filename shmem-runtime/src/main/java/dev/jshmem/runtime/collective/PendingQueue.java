package dev.jshmem.runtime.collective;

import dev.jshmem.PeFailedException;
import dev.jshmem.linux.Threads;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.progress.BackgroundThread;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Waiter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A team's nonblocking collectives that have not finished. They run in order, with the blocking algorithms, on one
 * thread at a time: the <i>runner</i>. That is a thread that needs the result, or else the team's <i>worker</i>. Each
 * team has its own, since members may start the collectives of two teams in different orders.
 *
 * <p>Waking the worker costs far more than a small collective. So while the program awaits its small ones soon after
 * starting them, the worker is not woken. It looks every millisecond, and takes one that it has seen twice.
 *
 * <p>The monitor is never held while an algorithm runs. As a condition, it takes the number that must have finished.
 */
final class PendingQueue implements Condition {
    static final int CAPACITY = 1 << 16;

    /** From this size on, waking the worker costs little beside the collective. */
    private static final long LARGE_BYTES = 64 << 10;

    /** The time between a start and its await from which waking the worker pays, if it has a core of its own. */
    private static final long LONG_GAP_NANOS = 50_000;

    private static final long LOOK_NANOS = 1_000_000;

    /** A worker that is woken may take the core from the call that woke it, and first lets that return. */
    private static final long GIVE_WAY_NANOS = 10_000;

    /** A worker that has had nothing to do for this long ends. */
    private static final long IDLE_NANOS = 1_000_000_000;

    /** How long a thread sleeps beside another runner, before it enters the wait that reports of stalls show. */
    private static final long SLEEP_MILLIS = 50;

    private final Members members;
    private final Waiter waiter;
    private final Health health;
    private final long longGapNanos;

    private @Nullable PendingCollective oldest;
    private @Nullable PendingCollective newest;

    // Numbers of collectives. They change under the monitor.
    private volatile long started;
    private volatile long finished;

    /** The worker runs those up to this one without delay. */
    private volatile long due;

    private long seenAtLastLook;

    /** What the runner does before the newest counts as finished: at most a close's action, and a finalize's. */
    private final Queue<Runnable> lastActions = new ArrayDeque<>(2);

    private volatile boolean running;
    private int sleepers;
    private @Nullable BackgroundThread worker;

    /** Whether the worker has stopped looking, and must be woken. */
    private boolean dormant;

    /** A heuristic, which any thread may overwrite. */
    private boolean awaitsSoon;

    private boolean stopped;

    PendingQueue(Members members) {
        this.members = members;
        waiter = members.pe.spml.waiter();
        health = members.pe.spml.health();
        longGapNanos = members.pe.spml.roster().machineShare().hasSpareCores() ? LONG_GAP_NANOS : LOOK_NANOS;
    }

    /** The number for the next one. Only the thread inside the gate calls this, and then {@link #add}. */
    long nextNumber(String operation) {
        if (started - finished >= CAPACITY) {
            throw members.pe.mistakes.state(
                    operation, CAPACITY + " collectives are pending on " + members + ". Await the oldest first.");
        }
        return started + 1;
    }

    synchronized void add(PendingCollective pending, NonblockingCall call) {
        startWorker(); // first, since it may fail
        PendingUses.add(call, 1);
        if (newest == null) {
            oldest = pending;
        } else {
            newest.next = pending;
        }
        newest = pending;
        started = pending.number;
        if (!awaitsSoon || call.bytes() >= LARGE_BYTES) {
            makeDue(pending.number);
        } else if (dormant) {
            wakeWorker();
        }
    }

    /** Has the runner do this after the newest, or returns false if all have finished. No new one may be added. */
    synchronized boolean tryAddLastAction(Runnable action) {
        return !isEmpty() && lastActions.add(action);
    }

    boolean isEmpty() {
        return hasFinished(started);
    }

    boolean hasFinished(long number) {
        return finished >= number;
    }

    /** Whether it has finished. If not, the worker runs it without further delay. */
    boolean test(PendingCollective pending) {
        if (hasFinished(pending.number)) {
            return true;
        }
        if (due < pending.number) {
            makeDue(pending.number);
        }
        try {
            waiter.poll();
        } catch (PeFailedException jobFailed) {
            finish(pending); // nothing waits any more, and its own exception may say more
        }
        return hasFinished(pending.number);
    }

    /** Learns how long the program goes on before it needs a result. */
    void noteNeeded(PendingCollective pending) {
        awaitsSoon = System.nanoTime() - pending.startNanos < longGapNanos;
    }

    /** Returns when all have finished. The caller keeps new ones out. */
    void finishAll() {
        if (!isEmpty()) {
            PendingCollective last = newest();
            if (last != null) {
                noteNeeded(last);
                finish(last);
            }
            health.check();
        }
    }

    /** Returns when it has finished, well or badly. */
    void finish(PendingCollective pending) {
        waiter.checkStackRoom();
        while (!hasFinished(pending.number)) {
            PendingCollective next = take(pending.number);
            if (next != null) {
                run(next);
            } else {
                awaitRunner(pending.number);
            }
        }
    }

    /** Ends the worker. One that is in a collective finds the job failed or finalized, and is not waited for. */
    void stop() {
        Thread idle;
        synchronized (this) {
            stopped = true;
            wakeWorker();
            idle = running ? null : worker;
        }
        if (idle != null) {
            Threads.join(idle);
        }
    }

    @Override
    public boolean isMet(long number, long unused) {
        return hasFinished(number) || !running;
    }

    @Override
    public String describeWait(long number, long unused) {
        PendingCollective first;
        synchronized (this) {
            first = oldest;
        }
        return "the other members in " + (first == null ? "a collective on " + members : first);
    }

    private synchronized @Nullable PendingCollective newest() {
        return newest;
    }

    private synchronized void makeDue(long number) {
        due = Math.max(due, number);
        wakeWorker();
    }

    private void wakeWorker() {
        dormant = false;
        LockSupport.unpark(worker);
    }

    /** Makes the caller the runner of the oldest, unless there is a runner or that is later than {@code last}. */
    private synchronized @Nullable PendingCollective take(long last) {
        if (running || hasFinished(last)) {
            return null;
        }
        running = true;
        return oldest;
    }

    private void run(PendingCollective pending) {
        try {
            pending.run();
        } finally {
            for (Runnable action = tryRetire(pending); action != null; action = tryRetire(pending)) {
                runLastAction(action);
            }
        }
    }

    private void runLastAction(Runnable action) {
        try {
            health.check();
            action.run();
        } catch (RuntimeException | Error e) {
            health.failByError("PE " + members.pe.number + " could not leave " + members, e);
        }
    }

    /** Counts it as finished, or returns the action that must come first. */
    private synchronized @Nullable Runnable tryRetire(PendingCollective pending) {
        if (pending.next == null && !lastActions.isEmpty()) {
            return lastActions.remove();
        }
        oldest = pending.next;
        newest = oldest == null ? null : newest;
        pending.next = null;
        finished = pending.number;
        running = false;
        if (sleepers > 0) {
            notifyAll();
        }
        if (oldest != null && dormant) {
            wakeWorker();
        }
        return null;
    }

    /** The caller sleeps, since the runner may need its core. */
    private void awaitRunner(long number) {
        try {
            if (!sleepWhileRunning(number)) {
                waiter.await(this, number, 0);
            }
        } catch (PeFailedException jobFailed) {
            // The runner finds out too, and its exception may say more.
        }
    }

    /** Returns false if nothing has changed. */
    @SuppressWarnings("WaitNotInLoop") // finish() is the loop
    private synchronized boolean sleepWhileRunning(long number) {
        if (!isMet(number, 0)) {
            boolean interrupted = Thread.interrupted();
            long before = finished;
            if (worker != null) {
                worker.serveCaller();
                LockSupport.unpark(worker); // from a nap in which it gave way
            }
            sleepers++;
            try {
                wait(SLEEP_MILLIS);
            } catch (InterruptedException e) {
                interrupted = true;
            } finally {
                sleepers--;
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
            return finished != before;
        }
        return true;
    }

    private void startWorker() {
        if (worker != null) {
            worker.serveCaller();
        } else if (!stopped) {
            BackgroundThread thread = new BackgroundThread("jshmem-collectives-" + members.pe.number, this::work);
            thread.start();
            worker = thread;
        }
    }

    private void work() {
        long busyAtNanos = System.nanoTime();
        for (; ; ) {
            PendingCollective next;
            long napNanos;
            synchronized (this) {
                long now = System.nanoTime();
                boolean news = started != seenAtLastLook;
                busyAtNanos = news || oldest != null ? now : busyAtNanos;
                if (stopped || now - busyAtNanos >= IDLE_NANOS) {
                    worker = null;
                    return;
                }
                next = take(due);
                if (next == null) {
                    due = Math.max(due, seenAtLastLook);
                    seenAtLastLook = started;
                    next = take(due);
                }
                dormant = next == null && !news;
                napNanos = dormant ? IDLE_NANOS : LOOK_NANOS;
            }
            if (next != null) {
                run(next);
            } else {
                Threads.nap(napNanos);
                if (BackgroundThread.shouldGiveWay() && !hasFinished(due)) {
                    Threads.nap(GIVE_WAY_NANOS);
                }
            }
        }
    }
}
