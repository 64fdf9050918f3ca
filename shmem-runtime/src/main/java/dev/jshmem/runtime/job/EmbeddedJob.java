package dev.jshmem.runtime.job;

import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.EmbeddedGroup;
import dev.jshmem.bootstrap.StandardStreams;
import dev.jshmem.bootstrap.watch.JobWatch;
import dev.jshmem.bootstrap.watch.PeWait;
import dev.jshmem.bootstrap.watch.WaitReport;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Threads;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A job whose PEs are threads of this JVM. */
final class EmbeddedJob {
    private static final int MAX_PES = 4096;

    /** How long a failed job waits for PEs that compute. */
    private static final long GRACE_NANOS = 2_000_000_000L;

    private static final long CHECK_NANOS = 50_000_000;

    private final Program program;
    private final EmbeddedGroup group;
    private final Lifecycle[] lifecycles;
    private final Membership[] memberships;
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicInteger running;
    private final Thread caller = Thread.currentThread();
    private final JobWatch watch;
    private volatile boolean over;

    EmbeddedJob(int pes, Map<String, String> parameters, Program program) {
        if (pes < 1 || pes > MAX_PES) {
            throw new IllegalArgumentException("Shmem.run: an embedded job has 1 to " + MAX_PES + " PEs, not " + pes);
        }
        Map<String, String> overrides = Map.copyOf(parameters);
        Parameters resolved = Parameters.resolve(overrides); // a bad one is the caller's mistake, not the job's failure
        watch = new JobWatch(resolved.number(Parameter.WAIT_REPORT_SECONDS), resolved.number(Parameter.JOB_TIMEOUT));
        this.program = program;
        group = new EmbeddedGroup(pes);
        lifecycles = new Lifecycle[pes];
        memberships = new Membership[pes];
        for (int pe = 0; pe < pes; pe++) {
            lifecycles[pe] = new Lifecycle(group.member(pe), overrides);
            memberships[pe] = new Membership(lifecycles[pe]);
        }
        running = new AtomicInteger(pes);
    }

    void run() {
        for (int pe = 0; pe < lifecycles.length; pe++) {
            start(pe);
        }
        while (!over && !group.hasEnded()) {
            if (caller.isInterrupted()) {
                cancel();
            } else {
                checkWaits();
                Threads.nap(CHECK_NANOS);
            }
        }
        tellToolsOfFailure();
        for (long deadline = System.nanoTime() + GRACE_NANOS; !over && System.nanoTime() - deadline < 0; ) {
            Threads.nap(CHECK_NANOS);
        }
        Optional<JobFailedException> failure = group.failure();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Before the PEs are disposed of, and before the caller goes on while some of them still compute. */
    private void tellToolsOfFailure() {
        if (group.hasEnded()) {
            Optional<JobFailedException> failure = group.failure();
            tellTools(failure.isPresent() ? failure.get() : new ShmemException("A PE called globalExit(0)."));
        }
    }

    /** The tools hear of it first, while the PEs are still where they hung. */
    private void endFromOutside(Throwable cause) {
        tellTools(new JobFailedException(0, cause));
        group.end(0, cause);
    }

    private void tellTools(Throwable cause) {
        for (Lifecycle lifecycle : lifecycles) {
            lifecycle.failing(cause);
        }
    }

    /** Passes the interrupt on too, for PEs that sleep or block outside the library. */
    private void cancel() {
        endFromOutside(new InterruptedException("the caller of Shmem.run was interrupted." + whoWaits()));
        threads.forEach(Thread::interrupt);
    }

    private void checkWaits() {
        List<PeWait> waits =
                Arrays.stream(lifecycles).map(pe -> PeWait.of(pe.activity())).toList();
        switch (watch.check(waits)) {
            case GO_ON -> {}
            case REPORT -> StandardStreams.printErrorOrGiveUp("JShmem: " + watch.heading() + whoWaits());
            case TIME_IS_UP -> endFromOutside(new ShmemException(watch.heading() + whoWaits()));
        }
    }

    private String whoWaits() {
        WaitReport report = new WaitReport();
        for (int pe = 0; pe < lifecycles.length; pe++) {
            report.add(pe, lifecycles[pe].activity().describe());
        }
        return report.lines(Machine.hostName());
    }

    private void start(int pe) {
        try {
            // The group holds the threads that the PE starts, so that reports can tell whether any of them works.
            String name = "PE " + pe;
            threads.add(Thread.ofPlatform()
                    .group(new ThreadGroup(name))
                    .name(name)
                    .daemon()
                    .start(() -> runPe(pe)));
        } catch (OutOfMemoryError noThread) {
            group.end(pe, noThread);
            ended(pe);
        }
    }

    private void runPe(int pe) {
        memberships[pe].addThisThread();
        try {
            lifecycles[pe].run(program);
        } catch (RuntimeException unwinding) {
            group.end(pe, unwinding);
        } finally {
            ended(pe);
        }
    }

    private void ended(int pe) {
        group.returned(pe);
        if (running.decrementAndGet() == 0) {
            try {
                tellToolsOfFailure();
                for (Lifecycle lifecycle : lifecycles) {
                    lifecycle.dispose();
                }
            } finally {
                for (Membership membership : memberships) {
                    membership.end();
                }
                over = true;
                LockSupport.unpark(caller);
            }
        }
    }
}
