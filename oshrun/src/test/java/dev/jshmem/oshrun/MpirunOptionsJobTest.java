package dev.jshmem.oshrun;

import static dev.jshmem.oshrun.Processes.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Options that come from mpirun, in whole jobs on this host. */
class MpirunOptionsJobTest {
    @TempDir
    private Path directory;

    @Test
    void theMapIsPrintedBeforeTheJobRuns() {
        Launch.Result result =
                Launch.oshrun("-N", "2", "--display-map", "echo", "ran").run();
        assertEquals(
                List.of("The job's map: 2 PEs on 1 host:", "  " + Machine.hostName() + ": PEs 0-1", "ran", "ran"),
                result.out()
                        .lines()
                        .map(line -> line.replace(" (more than its slots)", ""))
                        .toList());
    }

    @Test
    void theCommandLineWinsOverATuneFile() throws IOException {
        Path tune = Files.writeString(directory.resolve("tune"), "-x A=file -x B=file\nspml_lazy_seed = 7\n");
        String show = "echo $A $B $OMPI_MCA_spml_lazy_seed";
        Launch.Result result = Launch.oshrun("-np", "1", "-x", "A=line", "--tune", tune.toString(), "sh", "-c", show)
                .run();
        assertEquals(new Launch.Result(0, "line file 7\n", ""), result);
    }

    @Test
    void aDefaultHostfileGivesTheSlotsWithoutANote() throws IOException {
        Path hosts = Files.writeString(directory.resolve("hosts"), "localhost slots=3\n");
        assertEquals(
                new Launch.Result(0, "x\nx\nx\n", ""),
                Launch.oshrun("--default-hostfile", hosts.toString(), "echo", "x")
                        .environment("OMPI_MCA_plm_slurm_args", "--external-launcher")
                        .run());
    }

    @Test
    void anOptionForDaemonsGetsANoteUnlessQuiet() {
        Launch launch = Launch.oshrun("-np", "1", "--prefix", "/opt/ompi", "true");
        assertContains(launch.run().err(), "no daemon of Open MPI's needs --prefix /opt/ompi");
        assertEquals(new Launch.Result(0, "", ""), launch.option("-q").run());
    }

    @Test
    void theLineThatUcxRecommendsRuns() {
        Launch.Result result = Launch.oshrun(
                        "-np",
                        "2",
                        "--mca",
                        "pml",
                        "ucx",
                        "--mca",
                        "btl",
                        "^vader,tcp,openib,uct",
                        "examples/MaxReduction.java")
                .directory(Launch.checkout())
                .run();
        assertEquals(0, result.status(), result.err());
        assertContains(result.err(), "note: OMPI_MCA_btl");
    }

    @Test
    void aHeterogeneousJobGetsANote() {
        Launch.Result result = Launch.oshrun("true")
                .environment("SLURM_JOB_ID", "1")
                .environment("SLURM_JOB_NODELIST", "localhost")
                .environment("SLURM_TASKS_PER_NODE", "1")
                .environment("SLURM_HET_SIZE", "2")
                .run();
        assertContains(result.err(), "uses only its first component");
    }

    @Test
    void verbosePrintsTheCommand() {
        assertContains(Launch.oshrun("-v", "-np", "1", "true").run().err(), "oshrun itself starts 1 of these");
    }

    @Test
    void mpiexecsVariableIsATimeLimit() {
        Launch.Result result = Launch.oshrun("-np", "1", "sleep", "1000")
                .environment("MPIEXEC_TIMEOUT", "1")
                .run();
        assertEquals(110, result.status(), result.err());
    }
}
