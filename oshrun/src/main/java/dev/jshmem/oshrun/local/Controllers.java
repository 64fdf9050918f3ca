package dev.jshmem.oshrun.local;

import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.pmi.HeldPes;
import dev.jshmem.oshrun.verdict.Verdict;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The processes of {@code --controller}, one beside each PE. They are a job of their own, with another secret. */
final class Controllers implements AutoCloseable {
    /** After a failure, the job must end promptly. */
    private static final long AFTER_FAILURE_MILLIS = 200;

    private final JobSpec spec;
    private final JobOutput output;
    final PeGroup group;
    private boolean started;

    Controllers(JobSpec spec, int size, Guardian guardian, JobOutput output) throws IOException {
        this.spec = spec;
        this.output = output;
        group = new PeGroup(size, guardian, null, Map.of());
    }

    /** Starts them, unless that has been done. With a hold, that waits until the JVMs' own ids are known. */
    void startBeside(PeGroup job, @Nullable HeldPes hold) {
        if (started || (hold != null && !hold.isSettled())) {
            return;
        }
        started = true;
        for (int pe = 0; pe < job.processes().size() && !group.referee.hasDecided(); pe++) {
            long held = hold == null ? 0 : hold.processId(pe);
            long target = held != 0 ? held : job.processes().get(pe).process().pid();
            Map<String, String> environment = Map.of(
                    "JSHMEM_TARGET_PID", Long.toString(target),
                    "JSHMEM_OSHRUN_PID", Long.toString(ProcessHandle.current().pid()));
            group.start(
                    new PeCommand(List.of("/bin/sh", "-c", spec.controller()), environment, null),
                    Redirect.from(new File("/dev/null")),
                    output.ofController(pe));
        }
    }

    /** Returns how they failed, if they do so within this time. */
    @Nullable
    Verdict failure(long millis) throws InterruptedException {
        Verdict own = started ? group.referee.await(millis) : null;
        return own == null || own.status() == 0
                ? null
                : new Verdict(own.status(), own.message().isEmpty() ? "" : "among the controllers, " + own.message());
    }

    /** Gives them time to finish once the PEs have ended, and returns the verdict on both jobs. */
    Verdict finish(Verdict ofJob) throws InterruptedException {
        Verdict failure = failure(
                ofJob.status() == 0 ? TimeUnit.SECONDS.toMillis(spec.controllerWaitSeconds()) : AFTER_FAILURE_MILLIS);
        if (ofJob.status() != 0) {
            return ofJob;
        }
        group.referee.decide(Verdict.SUCCESS); // a failure that is already certain stands
        failure = failure == null ? failure(0) : failure;
        return failure == null ? ofJob : failure;
    }

    @Override
    public void close() throws IOException {
        group.close();
    }
}
