package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.placement.CpuTree;
import dev.jshmem.oshrun.placement.Mapper;
import dev.jshmem.oshrun.placement.Placement;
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
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What launchers are told, with scripts in their place. */
class HandoverTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({"HYDRA build details:,HYDRA", "mpiexec (OpenRTE) 4.1.4,OPEN_MPI", "mpiexec (Open MPI) 5.0.11,OPEN_MPI"})
    void mpiexecMayBeEitherMpis(String version, Kind kind) throws Exception {
        Path mpiexec = launcher("mpiexec", version);
        assertEquals(new ClusterLauncher(kind, mpiexec), choose("-H a").launcher);
    }

    @Test
    void withNoLauncherAPackageIsNamed() throws Exception {
        launcher("oshrun", "oshrun (Open MPI) 4.1.4");
        String message =
                assertThrows(LaunchException.class, () -> choose("-H a")).getMessage();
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
            HYDRA    | --tag-output --wdir /                | -prepend-rank -wdir /
            OPEN_MPI | --stdin none                         | --bind-to none --stdin none
            OPEN_MPI | --prefix /opt/ompi --debug-daemons   | --prefix /opt/ompi --debug-daemons
            PRRTE    | --output-filename d                  | --output dir=d
            SLURM    | --bind-to numa                       | --whole --cpu-bind=none
            SLURM    | --bind-to none                       | --input=0 --cpu-bind=none
            SLURM    | --stdin all --tag-output -np 3       | --input=all --overcommit --label
            """)
    void optionsAreTranslated(Kind kind, String options, String translation) throws Exception {
        Processes.assertContains(
                String.join(" ", command(kind, "-H a " + options).words()), translation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA    | -H a:4,b:4 -np 6                 | a:4,b:2
            HYDRA    | -H a:4,b:4 -np 7 --map-by node   | a:1,b:1
            HYDRA    | -H a:3,b:1 --map-by node         | a:1,b:1,a:1
            HYDRA    | -H a,b -ppn 2 -np 9              | a:2,b:2
            HYDRA    | -H Pat@A:2                       | a:2 user=Pat
            HYDRA    | -H localhost:2                   | localhost:2
            OPEN_MPI | -H Pat@A:2,[2001:db8::1]:1       | a,a,2001:db8::1,a username=Pat
            SLURM    | -H A:2,b --map-by node           | A,b,A
            """)
    void theMapIsInTheLaunchersForm(Kind kind, String options, String lines) throws Exception {
        assertEquals(lines, String.join(",", command(kind, options).hostfile()));
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void noArgumentGrowsWithTheJob(Kind kind) throws Exception {
        LauncherCommand command = command(kind, "-H node[0001-1024]:128 --map-by node:PE=2");
        assertEquals(kind == Kind.HYDRA ? 1024 : 131_072, command.hostfile().size());
        assertTrue(String.join(" ", command.words()).length() < 20_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA    | -H a --timestamp-output      | cannot ask for --timestamp-output
            HYDRA    | -H a:2 --stdin 1             | cannot ask for --stdin 1
            HYDRA    | -H a --prefix /opt           | cannot ask for --prefix
            HYDRA    | -H 2001:db8::1               | an IPv6 address
            HYDRA    | -H a:40,b:20 --map-by node   | a map that returns to a host
            SLURM    | -H a --output-filename d     | cannot ask for --output-filename
            SLURM    | -H pat@a                     | a user or a port on a
            OPEN_MPI | -H a --prtemca x $y          | let a remote shell expand
            """)
    void whatCannotBeTranslatedIsRefused(Kind kind, String options, String message) {
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> command(kind, options))
                        .getMessage(),
                message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--hold", "--controller c", "--debug 0"})
    void toolsAroundPesAreRefused(String option) {
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> choose("-H a " + option))
                        .getMessage(),
                "works only where oshrun starts the PEs itself");
    }

    @Test
    void theFirstLauncherThatCanRunTheJobIsTaken() throws Exception {
        launcher("mpiexec.hydra", "HYDRA");
        launcher("srun", "slurm 24");
        assertThrows(LaunchException.class, () -> choose("-H a:2 --stdin 1"));
        launcher("mpirun", "Open MPI");
        assertEquals(Kind.HYDRA, choose("-H a:2").launcher.kind());
        assertEquals(Kind.OPEN_MPI, choose("-H a:2 --stdin 1").launcher.kind());
        assertEquals(
                Kind.OPEN_MPI, choose("-H a --mca plm_rsh_agent rsh").launcher.kind());
    }

    @Test
    void aStepIsFoundByItsSrun() {
        String steps = """
                StepId=7.batch UserId=0 SrunHost:Pid=(null):0
                StepId=7.0 UserId=0 SrunHost:Pid=head:412 Name=a
                StepId=7.1 UserId=0 SrunHost:Pid=head:41 Name=b
                """;
        assertEquals("7.1", SlurmStep.find(steps, "head.example.org", 41));
        assertNull(SlurmStep.find(steps, "far", 41));
    }

    private Handover choose(String options) throws Exception {
        JobSpec spec = parse(options);
        return Handover.choose(spec, place(spec), Map.of("PATH", directory.toString()));
    }

    private LauncherCommand command(Kind kind, String options) throws Exception {
        JobSpec spec = parse(options);
        return Handover.of(new ClusterLauncher(kind, launcher("launcher", "1")), spec, place(spec), Map.of())
                .command(List.of(List.of("program")), Path.of("/opt/jshmem"), Parameters.resolve(Map.of()));
    }

    private static JobSpec parse(String options) throws LaunchException {
        return ArgumentParser.parse(List.of((options + " program").split(" ", -1)));
    }

    private static Placement place(JobSpec spec) throws LaunchException {
        return Mapper.place(spec, Map.of(), CpuTree.ofThisHost());
    }

    private Path launcher(String name, String version) throws IOException {
        Path script = Files.writeString(directory.resolve(name), """
                #!/bin/sh
                [ $# = 1 ] && echo 'VERSION' || { cat /dev/fd/9; printf '<%s>' "$@" "$OMPI_MCA_btl" "$JSHMEM_SECRET"; }
                """.replace("VERSION", version));
        assertTrue(script.toFile().setExecutable(true));
        return script;
    }
}
