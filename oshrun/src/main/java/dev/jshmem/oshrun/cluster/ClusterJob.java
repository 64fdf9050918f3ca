package dev.jshmem.oshrun.cluster;

import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.ProfileRescue;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.base.SignalRelay;
import dev.jshmem.oshrun.base.SiteEnvironment;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ParameterCheck;
import dev.jshmem.oshrun.options.ProgramSpec;
import dev.jshmem.oshrun.placement.Placement;
import dev.jshmem.oshrun.program.Application;
import dev.jshmem.oshrun.program.SharedJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a job through a cluster's launcher, which gets oshrun's streams and gives the exit status. */
public final class ClusterJob implements SignalRelay.Job {
    private final Handover handover;
    private final Parameters parameters;
    private final Process launcher;
    private final LauncherWatcher watcher;

    private ClusterJob(Handover handover, Parameters parameters, Process launcher, LauncherWatcher watcher) {
        this.handover = handover;
        this.parameters = parameters;
        this.launcher = launcher;
        this.watcher = watcher;
    }

    public static int run(JobSpec spec, Placement placement, Path home, ParameterCheck check)
            throws LaunchException, IOException, InterruptedException {
        Parameters parameters = check.parameters();
        ProfileRescue profile =
                new ProfileRescue(parameters, spec.parts().getFirst().directory());
        Map<String, String> own = spec.has(Option.DRY_RUN) ? Map.of() : profile.variables();
        Map<String, String> inherited = SiteEnvironment.inherited();
        inherited.putAll(own); // so that the launcher is told to pass them on
        Handover handover = Handover.choose(spec, placement, inherited);
        handover.added.putAll(own);
        check.notes(handover instanceof OpenMpiHandover).forEach(Notes::print);
        List<Process> removers = new ArrayList<>();
        try {
            List<List<String>> programs = new ArrayList<>();
            for (ProgramSpec part : spec.parts()) {
                SharedJar jar = SharedJar.choose(spec.has(Option.DRY_RUN));
                if (part.words().getFirst().endsWith(".java")) {
                    removers.add(jar.startRemover());
                }
                programs.add(Application.of(part).command(home, jar, spec.environmentOf(part)));
            }
            LauncherCommand command = handover.command(programs, home, parameters);
            if (spec.has(Option.DRY_RUN)) {
                System.out.println(command.describe());
                return 0;
            } else if (spec.has(Option.VERBOSE)) {
                System.err.println("oshrun: running: " + command.describe());
            } else if (spec.has(Option.DIAGNOSE)) {
                System.out.println("The job's launcher: " + handover.launcher.program());
            }
            return supervise(handover, command, parameters, profile);
        } finally {
            for (Process remover : removers) {
                remover.getOutputStream().close();
                remover.waitFor();
            }
        }
    }

    @Override
    public void pass(Signal signal) {
        if (signal == Signal.USR1) {
            Notes.print("under another launcher, oshrun cannot ask the PEs what they are doing. They say so"
                    + " themselves after wait_report_seconds, and at --timeout.");
            // bin/oshjava ignores it, but it would kill a wrapper.
            if (handover.spec.parts().stream()
                    .allMatch(part -> Application.of(part).isJava())) {
                handover.pass(signal, launcher);
            }
        } else if (handover.passes(signal)) {
            handover.pass(signal, launcher);
        } else if (signal != Signal.CONT) {
            Notes.print(handover.launcher.program() + " cannot pass " + signal + " on, so the PEs do not get it."
                    + " Open MPI's launcher and srun can" + (signal == Signal.USR2 ? ", and all pass SIGUSR1." : "."));
        }
    }

    private static int supervise(
            Handover handover, LauncherCommand command, Parameters parameters, ProfileRescue profile)
            throws IOException, InterruptedException {
        // The hook comes first and waits for the start, so that no signal can leave a launcher behind.
        CompletableFuture<Optional<ClusterJob>> started = new CompletableFuture<>();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                started.join().ifPresent(ClusterJob::terminate);
                profile.finish("");
            }));
        } catch (IllegalStateException signalled) {
            return 1;
        }
        try (LauncherWatcher watcher = new LauncherWatcher()) {
            ClusterJob job = new ClusterJob(handover, parameters, command.start(), watcher);
            watcher.watch(job.launcher);
            started.complete(Optional.of(job));
            SignalRelay.start(job);
            int status = job.launcher.waitFor();
            watcher.release();
            profile.finish("");
            return status;
        } finally {
            started.complete(Optional.empty());
        }
    }

    /** Only the launcher can end the PEs on other hosts, so it is asked to, and never killed. */
    private void terminate() {
        try {
            if (launcher.isAlive()) {
                long patience = handover.beginToEnd(launcher, watcher.wasSignalled(), parameters);
                launcher.waitFor(patience, TimeUnit.MILLISECONDS);
                launcher.destroy();
                launcher.waitFor(Handover.longestEndMillis(parameters), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            // The watcher tells the launcher.
        }
    }
}
