package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.hosts.ThisHost;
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

    private static final long LAUNCHER_EXIT_MILLIS = 10_000;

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
        for (ClusterLauncher.Kind kind : ClusterLauncher.preferred(inherited, instructsOpenMpi(spec, inherited))) {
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

    /** Whether the command line says how Open MPI's launcher is to reach the hosts, or Kubernetes has set that up. */
    private static boolean instructsOpenMpi(JobSpec spec, Map<String, String> inherited) {
        return inherited.containsKey(Allocation.DEFAULT_HOSTFILES.getFirst())
                || spec.environment().keySet().stream()
                        .anyMatch(name -> name.matches("(OMPI|PRTE)_MCA_(plm|oob|routed)(_.*)?"));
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

    /** @param programs each program's command */
    final LauncherCommand command(List<List<String>> programs, Path home, Parameters parameters)
            throws LaunchException {
        List<String> words = new ArrayList<>(List.of(launcher.program().toString()));
        words.addAll(options);
        words.addAll(aroundPe(home, parameters));
        words.addAll(new PeScript(spec, placement, rankVariable(), home).words(programs));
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

    /** A command that is to run each PE's own, or nothing. */
    List<String> aroundPe(Path home, Parameters parameters) {
        return List.of();
    }

    /**
     * Begins to end the job, where SIGTERM to the launcher would not do that well. Returns the milliseconds for which that
     * signal should be held back.
     *
     * @param signalled whether the launcher has got the same signal as oshrun, as from Ctrl-C. It would take a second
     *     one as an order to leave at once, with the PEs still running
     */
    long beginToEnd(Process process, boolean signalled, Parameters parameters) {
        return signalled ? longestEndMillis(parameters) : 0;
    }

    /** Open MPI 4 may let the hooks' time pass four times more: before SIGTERM and SIGKILL, here and on other hosts. */
    static long longestEndMillis(Parameters parameters) {
        return 5 * ShutdownHooks.allowedMillis(parameters) + LAUNCHER_EXIT_MILLIS;
    }

    /** For each of the placement's hosts its index among an allocation's nodes. One with PEs must be among them. */
    final int[] findAmong(HostList nodes) throws LaunchException {
        int[] indices = new int[placement.hosts().size()];
        for (int index = 0; index < indices.length; index++) {
            Host host = placement.hosts().get(index);
            indices[index] = nodes.indexOf(host);
            if (indices[index] < 0 && placement.isThisHost(index)) {
                indices[index] = nodes.indexOf(host.named(slurmsNameOfThisHost()));
            }
            if (indices[index] < 0 && placement.pesOn(index) > 0) {
                throw LaunchException.usage("in a Slurm allocation, PEs can run only on its nodes, "
                        + TextFile.quoted(inherited.getOrDefault("SLURM_JOB_NODELIST", "")) + ", and " + host.spelling()
                        + " is not among them. Write it as Slurm does, or leave it out.");
            }
        }
        return indices;
    }

    final String slurmsNameOfThisHost() {
        return inherited.getOrDefault("SLURMD_NODENAME", ThisHost.withoutDomain(Machine.hostName()));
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
