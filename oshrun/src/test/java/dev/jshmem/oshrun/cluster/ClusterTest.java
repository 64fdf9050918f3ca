package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Deadlock;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.Scenario;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs under the real launchers, on hosts that are network namespaces. */
class ClusterTest extends OnTestCluster {
    private static final String HYDRA = "hydra -n 2";
    private static final String MPIRUN = "openmpi --oversubscribe --bind-to none -n 2";
    private static final String PMI2 = "srun --mpi=pmi2 -w head -n 2";
    private static final String PMIX = "srun --mpi=pmix -w head -n 2";
    private static final String OSHRUN = TestCluster.OSHRUN;
    private static final String OSHJAVA =
            Launch.checkout().resolve("bin/oshjava").toString();

    private static final String RING = """
            import dev.jshmem.*;

            void main(String[] arguments) {
                Shmem.run(shmem -> {
                    var box = shmem.allocateLongs(1);
                    box.put(0, 100L + shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
                    shmem.barrierAll();
                    IO.println(shmem.myPe() + " " + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
                            + " got " + box.get(0, shmem.myPe()) + " shares " + shmem.shared().nPes() + " "
                            + System.getenv("GREETING") + " " + System.getenv("OMPI_MCA_spml_lazy_seed") + " "
                            + List.of(arguments));
                });
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {HYDRA, HYDRA + " -pmi-port -iface " + Namespaces.LINK, MPIRUN, PMI2, PMIX})
    void pesExchangeAndInitAgain(String launcher) {
        assertPrints(List.of("0 of 2 null", "1 of 2 null"), scenario(launcher, "exchange"));
    }

    /** Slurm's PMI-1 server kills the step and drops the status, and 22.05's PMIx server drops a status of 0. */
    @ParameterizedTest
    @CsvSource({
        HYDRA + ",7,7",
        HYDRA + ",0,0",
        MPIRUN + ",7,7",
        MPIRUN + ",0,0",
        PMIX + ",7,7",
        PMIX + ",0,137",
        PMI2 + ",7,137"
    })
    void globalExitEndsTheJob(String launcher, int status, int launcherStatus) {
        Launch.Result result = scenario(launcher, "exit-job-" + status);
        boolean mended = TestCluster.isNewer() && launcher.equals(PMIX);
        assertEquals(mended ? status : launcherStatus, result.status(), result.toString());
        assertEquals(
                launcher.startsWith("srun"),
                result.err().contains("PE 1 ends the job with status " + status),
                result.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {HYDRA, MPIRUN})
    void aFailureIsShownAndItsConsequenceIsNot(String launcher) {
        Launch.Result result = scenario(launcher, "consequence");
        assertEquals(1, result.status(), result.toString());
        assertTrue(
                result.err().contains("PE 1 on head failed: java.lang.IllegalStateException: the real cause"),
                result.err());
        assertFalse(result.err().contains("mere consequence"), result.err());
    }

    @ParameterizedTest
    @ValueSource(strings = {HYDRA, MPIRUN, PMI2, PMIX})
    void aPeThatExitsWithoutFinalizingEndsTheJob(String launcher) {
        Launch.Result result = scenario(launcher, "exit-0");
        assertNotEquals(0, result.status());
        assertTrue(result.err().contains("PE 1 on head exited between init and finalize"), result.err());
        assertFalse(result.err().contains("PE 0 on head"), result.err());
    }

    @Test
    void srunWithNoExchangeIsRefused() {
        Launch.Result result = scenario("srun --mpi=none -n 2", "exchange");
        assertEquals("", result.out());
        assertNotEquals(0, result.status());
        assertTrue(result.err().contains("Give srun --mpi=pmix or --mpi=pmi2"), result.err());
    }

    @Test
    void inABatchScriptOshjavaIsOnePeAndOshrunFillsTheAllocation(@TempDir Path scratch) throws IOException {
        String script = ShellWords.join(words("", OSHJAVA, "exchange")) + " && "
                + ShellWords.join(words("", OSHRUN, "exchange")) + " && "
                + ShellWords.join(words("", OSHRUN, "exchange"))
                        .replaceFirst(" -cp ", " --launcher srun --host head:2 -cp ");
        String output = cluster.slurm()
                .submit(
                        Files.writeString(scratch.resolve("batch"), "#!/bin/sh\n" + script + "\n"),
                        "-w",
                        "head",
                        "-n",
                        "3");
        assertEquals(
                List.of("0 of 1 null", "0 of 2 null", "0 of 3 null", "1 of 2 null", "1 of 3 null", "2 of 3 null"),
                output.lines().sorted().toList());
    }

    @Test
    void oshrunUnderAnotherLauncherRunsItsOwnJob() {
        List<String> words = words("srun --mpi=pmi2 -n 1", OSHRUN, "exchange");
        words.addAll(words.indexOf(OSHRUN) + 1, List.of("-np", "2"));
        assertPrints(
                List.of("0 of 2 null", "1 of 2 null"),
                cluster.slurm().command(words).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"hydra", "openmpi"})
    void aSourceFileRunsOnTwoHosts(String launcher, @TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Ring.java"), RING);
        Launch.Result result = acrossHosts(
                        launcher,
                        "head:2,far",
                        "--mca",
                        "spml_lazy_seed",
                        "5",
                        "--",
                        "Ring.java",
                        ":",
                        "",
                        "it's $HOME",
                        "--mca")
                .environment("GREETING", "a `b`; c")
                .directory(directory)
                .run();
        String rest = " a `b`; c 5 [:, , it's $HOME, --mca]";
        assertPrints(
                List.of(
                        "0 head got 102 shares 2" + rest,
                        "1 head got 100 shares 2" + rest,
                        "2 far got 101 shares 1" + rest),
                result);
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(List.of(source), files.toList());
        }
    }

    @Test
    void killingOshrunEndsThePesOnAllHosts() throws Exception {
        Process oshrun = acrossHosts(
                        "hydra",
                        "head,far",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Scenario.class.getName(),
                        "wait")
                .start();
        List<ProcessHandle> pes = oshrun.inputReader()
                .lines()
                .limit(2)
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
        try {
            assertEquals(2, pes.size());
            oshrun.toHandle().destroyForcibly();
            for (ProcessHandle pe : pes) {
                pe.onExit().get(60, TimeUnit.SECONDS);
            }
        } finally {
            pes.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hydra", "openmpi"})
    void optionsAndSeveralProgramsAreHandedOver(String launcher, @TempDir Path directory) throws IOException {
        String show = "echo $(hostname) $0 \"$A$B\" $(pwd -P)";
        Launch.Result result = acrossHosts(
                        launcher,
                        "head,far",
                        "--tag-output",
                        "-x",
                        "A=a $b",
                        "-np",
                        "1",
                        "--wdir",
                        "/",
                        "sh",
                        "-c",
                        show,
                        "first",
                        ":",
                        "-np",
                        "1",
                        "-x",
                        "B=;",
                        "--wdir",
                        directory.toString(),
                        "sh",
                        "-c",
                        show,
                        "second")
                .run();
        String tag = launcher.equals("hydra") ? "[%d] " : "[1,%d]<stdout>:";
        assertPrints(
                List.of(
                        tag.formatted(0) + "head first a $b /",
                        tag.formatted(1) + "far second a $b; " + directory.toRealPath()),
                // Open MPI 5 has a space after the tag.
                new Launch.Result(result.status(), result.out().replace(">: ", ">:"), result.err()));
    }

    @Test
    void pesOnTwoHostsFindOutAmongThemselvesThatAllWait() throws IOException {
        Process oshrun = acrossHosts(
                        "hydra",
                        "head:2,far",
                        "--mca",
                        "wait_report_seconds",
                        "2",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Deadlock.class.getName())
                .start();
        try {
            List<String> report = oshrun.errorReader()
                    .lines()
                    .filter(line -> line.startsWith("  PE ") && !line.contains(" in init"))
                    .limit(3)
                    .sorted()
                    .toList();
            Processes.assertContains(report.get(0), "PE 0 on head: waiting for element 0", Deadlock.site());
            Processes.assertContains(report.get(1), "PE 1 on head: waiting for element 0", Deadlock.site());
            Processes.assertContains(report.get(2), "PE 2 on far: waiting", "An exception is leaving");
        } finally {
            oshrun.toHandle().destroy();
            oshrun.onExit().join();
        }
    }

    @Test
    void pesKeepTheTimeLimitThemselves() {
        Launch.Result result = acrossHosts(
                        "hydra",
                        "head,far",
                        "--timeout",
                        "1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Deadlock.class.getName())
                .run();
        assertEquals(110, result.status(), result.toString());
        Processes.assertContains(result.err(), "JShmem: the job's time limit of 1 s has run out.\n  PE ");
    }

    private Launch acrossHosts(String launcher, String hostList, String... arguments) {
        List<String> words =
                new ArrayList<>(List.of(OSHRUN, "--launcher", TestCluster.program(launcher), "--host", hostList));
        words.addAll(List.of(arguments));
        return cluster.command(words);
    }

    private Launch.Result scenario(String launcher, String name) {
        return cluster.slurm().command(words(launcher, OSHJAVA, name)).run();
    }

    private static List<String> words(String launcher, String script, String scenario) {
        List<String> words = new ArrayList<>(launcher.isEmpty() ? List.of() : List.of(launcher.split(" ", -1)));
        if (!words.isEmpty()) {
            words.set(0, TestCluster.program(words.getFirst()));
        }
        words.addAll(List.of(script, "-cp", System.getProperty("java.class.path"), Scenario.class.getName(), scenario));
        return words;
    }

    private static void assertPrints(List<String> lines, Launch.Result result) {
        assertEquals(lines, result.sortedLines(), result.err());
        assertEquals(0, result.status(), result.err());
    }
}
