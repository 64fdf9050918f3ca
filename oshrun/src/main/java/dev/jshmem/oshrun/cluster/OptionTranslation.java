package dev.jshmem.oshrun.cluster;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.options.BindingSpec;
import dev.jshmem.oshrun.options.CpuLevel;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Says oshrun's options for binding, input and output in a cluster launcher's words, or refuses those that it lacks. */
final class OptionTranslation {
    private final ClusterLauncher launcher;
    private final JobSpec spec;
    private final List<String> words = new ArrayList<>();

    OptionTranslation(ClusterLauncher launcher, JobSpec spec) throws LaunchException {
        this.launcher = launcher;
        this.spec = spec;
        for (Option local : List.of(Option.HOLD, Option.DEBUG, Option.DEBUG_PORT, Option.CONTROLLER)) {
            if (spec.has(local)) {
                throw LaunchException.usage(local + " works only where oshrun starts the PEs itself, on this host."
                        + " On others, put the tool in a wrapper, or give the JVM -agentlib:jdwp=... yourself.");
            }
        }
        if (spec.binding().countsPes() && spec.pes().isEmpty()) {
            throw LaunchException.usage("oshrun cannot count the sockets of other hosts, so --map-by ppr needs -np.");
        }
        switch (launcher.kind()) {
            case HYDRA -> forHydra();
            case OPEN_MPI, PRRTE -> forOpenMpi();
            case SLURM -> forSlurm();
        }
    }

    List<String> words() {
        return words;
    }

    private void forHydra() throws LaunchException {
        refuse(Option.REPORT_BINDINGS, Option.TIMESTAMP_OUTPUT, Option.OUTPUT_FILENAME, Option.MERGE_STDERR_TO_STDOUT);
        refuseMapping();
        if (spec.stdin() != 0) {
            refuse(Option.STDIN);
        }
        CpuLevel level = spec.binding().bindLevel();
        if (level != null) {
            add("-bind-to", level == CpuLevel.HOST ? "none" : level.name().toLowerCase(Locale.ROOT));
        }
        translate(Option.TAG_OUTPUT, "-prepend-rank");
    }

    private void forOpenMpi() {
        BindingSpec binding = spec.binding();
        // By default it would pin a JVM, with its compiler, collector and progress thread, to one core.
        if (spec.has(Option.BIND_TO) || !binding.isRequested()) {
            add("--bind-to", spec.has(Option.BIND_TO) ? binding.bindText() : "none");
        }
        translate(Option.ALLOW_RUN_AS_ROOT, "--allow-run-as-root");
        translate(Option.STDIN, "--stdin", reader());
        // PRRTE and Open MPI 5 have newer spellings, and still take these.
        translate(Option.REPORT_BINDINGS, "--report-bindings");
        translate(Option.TAG_OUTPUT, "--tag-output");
        translate(Option.TIMESTAMP_OUTPUT, "--timestamp-output");
        translate(Option.MERGE_STDERR_TO_STDOUT, "--merge-stderr-to-stdout");
        translate(Option.OUTPUT_FILENAME, "--output-filename", spec.outputDirectory());
    }

    private void forSlurm() throws LaunchException {
        refuse(Option.TIMESTAMP_OUTPUT, Option.OUTPUT_FILENAME, Option.MERGE_STDERR_TO_STDOUT);
        refuseMapping();
        if (spec.parts().size() > 1) {
            throw lacks("several programs in one job");
        }
        List<String> binding = new ArrayList<>(spec.has(Option.REPORT_BINDINGS) ? List.of("verbose") : List.of());
        CpuLevel level = spec.binding().bindLevel();
        if (level != null) {
            binding.add(
                    switch (level) {
                        case HOST -> "none";
                        case SOCKET -> "sockets";
                        case NUMA -> "ldoms";
                        case CORE -> "cores";
                        case HWTHREAD -> "threads";
                    });
        }
        if (!binding.isEmpty()) {
            add("--cpu-bind=" + String.join(",", binding));
        }
        add("--input=" + reader());
        translate(Option.TAG_OUTPUT, "--label");
    }

    private String reader() {
        return switch (spec.stdin()) {
            case JobSpec.STDIN_ALL -> "all";
            case JobSpec.STDIN_NONE -> "none";
            default -> Integer.toString(spec.stdin());
        };
    }

    /** Filling the slots in order is what happens anyway. */
    private void refuseMapping() throws LaunchException {
        if (!spec.binding().mapText().matches("(?i)(slot|core)?(:oversubscribe)?")) {
            refuse(Option.MAP_BY);
        }
    }

    private void refuse(Option... options) throws LaunchException {
        for (Option option : options) {
            if (spec.has(option)) {
                throw lacks(option.toString());
            }
        }
    }

    private LaunchException lacks(String what) {
        return LaunchException.usage(
                "this job is handed over to " + launcher.program() + ", which oshrun cannot ask for "
                        + what + ". Leave that out, or use --launcher openmpi"
                        + (launcher.kind() == Kind.SLURM ? ", or srun itself with bin/oshjava." : "."));
    }

    private void translate(Option option, String... translation) {
        if (spec.has(option)) {
            add(translation);
        }
    }

    private void add(String... more) {
        words.addAll(List.of(more));
    }
}
