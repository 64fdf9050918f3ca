package dev.jshmem.oshrun;

import dev.jshmem.Shmem;
import dev.jshmem.linux.Platform;
import dev.jshmem.linux.Syscall;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.base.Shortage;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.base.SignalCounter;
import dev.jshmem.oshrun.cluster.ClusterJob;
import dev.jshmem.oshrun.local.LocalJob;
import dev.jshmem.oshrun.local.LocalPlan;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ParameterCheck;
import dev.jshmem.oshrun.placement.CpuTree;
import dev.jshmem.oshrun.placement.Mapper;
import dev.jshmem.oshrun.placement.Placement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The launcher's entry point, which bin/oshrun starts. */
public final class Oshrun {
    private Oshrun() {}

    public static void main(String[] arguments) throws InterruptedException {
        Platform.exitIfUnsupported("oshrun");
        Shortage.prepare();
        Thread.setDefaultUncaughtExceptionHandler(new LastResort());
        int status;
        try {
            status = run(ArgumentParser.parse(List.of(arguments), System.getenv()));
        } catch (LaunchException e) {
            System.err.println("oshrun: " + e.getMessage());
            status = e.status();
        } catch (IOException e) {
            Shortage shortage = Shortage.in(e);
            System.err.println(
                    "oshrun: " + (shortage == null ? "cannot start the job: " + e.getMessage() : shortage.explain()));
            status = LaunchException.FAILURE;
        }
        System.exit(status);
    }

    static String version() {
        return Shmem.VENDOR_STRING + " " + Oshrun.class.getPackage().getImplementationVersion() + ", OpenSHMEM "
                + Shmem.MAJOR_VERSION + "." + Shmem.MINOR_VERSION;
    }

    private static int run(JobSpec spec) throws LaunchException, IOException, InterruptedException {
        if (spec.has(Option.HELP) || spec.has(Option.VERSION)) {
            System.out.print(spec.has(Option.HELP) ? Option.help() : "oshrun: " + version() + "\n");
            return 0;
        }
        if (spec.has(Option.QUIET)) {
            Notes.silence();
        }
        for (String note : spec.notes()) {
            Notes.print(note);
        }
        new Preparation().start();
        SignalCounter questions = new SignalCounter();
        Signal.USR1.listen(questions);
        Signal.USR2.listen(
                new SignalCounter()); // the script ignores it, and without a handler the PEs would inherit that
        ParameterCheck check = new ParameterCheck(spec, System.getenv());
        spec = check.withAgent(spec);
        Path home = Path.of(System.getProperty("jshmem.home"));
        CpuTree tree = CpuTree.ofThisHost();
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(spec.environment());
        Placement placement = Mapper.place(spec, environment, tree);
        if (spec.stdin() >= placement.pes()) {
            throw LaunchException.usage(
                    "--stdin names PE " + spec.stdin() + ", but the last PE is " + (placement.pes() - 1) + ".");
        }
        display(spec, placement);
        if (placement.remote() || spec.launcher() != null) {
            return ClusterJob.run(spec, placement, home, check);
        }
        for (String note : check.notes(false)) {
            Notes.print(note);
        }
        if (!spec.openMpiWords().isEmpty()) {
            Notes.print("oshrun starts these PEs itself, so no daemon of Open MPI's needs "
                    + ShellWords.join(spec.openMpiWords()) + ".");
        }
        LocalPlan plan = new LocalPlan(spec, placement, home, tree);
        if (spec.has(Option.DRY_RUN)) {
            System.out.print(plan.describe());
            return 0;
        } else if (spec.has(Option.VERBOSE)) {
            System.err.print(plan.describe());
        }
        return new LocalJob(spec, plan, check.parameters(), questions).run();
    }

    /** A dry run's output is for a shell, so there the lines are comments. */
    private static void display(JobSpec spec, Placement placement) {
        List<String> lines = new ArrayList<>();
        if (spec.has(Option.DISPLAY_ALLOCATION)) {
            lines.addAll(placement.describeHosts());
        }
        if (spec.has(Option.DISPLAY_MAP) || spec.has(Option.VERBOSE) || spec.has(Option.DIAGNOSE)) {
            lines.addAll(placement.describeMap());
        }
        for (String line : lines) {
            System.out.println(spec.has(Option.DRY_RUN) ? "# " + line.replace('\n', ' ') : line);
        }
    }

    /**
     * Ends oshrun when any of its threads dies, since the job might otherwise wait for that thread for ever. It halts,
     * as an exit needs new threads. The shells that watch oshrun then end the job.
     */
    private static final class LastResort implements Thread.UncaughtExceptionHandler {
        @Override
        public synchronized void uncaughtException(Thread thread, Throwable failure) {
            try {
                Shortage shortage = Shortage.in(failure);
                if (shortage == null) {
                    System.err.print("Exception in thread \"" + thread.getName() + "\" ");
                    failure.printStackTrace();
                } else {
                    System.err.println("oshrun: " + shortage.explain());
                }
            } finally {
                Runtime.getRuntime().halt(LaunchException.FAILURE);
            }
        }
    }

    /** Does on a second core, which is idle until the PEs start, what takes a cold JVM longest. */
    private static final class Preparation extends Thread {
        Preparation() {
            super("oshrun-prepare");
            setDaemon(true);
        }

        @Override
        public void run() {
            Syscall.GETPID.call(0, 0, 0); // links the handle that the adoption of orphans needs
        }
    }
}
