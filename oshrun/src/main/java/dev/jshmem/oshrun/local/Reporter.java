package dev.jshmem.oshrun.local;

import dev.jshmem.oshrun.base.SignalCounter;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.pmi.Activities;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Prints what falls due while a job runs. It has its own thread, since a slow reader may block it. */
final class Reporter extends Thread {
    private static final long TICK_MILLIS = 250;

    private final PeGroup job;
    private final JobOutput output;
    private final SignalCounter questions;

    private final int promptingPe;
    private final AtomicReference<@Nullable String> dueHeading = new AtomicReference<>();

    Reporter(PeGroup job, JobOutput output, SignalCounter questions, int readingPe) {
        super("oshrun-reports");
        this.job = job;
        this.output = output;
        this.questions = questions;

        promptingPe = JobOutput.isTerminal(0) && JobOutput.isTerminal(1) ? readingPe : JobSpec.STDIN_NONE;
        setDaemon(true);
    }

    /** Has this thread print the heading, and under it what each PE is doing. It does not block. */
    void report(String heading) {
        dueHeading.set(heading);
    }

    @Override
    public void run() {
        Activities activities = job.server.activities();
        try {
            while (!job.referee.hasDecided()) {
                if (questions.take(TICK_MILLIS)) {
                    output.say("what the PEs are doing:" + activities.ask());
                }
                String heading = dueHeading.getAndSet(null);
                if (heading != null) {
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
