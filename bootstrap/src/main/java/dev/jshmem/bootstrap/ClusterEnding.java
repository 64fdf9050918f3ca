package dev.jshmem.bootstrap;

import static dev.jshmem.bootstrap.ProcessBootstrap.pause;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.LauncherLink;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job under a cluster's launcher, which kills all PEs at an abort or at the first one's exit. So the PEs tell
 * each other first, run their shutdown hooks, and meet through the launcher. Every wait has a limit.
 */
final class ClusterEnding {
    /** For the news to reach every PE, and each JVM to start its hooks. It passes in full only if a PE is stuck. */
    private static final long NEWS_MILLIS = 2000;

    private static final long KILL_LIMIT_MILLIS = 5000;
    private static final long POLL_MILLIS = 2;

    private final LauncherLink link;
    private final Bootstrap bootstrap;
    private final AtomicBoolean begun = new AtomicBoolean();

    /** Threads that are inside this class for good. If they are hooks, nobody must wait for them. */
    private final Set<Thread> held = ConcurrentHashMap.newKeySet();

    private volatile long hookMillis = ShutdownHooks.DEFAULT_MILLIS;
    private volatile JobEnd.@Nullable Messenger messenger;
    private volatile @Nullable Thread shutdown;

    /** Set when an ending by a signal has given the hooks their time. Any other ending halts the JVM. */
    private volatile boolean mayExit;

    /** Set when the program ends the job after the ending has begun, as a hook that calls globalExit does. */
    private volatile boolean abortFollows;

    ClusterEnding(LauncherLink link, Bootstrap bootstrap) {
        this.link = link;
        this.bootstrap = bootstrap;
    }

    void allowHooks(long millis) {
        hookMillis = millis;
    }

    void setMessenger(JobEnd.@Nullable Messenger messenger) {
        this.messenger = messenger;
    }

    /** Names the thread that starts the JVM's hooks and waits for them. */
    void shutdownRunsOn(Thread thread) {
        shutdown = thread;
    }

    boolean hasBegun() {
        return begun.get();
    }

    /** Ends the job with this status, unless another abort came first. It does not return. */
    void abort(int status) {
        if (begun.compareAndSet(false, true)) {
            try {
                runHooksEverywhere(new JobEnd(status, false), true);
            } finally { // also if the heap is full, or no thread can be made
                abortAndHalt(status);
            }
        }
        abortFollows = true;
        held.add(Thread.currentThread());
        while (!mayExit) {
            pause(POLL_MILLIS);
        }
        abortAndHalt(status);
    }

    /** For a hook of a JVM that has got a signal: returns when its exit would cut short no other PE's hooks. */
    void exitTogether(int status) {
        if (begun.compareAndSet(false, true)) {
            runHooksEverywhere(new JobEnd(status, true), true);
            mayExit = true;
        }
        awaitEnd();
    }

    /** For a hook: keeps the JVM alive while another thread ends the job. */
    void awaitEnd() {
        held.add(Thread.currentThread());
        while (!mayExit || abortFollows) {
            pause(POLL_MILLIS);
        }
    }

    /** Takes a peer's news, and returns at once. */
    void follow(JobEnd news) {
        if (begun.compareAndSet(false, true)) {
            start("jshmem-ending", () -> {
                try {
                    boolean finished = runHooksEverywhere(news, false);
                    if (news.bySignal() && !finished && ShutdownHooks.signalStatus() == 0) {
                        Runtime.getRuntime().halt(news.status()); // no launcher may be about to kill this PE
                    }
                    mayExit = news.bySignal();
                } finally {
                    if (!mayExit) {
                        pause(KILL_LIMIT_MILLIS); // the PE that began it aborts, unless it has died
                        abortAndHalt(news.status());
                    }
                }
            });
        }
    }

    /** Returns whether this PE's hooks have finished. */
    @SuppressWarnings("SystemExitOutsideMain") // the job is over
    private boolean runHooksEverywhere(JobEnd news, boolean tell) {
        held.add(Thread.currentThread());
        JobEnd.Messenger peers = messenger;
        if (tell && peers != null) {
            peers.spread(news);
        }
        if (shutdown == null) {
            start("jshmem-shutdown", () -> System.exit(news.status()));
        }
        for (long limit = now() + NEWS_MILLIS; shutdown == null && now() < limit; ) {
            pause(POLL_MILLIS);
        }
        long deadline = now() + hookMillis;
        while (!haveHooksFinished() && now() < deadline) {
            pause(POLL_MILLIS);
        }
        StandardStreams.flushOrGiveUp();
        StandardStreams.awaitLauncher();
        if (peers != null || !tell) {
            Thread meeting = start("jshmem-ending-barrier", () -> meet(news));
            while (meeting.isAlive() && now() < deadline + NEWS_MILLIS) {
                pause(POLL_MILLIS);
            }
        }
        return haveHooksFinished();
    }

    private boolean haveHooksFinished() {
        Thread runner = shutdown;
        return runner != null
                && runner.getState() == Thread.State.WAITING
                && held.containsAll(ShutdownHooks.stillRunning(runner));
    }

    private void meet(JobEnd news) {
        try {
            boolean ready = haveHooksFinished() && !abortFollows;
            boolean allFinished =
                    bootstrap.shareProblem(ready ? "" : "not ready to exit").isEmpty();
            // Without this, Hydra kills the others at the first exit, and may report that. A stuck hook needs the kill.
            if (allFinished && news.bySignal()) {
                link.finish();
            }
        } catch (ShmemException | IOException e) {
            // The launcher is gone, or is ending the job.
        }
    }

    private void abortAndHalt(int status) {
        try {
            link.abort(status);
            // An exit that the launcher saw before the abort would count as a crash, with another status. But
            // mpirun may crash or hang if it has to kill this PE while others wait for it in a fence.
            if (!link.confirmsAbort()) {
                pause(KILL_LIMIT_MILLIS);
            }
        } catch (IOException e) {
            // With the launcher gone the job is ending anyway.
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private static Thread start(String name, Runnable work) {
        return Thread.ofPlatform().name(name).daemon().start(work);
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
