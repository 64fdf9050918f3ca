package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says a job, whose PEs have their hosts already, in the words of one kind of cluster launcher. */
abstract sealed class Handover permits HydraHandover, OpenMpiHandover, SlurmHandover {
    /** What would make the new PEs take themselves for members of a job that oshrun itself runs in. */
    private static final Pattern OUTER_JOB = Pattern.compile("JSHMEM_(PMI_PORT|SECRET|PE|NPES|LOCAL_SIZE|HOLD|JDWP)"
            + "|PMI_(FD|PORT|ID|RANK|SIZE|JOBID)|MPI_LOCAL(NRANKS|RANKID)|PMIX_(NAMESPACE|RANK|SERVER_URI\\w*)"
            + "|OMPI_COMM_WORLD_\\w*|PRTE_LAUNCHED");

    final ClusterLauncher launcher;
    final JobSpec spec;
    final Placement placement;
    final Map<String, String> inherited;

    /** The launcher's options, and the changes to its environment. */
    private final List<String> options = new ArrayList<>();

    final Map<String, String> added;
    final TreeSet<String> removed = new TreeSet<>();

    Handover(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited) {
        this.launcher = launcher;
        this.spec = spec;
        this.placement = placement;
        this.inherited = inherited;
        added = new TreeMap<>(spec.environment());
        inherited.keySet().stream().filter(OUTER_JOB.asMatchPredicate()).forEach(removed::add);
        // The launcher is to know of no hosts but those of the map.
        Allocation.DEFAULT_HOSTFILES.forEach(this::remove);
    }

    /** Takes the first of the user's launchers that can do all that the job asks for. */
    static Handover choose(JobSpec spec, Placement placement, Map<String, String> inherited)
            throws LaunchException, IOException, InterruptedException {
        for (Option local : List.of(Option.HOLD, Option.DEBUG, Option.DEBUG_PORT, Option.CONTROLLER)) {
            if (spec.has(local)) {
                throw LaunchException.usage(local + " works only where oshrun starts the PEs itself, on this host."
                        + " On others, put the tool in a wrapper, or give the JVM -agentlib:jdwp=... yourself.");
            }
        }
        if (spec.launcher() != null) {
            return of(ClusterLauncher.chosen(spec.launcher(), inherited), spec, placement, inherited);
        }
        LaunchException refusal = null;
        for (ClusterLauncher.Kind kind : ClusterLauncher.preferred(inherited)) {
            ClusterLauncher launcher = ClusterLauncher.ofKind(kind, inherited);
            // Outside an allocation, srun would queue a job of its own, which must come as no surprise.
            boolean lastResort = kind == ClusterLauncher.Kind.SLURM && refusal != null;
            try {
                if (launcher != null && !lastResort) {
                    return of(launcher, spec, placement, inherited);
                }
            } catch (LaunchException e) {
                refusal = refusal == null ? e : refusal;
            }
        }
        throw refusal == null ? ClusterLauncher.noneFound() : refusal;
    }

    /** Refuses a job that the launcher cannot run as asked. */
    static Handover of(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited)
            throws LaunchException, IOException, InterruptedException {
        Handover handover = switch (launcher.kind()) {
            case HYDRA -> new HydraHandover(launcher, spec, placement, inherited);
            case OPEN_MPI, PRRTE -> new OpenMpiHandover(launcher, spec, placement, inherited);
            case SLURM -> new SlurmHandover(launcher, spec, placement, inherited);
        };
        handover.translate();
        return handover;
    }

    /**
     * The launcher's command.
     *
     * @param programs each program's command
     * @param slowHooks whether the user has set the time that shutdown hooks get
     */
    final LauncherCommand command(List<List<String>> programs, Path home, boolean slowHooks) throws LaunchException {
        List<String> words = new ArrayList<>(List.of(launcher.program().toString()));
        words.addAll(options);
        words.addAll(
                new PeScript(spec, placement, rankVariable(), home).words(programs, slowHooks && endsPesByAlarm()));
        return new LauncherCommand(words, added, List.copyOf(removed), hostfile(), !passes(Signal.USR2));
    }

    /** Adds the options and variables. */
    abstract void translate() throws LaunchException, IOException, InterruptedException;

    /** The lines of the file that the launcher reads at {@link LauncherCommand#HOSTFILE}. */
    abstract List<String> hostfile();

    /** The variable in which the launcher gives each process its number. */
    abstract String rankVariable();

    /** Whether a signal can be passed to the PEs. */
    abstract boolean passes(Signal signal);

    /** Takes a signal that {@link #passes}. */
    void pass(Signal signal, Process process) {
        signal.sendTo(process.toHandle());
    }

    /** Whether {@link #warnOfEnd} needs each PE's script to turn SIGALRM into SIGTERM. */
    boolean endsPesByAlarm() {
        return false;
    }

    /**
     * Gets SIGTERM to the PEs where the launcher, if it got that signal itself, would not wait for their shutdown hooks.
     * Returns whether it did.
     */
    boolean warnOfEnd(Process process, boolean slowHooks) {
        return false;
    }

    /** The directory in which the launcher starts all PEs. Those of other programs move on from there. */
    final @Nullable File directory() {
        return spec.parts().getFirst().directory();
    }

    final String reader() {
        return switch (spec.stdin()) {
            case JobSpec.STDIN_ALL -> "all";
            case JobSpec.STDIN_NONE -> "none";
            default -> Integer.toString(spec.stdin());
        };
    }

    /** For a launcher that does not tell a process how many of the job's run on its host. */
    final void addLocalSize() {
        added.put(OshrunProtocol.LOCAL_SIZE_VARIABLE, Integer.toString(placement.mostPesOnAHost()));
    }

    final void add(String... words) {
        options.addAll(List.of(words));
    }

    final void addIf(Option option, String... words) {
        if (spec.has(option)) {
            add(words);
        }
    }

    final void remove(String variable) {
        added.remove(variable);
        if (inherited.containsKey(variable)) {
            removed.add(variable);
        }
    }

    /** Refuses what only Open MPI's launcher has words for. */
    final void refuseOptionsOfOpenMpi() throws LaunchException {
        for (Option option : List.of(Option.TIMESTAMP_OUTPUT, Option.OUTPUT_FILENAME)) {
            if (spec.has(option)) {
                throw lacks(option.toString());
            }
        }
        if (!spec.openMpiWords().isEmpty()) {
            throw lacks(spec.openMpiWords().getFirst());
        }
    }

    final LaunchException lacks(String what) {
        return LaunchException.usage(
                "this job is handed over to " + launcher.program() + ", which oshrun cannot ask for " + what
                        + ". Leave that out, or use Open MPI's launcher: --launcher openmpi.");
    }
}
