package dev.jshmem.runtime.job;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.StandardStreams;
import dev.jshmem.bootstrap.watch.JobWatch;
import dev.jshmem.bootstrap.watch.PeWait;
import dev.jshmem.bootstrap.watch.WaitReport;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Threads;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.Spml;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a {@link JobWatch} in a process that has no oshrun to do so. The watch sees this PE alone. The tree of PEs finds
 * out when every PE's watch sees a stall, and each PE then prints its own part of the report.
 */
final class StallWatch extends Thread {
    private static final long TICK_NANOS = 500_000_000;

    /** For the other PEs, whose clocks started at other moments, to print before the job is killed. */
    private static final long OTHERS_PRINT_NANOS = 1_500_000_000;

    private final Bootstrap bootstrap;
    private final PeActivity activity;
    private final Lifecycle lifecycle;
    private final JobWatch watch;
    private volatile boolean stopping;

    StallWatch(Bootstrap bootstrap, PeActivity activity, Parameters parameters, Lifecycle lifecycle) {
        super("jshmem-stall-watch");
        this.bootstrap = bootstrap;
        this.activity = activity;
        this.lifecycle = lifecycle;
        watch = new JobWatch(
                parameters.number(Parameter.WAIT_REPORT_SECONDS), parameters.number(Parameter.JOB_TIMEOUT));
        setDaemon(true);
    }

    void finish() {
        stopping = true;
        LockSupport.unpark(this);
    }

    @Override
    public void run() {
        for (Threads.nap(TICK_NANOS); !stopping; Threads.nap(TICK_NANOS)) {
            check();
        }
    }

    private void check() {
        Spml spml = activity.spml();
        PeWait own = PeWait.of(activity);
        // In init there is no tree yet, and no other PE is known to have joined.
        JobWatch.Answer answer = watch.check(spml == null ? List.of(own, PeWait.NOT_JOINED) : List.of(own));
        if (answer == JobWatch.Answer.TIME_IS_UP) {
            print(watch.heading());
            lifecycle.failing(new ShmemException(watch.heading()));
            Threads.nap(bootstrap.size() == 1 ? 0 : OTHERS_PRINT_NANOS);
            bootstrap.abortJob(JobWatch.TIMEOUT_STATUS);
        } else if (spml == null && answer == JobWatch.Answer.REPORT) {
            print(watch.heading());
        } else if (spml != null && spml.notices().stalls().update(watch.isStalled())) {
            print(watch.stallHeading());
        }
    }

    private void print(String heading) {
        String lines = new WaitReport().add(bootstrap.pe(), activity.describe()).lines(Machine.hostName());
        boolean leads = bootstrap.pe() == 0 || activity.spml() == null;
        StandardStreams.printErrorOrGiveUp(leads ? "JShmem: " + heading + lines : lines.substring(1));
    }
}
