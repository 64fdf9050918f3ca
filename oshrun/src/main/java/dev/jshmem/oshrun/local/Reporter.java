package dev.jshmem.oshrun.local;

import dev.jshmem.bootstrap.WaitReport;
import dev.jshmem.oshrun.base.SignalCounter;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.pmi.Activities;
import java.io.IOException;

/** Prints what falls due while a job runs. It has its own thread, since a slow reader may block it. */
final class Reporter extends Thread {
    private static final long TICK_MILLIS = 250;

    /** A job that was suspended as a whole looks stalled until every PE has been heard again. */
    private static final int TICKS_TO_BE_SURE = 4;

    private final PeGroup job;
    private final JobOutput output;
    private final SignalCounter questions;
    private final long stallSeconds;
    private final int promptingPe;

    /** @param stallSeconds 0 for no reports of long waits */
    Reporter(PeGroup job, JobOutput output, SignalCounter questions, long stallSeconds, int readingPe) {
        super("oshrun-reports");
        this.job = job;
        this.output = output;
        this.questions = questions;
        this.stallSeconds = stallSeconds;
        promptingPe = JobOutput.isTerminal(0) && JobOutput.isTerminal(1) ? readingPe : JobSpec.STDIN_NONE;
        setDaemon(true);
    }

    @Override
    public void run() {
        Activities activities = job.server.activities();
        try {
            for (long stalledTicks = 0; !job.referee.hasDecided(); ) {
                if (questions.take(TICK_MILLIS)) {
                    output.say("what the PEs are doing:" + activities.ask());
                }
                stalledTicks = stallSeconds > 0 && activities.isStalled(stallSeconds) ? stalledTicks + 1 : 0;
                if (stalledTicks == TICKS_TO_BE_SURE) {
                    String heading = activities.haveAllJoined()
                            ? WaitReport.stallHeading(stallSeconds)
                            : WaitReport.initHeading(stallSeconds);
                    output.say(heading + activities.ask());
                }
                for (int pe = 0; pe < job.processes().size(); pe++) {
                    job.processes().get(pe).flush(pe == promptingPe);
                }
            }
        } catch (IOException e) {
            job.referee.outputFailed(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }
}
