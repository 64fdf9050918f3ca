package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.bootstrap.pmix.PmixLibrary;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.options.CpuLevel;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** srun, whose arbitrary distribution takes a line for each PE from the file that SLURM_HOSTFILE names. */
final class SlurmHandover extends Handover {
    /** What srun would take from a batch script's environment as options that contradict the map. */
    private static final List<String> LAYOUT_VARIABLES = List.of(
            "SLURM_NNODES",
            "SLURM_JOB_NUM_NODES",
            "SLURM_NTASKS_PER_NODE",
            "SLURM_DISTRIBUTION",
            "SLURM_DIST_PLANESIZE",
            "SLURM_ARBITRARY_NODELIST");

    private final SlurmStep step;

    /** Slurm's name for each of the placement's hosts. */
    private final List<String> nodeNames = new ArrayList<>();

    /** The assignments that srun is not to see, but the PEs are. */
    private final List<String> restored = new ArrayList<>();

    private boolean overcommits;

    SlurmHandover(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited) {
        super(launcher, spec, placement, inherited);
        step = new SlurmStep(launcher.program(), inherited.get("SLURM_JOB_ID"));
    }

    @Override
    void translate() throws LaunchException, IOException, InterruptedException {
        refuseOptionsOfOpenMpi();
        findNodes();
        add("--mpi=" + exchange(), "--ntasks=" + placement.pes(), "--distribution=arbitrary");
        added.put("SLURM_HOSTFILE", LauncherCommand.HOSTFILE);
        LAYOUT_VARIABLES.forEach(this::remove);
        add("--export=ALL", "--kill-on-bad-exit=1", "--input=" + reader());
        addCpus();
        addIf(Option.TAG_OUTPUT, "--label");
        File directory = directory();
        if (directory != null) {
            add("--chdir=" + directory);
        }
    }

    @Override
    List<String> hostfile() {
        List<String> lines = new ArrayList<>();
        for (int pe = 0; pe < placement.pes(); pe++) {
            lines.add(nodeNames.get(placement.hostOf(pe)));
        }
        return lines;
    }

    @Override
    String rankVariable() {
        return "SLURM_PROCID";
    }

    @Override
    List<String> aroundPe(Path home, Parameters parameters) {
        return restored.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of("/usr/bin/env"), restored.stream()).toList();
    }

    @Override
    boolean passes(Signal signal) {
        return true;
    }

    @Override
    void pass(Signal signal, Process srun) {
        switch (signal) {
            case TSTP -> step.signal(Signal.STOP, srun);
            case CONT -> step.signal(Signal.CONT, srun);
            default -> signal.sendTo(srun.toHandle());
        }
    }

    /** srun would answer SIGTERM by killing the PEs at once, and a single Ctrl-C only by a report. */
    @Override
    long beginToEnd(Process srun, boolean signalled, Parameters parameters) {
        return step.signal(Signal.TERM, srun) ? ShutdownHooks.allowedMillis(parameters) : 0;
    }

    /** In an allocation, its spelling of a name and its count of tasks decide, and not those that the user gave. */
    private void findNodes() throws LaunchException {
        HostList nodes = Allocation.slurmNodes(inherited);
        int[] indices = nodes == null ? new int[0] : findAmong(nodes);
        for (int index = 0; index < placement.hosts().size(); index++) {
            Host host = placement.hosts().get(index);
            boolean here = placement.isThisHost(index);
            Host node = nodes != null && indices[index] >= 0
                    ? nodes.get(indices[index])
                    : here ? host.named(slurmsNameOfThisHost()) : host;
            nodeNames.add(node.spelling());
            overcommits |= placement.pesOn(index) > node.slots();
            boolean logsIn = !host.user().isEmpty() || host.port() != 0;
            if (placement.pesOn(index) > 0 && !here && (logsIn || host.isIpv6())) {
                throw lacks((logsIn ? "a user or a port on " : "a node by its address, ") + host.spelling());
            }
        }
    }

    /** Where oshrun binds the PEs, each starts with all the CPUs that the job has on its node. */
    private void addCpus() {
        boolean binds = PeScript.binds(spec, placement);
        if (binds) {
            add("--whole");
            hideCpusPerTask();
        } else if (inherited.containsKey("SLURM_CPUS_PER_TASK")) { // some versions of srun do not inherit it
            add("--cpus-per-task=" + inherited.get("SLURM_CPUS_PER_TASK"));
        }
        if (binds || spec.binding().bindLevel() == CpuLevel.HOST) {
            add("--cpu-bind=none");
        }
        if (overcommits) {
            add("--overcommit");
        }
    }

    /** Slurm 24.11 ignores --whole if these give a number of CPUs. The PEs get them back. */
    private void hideCpusPerTask() {
        for (String name : List.of("SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK")) {
            String value = inherited.get(name);
            if (value != null) {
                remove(name);
                restored.add(name + "=" + value);
                String others =
                        value.replaceAll("(^|,)(cpu[=:])?[0-9]+(?=,|$)", "").replaceFirst("^,", "");
                if (!others.isEmpty()) { // such as GPUs
                    added.put(name, others);
                }
            }
        }
    }

    /** PMIx carries globalExit's status to srun, which pmi2 does not, but needs a plugin and a library. */
    private String exchange() throws IOException, InterruptedException {
        String chosen = inherited.getOrDefault("SLURM_MPI_TYPE", "");
        if (chosen.startsWith("pmi")) {
            return chosen;
        }
        return ClusterLauncher.ask(launcher.program(), "--mpi=list").contains("pmix_v") && PmixLibrary.isInstalled()
                ? "pmix"
                : "pmi2";
    }
}
