package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What launchers are told, with scripts in their place. */
class HandoverTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({"HYDRA build details:,HYDRA", "mpiexec (OpenRTE) 4.1.4,OPEN_MPI", "mpiexec (Open MPI) 5.0.11,OPEN_MPI"})
    void mpiexecMayBeEitherMpis(String version, Kind kind) throws Exception {
        Path mpiexec = launcher("mpiexec", version);
        assertEquals(
                new ClusterLauncher(kind, mpiexec), ClusterLauncher.find(null, Map.of("PATH", directory.toString())));
    }

    @Test
    void withNoLauncherAPackageIsNamed() throws Exception {
        launcher("oshrun", "oshrun (Open MPI) 4.1.4");
        String message = assertThrows(
                        LaunchException.class, () -> ClusterLauncher.find(null, Map.of("PATH", directory.toString())))
                .getMessage();
        assertTrue(message.contains("mpich") && message.contains("openmpi-bin"), message);
    }

    @ParameterizedTest
    @CsvSource({"mpiexec,HYDRA", "mpirun,Open MPI", "prterun,PRRTE", "srun,slurm 22"})
    void theDryRunIsTheCommandThatRuns(String name, String version) throws IOException {
        String[] arguments = {
            "--launcher",
            launcher(name, version).toString(),
            "-H",
            "a,b:2",
            "--mca",
            "btl",
            "^shm, it's",
            "echo",
            "$(x) \"y\"\n*",
            "~",
            "a=b"
        };
        Launch.Result real =
                Launch.oshrun(arguments).environment("JSHMEM_SECRET", "hush").run();
        String line = Launch.oshrun(arguments)
                .environment("JSHMEM_SECRET", "hush")
                .option("--dry-run")
                .run()
                .out();
        assertFalse(line.contains("hush"), line);
        assertTrue(real.out().endsWith("<echo><$(x) \"y\"\n*><~><a=b><^shm, it's><>"), real.toString());
        assertEquals(
                real,
                Launch.command(Path.of("sh"), "-c", line)
                        .environment("JSHMEM_SECRET", "hush")
                        .run());
    }

    @Test
    void oshjavaDividesTheHeapAmongASlurmNodesTasks() {
        for (List<String> node : List.of(List.of("1", "6.25"), List.of("2", "2.5"))) {
            String flags = Launch.oshjava("-XX:+PrintCommandLineFlags", "--version")
                    .environment("SLURM_STEP_TASKS_PER_NODE", "4(x2),10")
                    .environment("SLURM_NODEID", node.get(0))
                    .run()
                    .out();
            assertTrue(flags.contains("MaxRAMPercentage=" + node.get(1)), flags);
        }
    }

    @ParameterizedTest
    @CsvSource({"mpiexec,HYDRA", "mpirun,Open MPI", "prterun,PRRTE", "srun,slurm 22"})
    void theToolsAreHandedOver(String name, String version) throws IOException {
        String line = Launch.oshrun(
                        "--launcher",
                        launcher(name, version).toString(),
                        "--dry-run",
                        "--check",
                        "--profile=/a/b",
                        "true")
                .run()
                .out();
        assertTrue(line.contains("OMPI_MCA_check=1 OMPI_MCA_profile=1 OMPI_MCA_profile_output=/a/b"), line);
        assertEquals(name.equals("prterun"), line.contains("-x OMPI_MCA_profile_output"), line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA    | --bind-to socket --tag-output        | -bind-to socket -prepend-rank
            OPEN_MPI | --stdin none                         | --bind-to none --stdin none
            OPEN_MPI | --map-by socket --report-bindings    | --report-bindings
            PRRTE    | --bind-to numa --output-filename d   | --bind-to numa --output-filename d
            SLURM    | --bind-to numa --report-bindings     | --cpu-bind=verbose,ldoms --input=0
            SLURM    | --stdin all --tag-output             | --input=all --label
            """)
    void optionsAreTranslated(Kind kind, String options, String translation) throws LaunchException {
        assertEquals(translation, String.join(" ", translate(kind, options)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA    | --timestamp-output     | cannot ask for --timestamp-output
            HYDRA    | --stdin 1              | cannot ask for --stdin
            SLURM    | --map-by socket        | cannot ask for --map-by
            SLURM    | -np 1 a : -np 1        | cannot ask for several programs
            OPEN_MPI | --hold                 | --hold works only where
            OPEN_MPI | --controller c         | --controller works only where
            PRRTE    | --debug 0              | --debug works only where
            OPEN_MPI | --map-by ppr:1:socket  | needs -np
            """)
    void whatCannotBeTranslatedIsRefused(Kind kind, String options, String message) {
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> translate(kind, options))
                        .getMessage(),
                message);
    }

    private static List<String> translate(Kind kind, String options) throws LaunchException {
        JobSpec spec = ArgumentParser.parse(List.of((options + " program").split(" ", -1)));
        return new OptionTranslation(new ClusterLauncher(kind, Path.of("launcher")), spec).words();
    }

    private Path launcher(String name, String version) throws IOException {
        Path script = Files.writeString(directory.resolve(name), """
                #!/bin/sh
                [ $# = 1 ] && echo 'VERSION' || printf '<%s>' "$@" "$OMPI_MCA_btl" "$JSHMEM_SECRET"
                """.replace("VERSION", version));
        assertTrue(script.toFile().setExecutable(true));
        return script;
    }
}
