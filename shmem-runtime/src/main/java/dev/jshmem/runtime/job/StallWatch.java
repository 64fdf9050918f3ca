package dev.jshmem.runtime.job;

import dev.jshmem.bootstrap.Activity;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.StandardStreams;
import dev.jshmem.bootstrap.WaitReport;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Threads;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.Spml;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Reports long waits and keeps the time limit in a process that has no oshrun to do so. The PEs find out among
 * themselves that all are waiting, and each then prints its own part.
 */
final class StallWatch extends Thread {
    private static final long TICK_NANOS = 500_000_000;

    /** For the other PEs, whose clocks started at other moments, to print before the job is killed. */
    private static final long LAST_WORDS_NANOS = 1_500_000_000;

    private final Bootstrap bootstrap;
    private final PeActivity activity;
    private final long reportSeconds;
    private final long limitSeconds;
    private final long startNanos = System.nanoTime();
    private volatile boolean stopping;
    private boolean reported;

    StallWatch(Bootstrap bootstrap, PeActivity activity, Parameters parameters) {
        super("jshmem-stall-watch");
        this.bootstrap = bootstrap;
        this.activity = activity;
        reportSeconds = parameters.number(Parameter.WAIT_REPORT_SECONDS);
        limitSeconds = parameters.number(Parameter.JOB_TIMEOUT);
        setDaemon(true);
    }

    void finish() {
        stopping = true;
        LockSupport.unpark(this);
    }

    @Override
    public void run() {
        for (Threads.nap(TICK_NANOS); !stopping; Threads.nap(TICK_NANOS)) {
            if (limitSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos) >= limitSeconds) {
                print(WaitReport.timeoutHeading(limitSeconds));
                Threads.nap(bootstrap.size() == 1 ? 0 : LAST_WORDS_NANOS);
                bootstrap.abortJob(Activity.TIMEOUT_STATUS);
            }
            lookForStall();
        }
    }

    private void lookForStall() {
        boolean waitedLong = reportSeconds > 0 && activity.waitedMillis() / 1000 >= reportSeconds;
        Spml spml = activity.spml();
        if (spml == null) { // in init there is no way yet to hear of the others
            if (waitedLong && !reported) {
                print(WaitReport.initHeading(reportSeconds));
            }
            reported = waitedLong;
        } else if (spml.notices().stalls().update(waitedLong)) {
            print(WaitReport.stallHeading(reportSeconds));
        }
    }

    private void print(String heading) {
        String lines = new WaitReport().add(bootstrap.pe(), activity.describe()).lines(Machine.hostName());
        boolean leads = bootstrap.pe() == 0 || activity.spml() == null;
        StandardStreams.printErrorOrGiveUp(leads ? "JShmem: " + heading + lines : lines.substring(1));
    }
}
