package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.base.SignalRelay;
import dev.jshmem.oshrun.base.SiteEnvironment;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ProgramSpec;
import dev.jshmem.oshrun.placement.Placement;
import dev.jshmem.oshrun.program.Application;
import dev.jshmem.oshrun.program.SharedJar;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a job through a cluster's launcher, which gets oshrun's streams and gives the exit status. */
public final class ClusterJob implements SignalRelay.Job {
    private static final long SIGNAL_EXIT_MILLIS = 10_000;

    /** Reads a line if the launcher has ended, and the end of its input if oshrun was killed first. */
    private static final String WATCHER =
            "trap '' HUP INT TERM USR1 USR2; read -r _ || { kill -TERM \"$1\"; kill -CONT \"$1\"; }";

    private final Handover handover;
    private final Process launcher;
    private final Parameters parameters;

    private ClusterJob(Handover handover, Process launcher, Parameters parameters) {
        this.handover = handover;
        this.launcher = launcher;
        this.parameters = parameters;
    }

    public static int run(JobSpec spec, Placement placement, Path home, Parameters parameters)
            throws LaunchException, IOException, InterruptedException {
        Handover handover = Handover.choose(spec, placement, SiteEnvironment.inherited());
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
            LauncherCommand command = handover.command(programs, home, hasSlowHooks(parameters));
            if (spec.has(Option.DRY_RUN)) {
                System.out.println(command.describe());
                return 0;
            } else if (spec.has(Option.VERBOSE)) {
                System.err.println("oshrun: running: " + command.describe());
            } else if (spec.has(Option.DIAGNOSE)) {
                System.out.println("The job's launcher: " + handover.launcher.program());
            }
            return new ClusterJob(handover, command.start(), parameters).supervise();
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

    /** Only the launcher can end the PEs on other hosts, so it is asked to, and never killed. */
    private int supervise() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::terminate));
        Process watcher;
        try {
            watcher = new ProcessBuilder("/bin/sh", "-c", WATCHER, "oshrun-watcher", Long.toString(launcher.pid()))
                    .start();
        } catch (IOException | OutOfMemoryError e) {
            launcher.destroy(); // the shutdown hook may get no thread either
            throw e;
        }
        SignalRelay.start(this);
        launcher.waitFor();
        try (OutputStream news = watcher.getOutputStream()) {
            news.write("\n".getBytes(UTF_8));
        } catch (IOException e) {
            // Someone has killed the watcher, which has nothing left to do.
        }
        watcher.waitFor();
        return launcher.exitValue();
    }

    private static boolean hasSlowHooks(Parameters parameters) {
        return parameters.isSet(Parameter.ODLS_BASE_SIGKILL_TIMEOUT);
    }

    private void terminate() {
        if (!launcher.isAlive()) {
            return;
        }
        try {
            long hookMillis = ShutdownHooks.allowedMillis(parameters);
            if (handover.warnOfEnd(launcher, hasSlowHooks(parameters))) {
                launcher.waitFor(hookMillis, TimeUnit.MILLISECONDS);
            }
            launcher.destroy();
            // Open MPI 4 may wait that long before its SIGTERM, and again before its SIGKILL.
            launcher.waitFor(2 * hookMillis + SIGNAL_EXIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            // The watcher tells the launcher.
        }
    }
}
