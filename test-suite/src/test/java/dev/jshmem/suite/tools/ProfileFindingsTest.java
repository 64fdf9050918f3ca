package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The findings of whole jobs, in the JSON and on the terminal. The unit tests of shmem-tools have their thresholds. */
@Timeout(180)
class ProfileFindingsTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IMBALANCE            | imbalance      | PE 2 is last at .*% of the barriers at | in the phase "solve"
            SINGLE_GETS          | smallTransfers | About .* single gets at                | Use gather
            SINGLE_GETS_OVER_TCP | smallTransfers | About .* single gets at                | Use gather
            HOT_LOCK             | lock           | Waiting for the lock at                | Do less while holding it
            """)
    void theFirstFindingNamesThePlantedLine(PlantedSlowness planted, String kind, String text, String advice)
            throws IOException {
        PlantedSlowness.Run run = planted.profile(directory);
        assertTrue(err.text().contains("  finding "), err.text());
        Profile.Finding first = run.profile().findings().getFirst();
        assertEquals(kind, first.kind(), err.text());
        assertTrue(
                first.text().matches(text + " " + run.line() + "\\b.*")
                        && first.advice().contains(advice),
                err.text());
        assertTrue(first.site().endsWith("(" + run.line() + ")"), first.site());
        assertTrue(err.text().contains(first.text()), err.text());
    }

    /** It uses all that the planted programs use, in moderation. */
    static final class Healthy {
        private Healthy() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                int other = 1 - shmem.myPe();
                SymmetricLongs data = shmem.allocateLongs(1 << 16);
                SymmetricLock lock = shmem.allocateLock();
                for (int step = 0; step < 3; step++) {
                    Thread.sleep(800);
                    data.put(1, new long[(1 << 16) - 1], other);
                    for (int i = 0; i < 10_000; i++) {
                        data.get(0, other);
                    }
                    shmem.barrierAll();
                    lock.withLock(() -> {});
                    shmem.world().reduceLong(Reduction.SUM, step);
                }
            });
        }
    }

    /** In processes of its own, since the tests' JVM may pause for other tests' garbage. */
    @Test
    void aHealthyProgramGetsNone() throws IOException {
        Launch.Result result = Launch.job(2, Healthy.class)
                .option("--profile")
                .directory(directory)
                .run();
        assertEquals(0, result.status(), result.err());
        Profile profile = Profile.read(directory.resolve("jshmem-profile.json"));
        assertEquals(List.of(), profile.findings());
        assertEquals(60_000, profile.smallTransfers().getFirst().operations());
    }

    @Test
    void neitherAGatherNorAGetFromItsOwnPeIsToldToUseGather() throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            SymmetricLongs table = shmem.allocateLongs(1);
            long[] indices = new long[10_000];
            long[] values = new long[indices.length];
            int[] pes = new int[indices.length];
            Arrays.fill(pes, 1);
            for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) {
                if (shmem.myPe() == 0) {
                    table.gather(indices, values, pes);
                } else {
                    table.get(0, 1);
                }
            }
        });
        assertEquals(
                List.of("gather"),
                profile.smallTransfers().stream().map(Profile.Small::operation).toList());
        assertTrue(
                profile.findings().stream().noneMatch(finding -> finding.kind().equals("smallTransfers")), err.text());
    }
}
