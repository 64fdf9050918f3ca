package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmix.PmixLibrary;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ProgramSpec;
import dev.jshmem.oshrun.placement.HostList.Share;
import dev.jshmem.oshrun.placement.Placement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Says a job in a cluster launcher's words: its command line and its environment. */
final class Handover {
    /** What would make the new PEs take themselves for members of a job that oshrun itself runs in. */
    private static final Pattern OUTER_JOB = Pattern.compile("JSHMEM_(PMI_PORT|SECRET|PE|NPES|LOCAL_SIZE|HOLD|JDWP)"
            + "|PMI_(FD|PORT|ID|RANK|SIZE|JOBID)|MPI_LOCAL(NRANKS|RANKID)|PMIX_(NAMESPACE|RANK|SERVER_URI\\w*)"
            + "|OMPI_COMM_WORLD_\\w*|PRTE_LAUNCHED");

    /** Open MPI forwards or sets these itself, or they are true of this host alone. */
    private static final Pattern NOT_EXPORTED =
            Pattern.compile("(OMPI|PMIX|PRTE|SLURMD?|SSH|XDG)_.*|HOSTNAME|DISPLAY|(OLD)?PWD|SHLVL|_|.*\\W.*");

    /** Words that mpiexec or mpirun take for their own, or drop, even after the program's name. */
    private static final Pattern LAUNCHER_SYNTAX =
            Pattern.compile(":?|--?(\\w*mca|am|app|tune|prefix|h|help|version)?");

    private final ClusterLauncher launcher;
    private final Placement placement;
    private final JobSpec spec;
    private final Map<String, String> inherited;
    private final Map<String, String> added;
    private final List<String> words = new ArrayList<>();

    /** The variables that Open MPI must be told to pass on. */
    private final List<String> exports = new ArrayList<>();

    Handover(
            ClusterLauncher launcher,
            Placement placement,
            JobSpec spec,
            Map<String, String> inherited,
            List<String> options,
            List<List<String>> programs)
            throws LaunchException, IOException, InterruptedException {
        this.launcher = launcher;
        this.placement = placement;
        this.spec = spec;
        this.inherited = inherited;
        this.added = new TreeMap<>(spec.environment());
        words.add(launcher.program().toString());
        switch (launcher.kind()) {
            case HYDRA -> addHydraOptions();
            case OPEN_MPI, PRRTE -> addOpenMpiOptions();
            case SLURM -> addSlurmOptions();
        }
        words.addAll(options);
        for (int index = 0; index < programs.size(); index++) {
            if (index > 0) {
                add(":");
            }
            addPart(spec.parts().get(index), programs.get(index));
        }
    }

    ProcessBuilder process() {
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        removed().forEach(builder.environment()::remove);
        builder.environment().putAll(added);
        return builder;
    }

    /** The same as a line for a shell. It shows no inherited value. */
    String describe() {
        String unset = removed().isEmpty() ? "" : "env -u " + String.join(" -u ", removed()) + " ";
        return unset + ShellWords.join(added, words);
    }

    private List<String> removed() {
        return inherited.keySet().stream()
                .filter(OUTER_JOB.asMatchPredicate())
                .sorted()
                .toList();
    }

    private void addHydraOptions() {
        addHosts("-hosts");
        add("-genvall");
    }

    /** What is said for each program. */
    private void addPart(ProgramSpec part, List<String> command) {
        if (launcher.kind() != Kind.SLURM) {
            add("-n", Integer.toString(part.pes().orElse(placement.pes())));
            exports.forEach(name -> add("-x", name));
        }
        if (part.directory() != null) {
            switch (launcher.kind()) {
                case HYDRA -> add("-wdir", part.directory().getPath());
                case OPEN_MPI, PRRTE -> add("--wdir", part.directory().getPath());
                case SLURM -> add("--chdir=" + part.directory());
            }
        }
        boolean shielded = !part.environment().isEmpty()
                || (launcher.kind() != Kind.SLURM && command.stream().anyMatch(LAUNCHER_SYNTAX.asMatchPredicate()));
        words.addAll(
                shielded ? List.of("/bin/sh", "-c", "exec " + ShellWords.join(part.environment(), command)) : command);
    }

