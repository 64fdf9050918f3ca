package dev.jshmem.spml.progress;

import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.atomic.MpmcAtomicArrayQueue;

/** Drives the transports and their tasks, for progress threads and waiting threads alike. */
public final class Progress {
    private static final int MAX_NAPPERS = 256;

    private final Links links;
    private final Health health;
    private final TaskList[] tasks;
    private final MpmcAtomicArrayQueue<Thread> nappers = new MpmcAtomicArrayQueue<>(MAX_NAPPERS);

    /** Made in advance, since the error that it reports may be a full Java heap. */
    private final String servingFailed;

    // When messages last came. A heuristic, which any thread may overwrite.
    private boolean trafficNoted;
    private long trafficNanos = System.nanoTime() - Backoff.TRAFFIC_PAUSE_NANOS;

    public Progress(int me, Links links, Health health) {
        this.links = links;
        this.health = health;
        servingFailed = "PE " + me + " failed while serving its peers";
        tasks = new TaskList[links.allowedCount()];
        for (int index = 0; index < tasks.length; index++) {
            tasks[index] = new TaskList();
        }
    }

    /** Has the task run, by any thread that drives this link, until it says that it has finished. */
    public void schedule(Task task, Link link) {
        if (tasks[link.index].add(task)) {
            link.transport.wake();
        }
    }

    boolean hasTasks(Link link) {
        return tasks[link.index].hasUnfinished();
    }

    /** Delivers what has arrived over one link, and runs its tasks. Returns how much had arrived. */
    int drive(Link link) {
        int work = link.transport.progress();
        runTasks(link);
        return work;
    }

    void runTasks(Link link) {
        tasks[link.index].runAll();
    }

    /** For a waiting thread. An error may have lost a peer's message, so it fails the job. */
    int driveAll() {
        int work = 0;
        try {
            for (Link link : links.all()) {
                work += drive(link);
            }
        } catch (RuntimeException | Error e) {
            health.checkNotFinalized();
            health.failByError(servingFailed, e);
            throw e;
        }
        if (work > 0) {
            wakeNappers();
        }
        return work;
    }

    void pushAll() {
        for (Link link : links.all()) {
            link.transport.push();
        }
    }

    void beginPolling() {
        for (Link link : links.all()) {
            link.transport.beginPolling();
            link.transport.push();
        }
    }

    void endPolling() {
        for (Link link : links.all()) {
            link.transport.endPolling();
        }
    }

    /** Has the caller's next nap end when something arrives. If too many nap, it merely runs its length. */
    void addNapper() {
        nappers.relaxedOffer(Thread.currentThread());
    }

    /** Ends the naps of threads for which something may have arrived. Returns whether there were any. */
    boolean wakeNappers() {
        trafficNoted = true;
        boolean any = false;
        for (Thread napper; (napper = nappers.relaxedPoll()) != null; any = true) {
            LockSupport.unpark(napper);
        }
        return any;
    }

    long nanosSinceTraffic(long nowNanos) {
        if (trafficNoted) {
            trafficNoted = false;
            trafficNanos = nowNanos;
        }
        return nowNanos - trafficNanos;
    }
}
