package dev.jshmem.spml.progress;

import dev.jshmem.linux.Threads;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Link;

/**
 * The thread that serves one transport while the program computes, sleeps or blocks. It sleeps when idle. Nothing ends
 * it but {@link #stop()}: after an error, it is needed to tell the peers.
 */
public final class ProgressAgent implements Runnable {
    /** Requests come in runs, and staying awake this long after one saves the next a wake-up. */
    private static final long LINGER_NANOS = 30_000;

    /** Nothing announces that a peer has room again, so an unfinished task is tried this often. */
    private static final long RETRY_NANOS = 1_000_000;

    private static final long SLEEP_NANOS = 1_000_000_000;

    private final Link link;
    private final Progress progress;
    private final Health health;
    private final boolean crowded;
    private final Thread thread;

    /** Made in advance, since the error that it reports may be a full Java heap. */
    private final String servingFailed;

    private volatile boolean stopping;
    private long lingerUntil = System.nanoTime();

    public ProgressAgent(int me, Link link, Progress progress, Health health, boolean crowded) {
        this.link = link;
        this.progress = progress;
        this.health = health;
        this.crowded = crowded;
        servingFailed = "PE " + me + " failed while serving its peers over " + link.name;
        thread = Thread.ofPlatform()
                .name("jshmem-" + link.name + "-progress-" + me)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(this);
    }

    public void start() {
        thread.start();
    }

    /** Returns when the thread has served once more, so that a notice of failure still leaves, and has ended. */
    public void stop() {
        stopping = true;
        link.transport.wake();
        Threads.join(thread);
    }

    @Override
    public void run() {
        for (boolean last = false; !last; ) {
            last = stopping;
            try {
                int work = progress.drive(link);
                if (!last) {
                    idle(work);
                }
            } catch (RuntimeException | Error e) {
                spreadFailure(e);
            }
        }
    }

    private void idle(int work) {
        if (work > 0) {
            // A thread that was woken, or that polls, needs this core more than lingering does.
            boolean alone = !progress.wakeNappers() && !crowded && link.transport.isWorthLingering();
            lingerUntil = System.nanoTime() + (alone ? LINGER_NANOS : 0);
        } else if (System.nanoTime() - lingerUntil < 0) {
            Thread.onSpinWait();
        } else {
            link.transport.sleep(progress.hasTasks(link) ? RETRY_NANOS : SLEEP_NANOS);
        }
    }

    /** The transport may throw the same error again at once, and so keep the tasks from running. */
    private void spreadFailure(Throwable error) {
        try {
            health.failByError(servingFailed, error);
            Threads.nap(RETRY_NANOS);
            progress.runTasks(link);
        } catch (RuntimeException | Error again) {
            // The first error stands. The task is still listed, and runs again in the next turn.
        }
    }
}