    private void addOpenMpiOptions() throws LaunchException {
        for (Map.Entry<String, String> parameter : added.entrySet()) {
            if (parameter.getKey().startsWith(Parameters.ENVIRONMENT_PREFIX)
                    && parameter.getValue().matches("(?s).*[\"$`\\\\].*")) {
                throw LaunchException.usage("Open MPI would let a remote shell expand the value of "
                        + parameter.getKey() + ". Leave out \", $, ` and \\, or use -Dshmem.NAME=VALUE.");
            }
        }
        addHosts("--host");
        String mapping = spec.has(Option.MAP_BY) ? spec.binding().mapText() : "slot";
        boolean overfull = (placement.oversubscribed() || spec.has(Option.OVERSUBSCRIBE))
                && !mapping.toLowerCase(Locale.ROOT).contains("oversubscribe");
        // Open MPI 4 reads one list of modifiers, and PRRTE one after each colon.
        String joint = launcher.kind() == Kind.OPEN_MPI && mapping.contains("=") ? "," : ":";
        add("--map-by", overfull ? mapping + joint + "OVERSUBSCRIBE" : mapping);
        Map<String, String> exported = new TreeMap<>(inherited);
        exported.keySet().removeIf(OUTER_JOB.asMatchPredicate());
        if (launcher.kind() == Kind.PRRTE) {
            // prterun tells a process nothing of its host's other PEs, and does not forward OMPI_ variables.
            placement.shares().stream()
                    .mapToInt(Share::pes)
                    .max()
                    .ifPresent(most -> added.put(OshrunProtocol.LOCAL_SIZE_VARIABLE, Integer.toString(most)));
        }
        exported.putAll(added);
        for (String name : exported.keySet()) {
            if (!NOT_EXPORTED.matcher(name).matches()
                    || spec.exported().contains(name)
                    || (launcher.kind() == Kind.PRRTE && name.startsWith("OMPI_MCA_"))) {
                exports.add(name);
            }
        }
    }

    private void addSlurmOptions() throws IOException, InterruptedException {
        add("--mpi=" + slurmExchange(), "--ntasks=" + placement.pes(), "--export=ALL", "--kill-on-bad-exit=1");
        if (!placement.shares().isEmpty()) {
            List<String> hostOfEachPe = new ArrayList<>();
            for (Share share : placement.shares()) {
                hostOfEachPe.addAll(
                        Collections.nCopies(share.pes(), share.host().spelling()));
            }
            add(
                    "--nodes=" + placement.shares().size(),
                    "--distribution=arbitrary",
                    "--nodelist=" + String.join(",", hostOfEachPe));
        }
        // Some versions of srun do not inherit this from sbatch.
        if (inherited.containsKey("SLURM_CPUS_PER_TASK")) {
            add("--cpus-per-task=" + inherited.get("SLURM_CPUS_PER_TASK"));
        }
        if (placement.oversubscribed()) {
            add("--overcommit");
        }
    }

    /** PMIx carries globalExit's status to srun, which pmi2 does not, but needs a plugin and a library. */
    private String slurmExchange() throws IOException, InterruptedException {
        String chosen = inherited.getOrDefault("SLURM_MPI_TYPE", "");
        if (chosen.startsWith("pmi")) {
            return chosen;
        }
        return ClusterLauncher.ask(launcher.program(), "--mpi=list").contains("pmix_v") && PmixLibrary.isInstalled()
                ? "pmix"
                : "pmi2";
    }

    /** With no hosts named, the launcher reads the allocation itself. */
    private void addHosts(String option) {
        if (!placement.shares().isEmpty()) {
            List<String> entries = placement.shares().stream()
                    .map(share -> share.host().name() + ":" + share.pes())
                    .toList();
            add(option, String.join(",", entries));
        }
    }

    private void add(String... more) {
        words.addAll(List.of(more));
    }
}
