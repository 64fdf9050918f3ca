package dev.jshmem.oshrun.local;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.bootstrap.watch.JobWatch;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.ProfileRescue;
import dev.jshmem.oshrun.base.Shortage;
import dev.jshmem.oshrun.base.SignalCounter;
import dev.jshmem.oshrun.base.SignalRelay;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.pmi.Activities;
import dev.jshmem.oshrun.pmi.HeldPes;
import dev.jshmem.oshrun.verdict.Verdict;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the PEs of a job on this host, from their start until none is left. */
public final class LocalJob {
    private static final long TICK_MILLIS = 250;
    private static final long FIRST_TICK_MILLIS = 100;
    private static final long SIGNAL_EXIT_MILLIS = 5000;

    private final JobSpec spec;
    private final LocalPlan plan;
    private final long hookMillis;
    private final JobWatch watch;
    private final Reporter reporter;
    private final JobOutput output;
    private final @Nullable HeldPes hold;
    private final Guardian guardian;
    private final Descendants descendants;
    private final ProfileRescue profile;
    private final PeGroup job;
    private final @Nullable Controllers controllers;
    private final CountDownLatch finished = new CountDownLatch(1);

    public LocalJob(JobSpec spec, LocalPlan plan, Parameters parameters, SignalCounter questions)
            throws LaunchException, IOException {
        this.spec = spec;
        this.plan = plan;
        hookMillis = ShutdownHooks.allowedMillis(parameters);

        boolean debugged = spec.has(Option.DEBUG);
        if (debugged && parameters.number(Parameter.JOB_TIMEOUT) > 0) {
            Notes.print("with --debug the job has no time limit.");
        }
        watch = debugged
                ? new JobWatch(0, 0)
                : new JobWatch(
                        parameters.number(Parameter.WAIT_REPORT_SECONDS), parameters.number(Parameter.JOB_TIMEOUT));
        output = new JobOutput(spec, plan.size());
        hold = spec.has(Option.HOLD) ? new HeldPes(plan.size(), output) : null;
        guardian = new Guardian();
        descendants = new Descendants(guardian, hookMillis);
        profile = new ProfileRescue(parameters, spec.parts().getFirst().directory());
        job = new PeGroup(plan.size(), guardian, hold, profile.variables());
        controllers = spec.has(Option.CONTROLLER) ? new Controllers(spec, plan.size(), guardian, output) : null;
        reporter = new Reporter(job, output, questions, spec.stdin());
    }

    /** Returns the job's exit status. */
    public int run() throws IOException, InterruptedException {
        try {
            Runtime.getRuntime().addShutdownHook(new SignalHook());
        } catch (IllegalStateException signalled) {
            return 1;
        }
        try (job;
                controllers) {
            startAll();
            return drain(end(supervise()));
        } finally {
            guardian.finish();
            finished.countDown();
        }
    }

    private void startAll() throws IOException {
        descendants.adoptOrphans();
        Redirect others = spec.stdin() == JobSpec.STDIN_ALL ? Redirect.PIPE : Redirect.from(new File("/dev/null"));
        for (int pe = 0; pe < plan.size() && !job.referee.hasDecided(); pe++) {
            job.start(plan.command(pe), pe == spec.stdin() ? Redirect.INHERIT : others, output.ofPe(pe));
        }
        reporter.start();
        SignalRelay.start(new LocalSignals(job, descendants));
    }

    /** Waits for the verdict. Nothing here prints, so that the time limit holds even if nobody reads the output. */
    private Verdict supervise() throws InterruptedException {
        watch.restartClock();
        boolean inputIsDue = spec.stdin() == JobSpec.STDIN_ALL;
        for (long tick = FIRST_TICK_MILLIS; ; tick = TICK_MILLIS) {
            if (controllers != null) {
                controllers.startBeside(job, hold);
                Verdict failure = controllers.failure(0);
                if (failure != null) {
                    job.referee.decide(failure);
                }
            }
            if (hold != null && hold.poll()) {
                watch.restartClock();
            } else if (inputIsDue) {
                inputIsDue = false;
                new InputCopier(job.processes()).start();
            }
            Verdict verdict = job.referee.await(tick);
            if (verdict != null) {
                return verdict;
            }
            descendants.tendOrphans();
            checkWaits();
        }
    }

    private void checkWaits() throws InterruptedException {
        Activities activities = job.server.activities();
        JobWatch.Answer answer = watch.check(activities.waits());
        if (answer == JobWatch.Answer.REPORT) {
            reporter.report(watch.heading());
        } else if (answer == JobWatch.Answer.TIME_IS_UP) {
            job.referee.decide(new Verdict(JobWatch.TIMEOUT_STATUS, watch.heading() + activities.ask()));
        }
    }

    /** Ends what still runs, and returns the verdict on the PEs and their controllers together. */
    private Verdict end(Verdict ofPes) throws InterruptedException {
        descendants.tendOrphans();
        if (job.anyRuns() || ofPes.status() != 0) {
            descendants.terminate(controllers == null ? List.of() : controllers.group.processes());
        }
        Verdict verdict = ofPes;
        if (controllers != null) {
            verdict = controllers.finish(ofPes);
            if (controllers.group.anyRuns()) {
                descendants.terminate(List.of());
            }
        }
        return verdict;
    }

    /** Waits for all output, says why the job ended, and returns its status. */
    private int drain(Verdict verdict) throws InterruptedException {
        FinalMessage message = new FinalMessage(output);
        if (verdict.status() != 0) {
            message.sayIfOutputIsSlow(verdict.message());
        }
        if (controllers != null) {
            controllers.group.drain(verdict.message());
        }
        job.drain(verdict.message());
        // Only now, since a wrapper's tee may still have been writing.
        if (descendants.tendOrphans()) {
            descendants.terminate(List.of());
        }
        Verdict last = verdict.status() == 0 ? job.referee.await() : verdict; // the last output may have failed
        profile.finish(last.message());
        message.say(last.message());
        Shortage shortage = last.status() == 0 || last.message().isEmpty() ? null : job.shortage(last.message());
        if (shortage != null) {
            output.say(shortage.explain());
        }
        return last.status();
    }

    /** On SIGINT, SIGTERM or SIGHUP, holds the JVM's exit until the job has been ended in order. */
    private final class SignalHook extends Thread {
        @Override
        public void run() {
            job.referee.interrupted();
            if (controllers != null) {
                controllers.group.referee.interrupted();
            }
            try {
                finished.await(hookMillis + SIGNAL_EXIT_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                // The guardian ends what is left.
            }
        }
    }
}
