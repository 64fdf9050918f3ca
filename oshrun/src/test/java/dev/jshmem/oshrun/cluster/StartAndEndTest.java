package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How PEs meet and end under the real launchers. */
@Execution(ExecutionMode.CONCURRENT)
class StartAndEndTest extends OnTestCluster {
    private static final String HOOK_SECONDS = "JSHMEM_MCA_odls_base_sigkill_timeout";

    /** Longer than any test may take. */
    private static final String FOR_EVER = "1000000";

    @ParameterizedTest
    @ValueSource(strings = {"hydra-two-proxies", "openmpi", "pmi2", "pmix"})
    void everyPeLearnsTheProblemsOfOthers(String launcher) {
        assertPrints(
                Collections.nCopies(3, "[] [no port 0, , no port 2] []"),
                job(launcher, 3, java(ProblemsPe.class)).run());
    }

    /** With 17 PEs one of them makes a table. The second program must not read the first one's. */
    @Test
    void underPmixLargerJobsRunInTurn() {
        List<String> wrapper = new ArrayList<>(List.of("sh", "-c", "\"$@\" && \"$@\"", "sh"));
        wrapper.addAll(java(ParentPe.class));
        assertPrints(
                IntStream.range(0, 34)
                        .mapToObj(pe -> pe / 2 + " of 17")
                        .sorted()
                        .toList(),
                job("openmpi", 17, wrapper).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"oshrun", "hydra", "hydra-port", "openmpi", "pmi2", "pmix"})
    void aPesChildIsRefusedAndTheJobGoesOn(String launcher) {
        List<String> words = java(ParentPe.class);
        words.addAll(java(ParentPe.class));
        Launch.Result result = job(launcher, 2, words).run();
        assertPrints(List.of("0 of 2", "1 of 2", "child: 1"), result);
        Processes.assertContains(result.err(), "PE 0: init cannot join", "start it through oshrun");
    }

    @Test
    void aPesChildRunsThroughOshrun() {
        List<String> words = java(ParentPe.class);
        words.addAll(Launch.job(1, ParentPe.class).words());
        assertPrints(
                List.of("0 of 1", "0 of 2", "1 of 2", "child: 0"),
                job("openmpi", 2, words).run());
    }

    /** The hooks may take longer than the test, so the job must end as soon as they have. */
    @ParameterizedTest
    @CsvSource({
        "hydra, 7, 7",
        "hydra, 0, 0",
        "hydra, throw, 1",
        "hydra, fill-heap, 1",
        "hydra, exit, 1",
        "hydra, term-all, 143",
        "hydra, term-one, 143",
        "hydra, term-then-exit, 7",
        "openmpi, 7, 7",
        "openmpi, term-all, 143",
        "pmi2, 7, 137",
        "pmi2, term-all, 143",
        "pmix, 7, 7"
    })
    void aSlowHookFinishesBeforeTheJobEnds(String launcher, String how, int status, @TempDir Path directory)
            throws IOException {
        Launch.Result result = job(launcher, 3, java(EndingPe.class, directory.toString(), how, "1500"))
                .environment(HOOK_SECONDS, FOR_EVER)
                .run();
        assertEquals(List.of("pe0", "pe1", "pe2"), files(directory), result.toString());
        assertEquals(status, result.status(), result.toString());
    }

    /** PE 2's hook never ends, or the whole PE is stopped. */
    @ParameterizedTest
    @CsvSource({"hydra, 7, 7", "hydra, stop-peer, 7", "pmi2-lenient, term-one, 143", "pmi2-lenient, term-all, 137"})
    void aStuckPeDoesNotKeepTheJobAlive(String launcher, String how, int status, @TempDir Path directory)
            throws IOException {
        Launch.Result result = job(launcher, 3, java(EndingPe.class, directory.toString(), how, FOR_EVER))
                .environment(HOOK_SECONDS, "2")
                .run();
        assertEquals(List.of("pe0", "pe1"), files(directory), result.toString());
        assertEquals(status, result.status(), result.toString());
    }

    private Launch job(String launcher, int pes, List<String> program) {
        String hydra = TestCluster.program("hydra");
        String mpirun = TestCluster.program("openmpi");
        List<String> words = new ArrayList<>(
                switch (launcher) {
                    case "oshrun" -> Launch.oshrun().words();
                    case "hydra" -> List.of(hydra);
                    case "hydra-port" -> List.of(hydra, "-pmi-port", "-iface", Namespaces.LINK);
                    case "hydra-two-proxies" ->
                        List.of(hydra, "-launcher", "fork", "-iface", Namespaces.LINK, "-hosts", "head,far");
                    case "openmpi" -> List.of(mpirun, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
                    case "pmi2-lenient" -> List.of("srun", "-w", "head", "--mpi=pmi2");
                    default -> List.of("srun", "-w", "head", "--mpi=" + launcher, "--kill-on-bad-exit");
                });
        words.addAll(List.of("-n", Integer.toString(pes)));
        words.addAll(program);
        return cluster.slurm().command(words);
    }

    private static List<String> java(Class<?> main, String... arguments) {
        List<String> words =
                new ArrayList<>(Launch.oshjava("-Xmx64m", "-cp", System.getProperty("java.class.path"), main.getName())
                        .words());
        words.addAll(List.of(arguments));
        return words;
    }

    private static List<String> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private static void assertPrints(List<String> lines, Launch.Result result) {
        assertEquals(lines, result.sortedLines(), result.err());
        assertEquals(0, result.status(), result.err());
    }
}
