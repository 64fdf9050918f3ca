package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.SignalCounter;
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
public final class ClusterJob {
    private static final long SIGNAL_EXIT_SECONDS = 10;
    private static final long TICK_MILLIS = 500;

    /** Reads a line if the launcher has ended, and the end of its input if oshrun was killed first. */
    private static final String WATCHER = "trap '' HUP INT TERM; read -r _ || kill -TERM \"$1\"";

    private ClusterJob() {}

    public static int run(JobSpec spec, Placement placement, Path home, SignalCounter questions)
            throws LaunchException, IOException, InterruptedException {
        ClusterLauncher launcher = ClusterLauncher.find(spec.launcher(), System.getenv());
        List<String> options = new OptionTranslation(launcher, spec).words();
        List<Process> removers = new ArrayList<>();
        try {
            List<List<String>> programs = new ArrayList<>();
            for (ProgramSpec part : spec.parts()) {
                SharedJar jar = SharedJar.choose(spec.has(Option.DRY_RUN));
                removers.add(jar.startRemover());
                programs.add(Application.of(part).command(home, jar, spec.environmentOf(part)));
            }
            Handover handover = new Handover(launcher, placement, spec, System.getenv(), options, programs);
            if (spec.has(Option.DRY_RUN)) {
                System.out.println(handover.describe());
                return 0;
            }
            return supervise(handover.process().start(), questions);
        } finally {
            for (Process remover : removers) {
                remover.getOutputStream().close();
                remover.waitFor();
            }
        }
    }

    /** Only the launcher can end the PEs on other hosts, so it is asked to, and never killed. */
    private static int supervise(Process launcher, SignalCounter questions) throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> terminate(launcher)));
        Process watcher;
        try {
            watcher = new ProcessBuilder("/bin/sh", "-c", WATCHER, "oshrun-watcher", Long.toString(launcher.pid()))
                    .start();
        } catch (IOException | OutOfMemoryError e) {
            terminate(launcher); // the shutdown hook may get no thread either
            throw e;
        }
        while (!launcher.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
            if (questions.take(0)) {
                Notes.print("under another launcher, oshrun cannot ask the PEs what they are doing. They say so"
                        + " themselves after wait_report_seconds, and at --timeout.");
            }
        }
        try (OutputStream news = watcher.getOutputStream()) {
            news.write("\n".getBytes(UTF_8));
        } catch (IOException e) {
            // Someone has killed the watcher, which has nothing left to do.
        }
        watcher.waitFor();
        return launcher.exitValue();
    }

    private static void terminate(Process launcher) {
        launcher.destroy();
        try {
            launcher.waitFor(SIGNAL_EXIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            // It has been told, and ends by itself.
        }
    }
}
