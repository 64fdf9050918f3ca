package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.program.Application;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A cluster's own launcher, found on this host. */
record ClusterLauncher(Kind kind, Path program) {
    private static final long QUESTION_SECONDS = 10;
    private static final int MAX_ANSWER_BYTES = 16 << 20;

    /** In order of preference outside a Slurm allocation. */
    enum Kind {
        HYDRA("the mpich package"),
        OPEN_MPI("the openmpi-bin package (openmpi on Red Hat)"),
        PRRTE("Open MPI 5 or PRRTE"),
        SLURM("the slurm-client package (slurm on Red Hat)");

        private final String source;

        Kind(String source) {
            this.source = source;
        }

        /** Never oshrun, which is Open MPI's name for its launcher too, and may well be this program. */
        private List<String> commands() {
            return switch (this) {
                case HYDRA -> List.of("mpiexec.hydra", "mpiexec.mpich", "mpiexec");
                case OPEN_MPI -> List.of("mpirun", "mpirun.openmpi", "orterun", "mpiexec");
                case PRRTE -> List.of("prterun");
                case SLURM -> List.of("srun");
            };
        }
    }

    /** The kinds to try if the user names none. */
    static List<Kind> preferred(Map<String, String> environment, boolean openMpiFirst) {
        List<Kind> kinds = new ArrayList<>(
                openMpiFirst ? List.of(Kind.OPEN_MPI, Kind.PRRTE, Kind.HYDRA, Kind.SLURM) : List.of(Kind.values()));
        if (environment.containsKey("SLURM_JOB_ID")) {
            kinds.addFirst(kinds.removeLast());
        }
        return kinds;
    }

    static LaunchException noneFound() {
        return new LaunchException(
                LaunchException.NOT_FOUND,
                "a job on other hosts needs mpiexec, mpirun, prterun or srun, and none is on the PATH. Install "
                        + Kind.HYDRA.source + " or " + Kind.OPEN_MPI.source + " on every host.");
    }

    /** What the program prints, or nothing if it does not answer. */
    static String ask(Path program, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(program.toString());
        builder.command().addAll(List.of(arguments));
        Process process = builder.redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .start();
        // Read meanwhile, since the answer may not fit the pipe.
        FutureTask<byte[]> answer =
                new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_ANSWER_BYTES));
        try {
            Thread.ofPlatform().name("oshrun-question").daemon().start(answer);
            return new String(answer.get(QUESTION_SECONDS, TimeUnit.SECONDS), UTF_8);
        } catch (ExecutionException | TimeoutException e) {
            return "";
        } finally {
            process.toHandle().destroyForcibly();
        }
    }

    /** @param choice what followed --launcher */
    static ClusterLauncher chosen(String choice, Map<String, String> environment)
            throws LaunchException, IOException, InterruptedException {
        Kind kind = switch (choice) {
            case "hydra", "mpich", "mpiexec.hydra" -> Kind.HYDRA;
            case "openmpi", "ompi" -> Kind.OPEN_MPI;
            case "prterun", "prrte" -> Kind.PRRTE;
            case "srun", "slurm" -> Kind.SLURM;
            default -> null;
        };
        ClusterLauncher launcher = kind != null ? ofKind(kind, environment) : identify(choice, environment);
        if (launcher != null) {
            return launcher;
        }
        throw new LaunchException(
                LaunchException.NOT_FOUND,
                "--launcher " + choice + ": "
                        + (kind != null
                                ? "it is not on the PATH. Install " + kind.source + "."
                                : "found no such launcher. Write hydra, openmpi, prterun or srun, or the name or path"
                                        + " of one of their programs."));
    }

    static @Nullable ClusterLauncher ofKind(Kind kind, Map<String, String> environment)
            throws IOException, InterruptedException {
        for (String command : kind.commands()) {
            ClusterLauncher launcher = identify(command, environment);
            if (launcher != null && launcher.kind == kind) {
                return launcher;
            }
        }
        return null;
    }

    /** The names mpirun and mpiexec belong to whichever MPI was installed last, so the program itself is asked. */
    private static @Nullable ClusterLauncher identify(String command, Map<String, String> environment)
            throws IOException, InterruptedException {
        File file = Application.find(command, environment);
        if (file == null) {
            return null;
        }
        Path program = file.toPath();
        String version = ask(program, "--version");
        if (version.contains("HYDRA") || version.contains("Intel(R) MPI")) {
            return new ClusterLauncher(Kind.HYDRA, program);
        }
        if (version.contains("Open MPI") || version.contains("OpenRTE")) {
            return new ClusterLauncher(Kind.OPEN_MPI, program);
        }
        if (version.contains("PRRTE")) {
            return new ClusterLauncher(Kind.PRRTE, program);
        }
        // Without its configuration srun prints no version, and will say why when it is run.
        return version.startsWith("slurm") || program.endsWith("srun")
                ? new ClusterLauncher(Kind.SLURM, program)
                : null;
    }
}
