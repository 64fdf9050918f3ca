package dev.jshmem.runtime.job;

import dev.jshmem.PeFailedException;
import dev.jshmem.Program;
import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.Bootstraps;
import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.bootstrap.watch.Activity;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.peers.Preferences;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The nesting of init and close in one PE: a process, or a thread of an embedded job. */
final class Lifecycle {
    private final @Nullable Bootstrap embedded;
    private final Map<String, String> overrides;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Pe current;

    /** Unlike {@link #current}, it stays when the PE is abandoned. */
    private volatile @Nullable Pe unfinalized;

    private @Nullable Bootstrap bootstrap;
    private final PeActivity activity = new PeActivity();
    private @Nullable StallWatch stallWatch;
    private int depth;

    /** Frees what failed PEs have left. Embedded peers use the same mapping, so it has to stay until they have stopped. */
    private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();

    Lifecycle(@Nullable Bootstrap embedded, Map<String, String> overrides) {
        this.embedded = embedded;
        this.overrides = overrides;
    }

    boolean isInitialized() {
        return current != null;
    }

    Activity activity() {
        return activity;
    }

    boolean wasInitializedBy(Thread thread) {
        return thread.equals(activity.initializer());
    }

    Pe init() {
        lock.lock();
        try {
            Pe pe = current;
            if (pe == null) {
                try {
                    pe = join();
                    current = pe;
                    unfinalized = pe;
                } finally {
                    runOn(pe);
                }
            }
            depth++;
            return pe;
        } finally {
            lock.unlock();
        }
    }

    private Pe join() {
        activity.enterInit(embedded != null);
        Bootstrap joined = embedded != null ? embedded : Bootstraps.join();
        bootstrap = joined;
        if (embedded == null && Bootstraps.hasLauncher()) {
            UncaughtFailures.reportTo(joined, this);
        }
        Parameters parameters = parameters(joined);
        if (embedded == null && !joined.reportThroughLauncher(activity)) {
            joined.allowHooks(ShutdownHooks.allowedMillis(parameters));
            stallWatch = new StallWatch(joined, activity, parameters, this);
            stallWatch.start();
        }
        return Pe.init(this, joined, Spml.open(joined, parameters), parameters, embedded != null);
    }

    private void runOn(@Nullable Pe pe) {
        activity.runOn(pe == null ? null : pe.spml);
        StallWatch watch = stallWatch;
        if (pe == null && watch != null) {
            watch.finish();
            stallWatch = null;
        }
    }

    void run(Program program) {
        boolean outermost = !isInitialized();
        try {
            Pe pe = init();
            program.run(pe);
            pe.close();
            for (Pe open; outermost && (open = current) != null; ) { // inits that the program left open
                open.close();
            }
        } catch (Throwable failure) {
            Bootstrap joined = bootstrap;
            if (joined == null) {
                throw failure instanceof RuntimeException unchecked
                        ? unchecked
                        : new ShmemException(failure.toString(), failure);
            }
            try {
                if (embedded == null) { // an embedded job tells all its PEs, with the first cause
                    failing(failure);
                }
                joined.failJob(failure);
            } finally {
                abandon();
            }
        }
    }

    /** Tells the tools, if any run, that the job ends without a finalize. Any thread may call it. */
    void failing(Throwable cause) {
        Pe pe = unfinalized;
        try {
            if (pe != null) {
                pe.failing(cause);
            }
        } catch (RuntimeException | Error ofTool) {
            // The job must end all the same, and with its own cause.
        }
    }

    void close(Pe pe) {
        lock.lock();
        try {
            if (pe.equals(current)) {
                closeWatched(pe);
            }
        } finally {
            lock.unlock();
        }
    }

    private void closeWatched(Pe pe) {
        Closing closing = new Closing(pe);
        activity.closing(pe.spml, closing);
        try {
            closeOnce(pe);
        } catch (PeFailedException consequence) {
            // From a finally block, this would take the place of the exception that is the cause.
            if (consequence.pe() != pe.number || !closing.holdsUpFatalException()) {
                throw consequence;
            }
        } finally {
            activity.closing(pe.spml, null);
        }
    }

    private void closeOnce(Pe pe) {
        if (--depth > 0) {
            pe.barrierAll();
            return;
        }
        RuntimeException verdict;
        try {
            verdict = pe.finish();
            unfinalized = null;
            current = null;
        } finally {
            abandon();
        }
        pe.spml.throwDeferredFailure();
        if (verdict != null) {
            throw verdict;
        }
    }

    /** Frees what a failed embedded PE has left. */
    void dispose() {
        abandon();
        unfinalized = null;
        for (Runnable release; (release = releases.poll()) != null; ) {
            release.run();
        }
    }

    /** Runs {@code release} now, or in an embedded job once all PEs have stopped. */
    void releaseAfterFailedInit(Runnable release) {
        if (embedded == null) {
            release.run();
        } else {
            releases.add(release);
        }
    }

    /** Ends a PE that could not finalize, if there is one. With peers, it goes on passing the news to them. */
    private void abandon() {
        Pe pe = current;
        current = null;
        runOn(null);
        depth = 0;
        if (pe != null && pe.nPes() == 1 && embedded == null) {
            unfinalized = null;
            pe.release();
        } else if (pe != null) {
            releases.add(pe::release);
        }
    }

    private Parameters parameters(Bootstrap joined) {
        try {
            return Preferences.tried(Parameters.resolve(overrides));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("PE " + joined.pe() + ": init: " + e.getMessage(), e);
        }
    }
}
