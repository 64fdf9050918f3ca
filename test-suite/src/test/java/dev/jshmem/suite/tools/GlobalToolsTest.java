package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.suite.contract.Case;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.suite.tools.Profile.Amount;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The checker and the profiler see through global arrays, to the program's own lines. */
@Timeout(300)
class GlobalToolsTest {
    private static final Map<String, String> CHECK = Map.of("check", "1");

    @RegisterExtension
    final StandardError err = new StandardError();

    @Test
    void theWrittenChecksAreClean() {
        List<Case.Check> checks = Case.Check.all().stream()
                .filter(check -> check.toString().matches("(Global|GatherPlan)Checks\\..*"))
                .toList();
        assertTrue(checks.size() > 10);
        Shmem.run(3, CHECK, shmem -> checks.forEach(check -> check.run(shmem, Configuration.EMBEDDED, 1)));
        assertFalse(err.findings().contains("check:"), err.findings());
    }

    @Test
    void aRaceNamesTheProgramsLines() {
        String report = race(shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.cyclic(10, 2));
            if (shmem.myPe() == 0) {
                array.put(0, new long[10], 0, 10);
            } else {
                array.get(3);
            }
            array.free();
        });
        assertEquals(3, report.split("\\(GlobalToolsTest.java:", -1).length - 1, report);
    }

    @Test
    void aStartReadsThePart() {
        String report = race(shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(2, 2));
            try (GatherPlan<long[]> plan = array.planGather(new long[] {1 - shmem.myPe()})) {
                array.put(1 - shmem.myPe(), 5);
                plan.start();
                plan.finishInto(new long[1], 0);
            }
            array.free();
        });
        assertFalse(report.contains("PlannedGather"), report);
    }

    /** A repeated index travels once, and only a one-way neighbour answers. */
    @Test
    void theProfileCountsAPlansTraffic(@TempDir Path directory) throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(20, 2));
            try (GatherPlan<long[]> plan = array.planGather(new long[] {12, 17, 12, 19})) {
                for (int round = 0; round < 5; round++) {
                    if (shmem.myPe() == 1) {
                        Thread.sleep(20);
                    }
                    plan.start();
                    plan.finishInto(new long[4], 0);
                }
            }
            array.getInto(0, new long[20], 0, 20);
            array.free();
        });
        assertEquals(new Amount(5, 5 * 3 * Long.BYTES), profile.matrix().put().at(1, 0));
        assertEquals(new Amount(0, 0), profile.matrix().put().at(0, 1));
        assertEquals(5 + 1, profile.matrix().atomic().at(0, 1).operations()); // the last is for the close
        assertEquals(new Amount(1, 10 * Long.BYTES), profile.matrix().get().at(0, 1));
        assertTrue(
                profile.sites().stream()
                        .anyMatch(site -> site.operation().equals("waitUntil")
                                && site.site().contains("GlobalToolsTest.java")),
                profile.sites().toString());
    }

    private static String race(Program program) {
        String report = assertThrows(JobFailedException.class, () -> Shmem.run(2, CHECK, program))
                .getCause()
                .getMessage();
        assertTrue(report.contains("race on"), report);
        return report;
    }
}
