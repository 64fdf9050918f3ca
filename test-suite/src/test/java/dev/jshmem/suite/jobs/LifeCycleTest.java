package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.ProcessJob.Outcome;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Init, finalize, exit and the standard's environment variables, in real processes. */
class LifeCycleTest {
    @Test
    void theLibraryNamesItselfAndTheStandard() {
        assertEquals(List.of(1, 6), List.of(Shmem.MAJOR_VERSION, Shmem.MINOR_VERSION));
        assertTrue(Shmem.VENDOR_STRING.length() < Shmem.MAX_NAME_LEN);
    }

    @Test
    void initNestsAndRepeats() throws Exception {
        assertEquals("", run(3, Map.of(), "reinitialize").assertSuccess());
    }

    /** One PE is in a barrier and one is outside the library, so neither a finalize nor a status of 0 may be awaited. */
    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void globalExitEndsEveryPeAndFlushes(int status) throws Exception {
        Outcome outcome = run(3, Map.of(), "exit", Integer.toString(status));
        assertEquals(status, outcome.status(), outcome.output());
        assertTrue(outcome.output().contains("last words"), outcome.output());
        assertFalse(outcome.output().contains("went on") || outcome.output().contains("Exception"), outcome.output());
    }

    @Test
    void anExceptionEndsTheJobAndIsReportedOnce() throws Exception {
        Outcome outcome = run(3, Map.of(), "throw");
        assertNotEquals(0, outcome.status());
        assertEquals(
                1,
                outcome.output()
                        .lines()
                        .filter(line -> line.contains("planted"))
                        .count(),
                outcome.output());
        assertTrue(outcome.output().contains("PE 1"), outcome.output());
    }

    @Test
    void anyValueTurnsOnTheStandardSwitchesAndTheNewNameWins() throws Exception {
        Map<String, String> environment = Map.of(
                "SHMEM_VERSION", "0", "SMA_INFO", "", "SHMEM_SYMMETRIC_SIZE", "3.1M", "SMA_SYMMETRIC_SIZE", "1g");
        String output = run(2, environment, "fill", "3250586").assertSuccess();
        assertTrue(output.contains(Shmem.VENDOR_STRING) && output.contains("1.6"), output);
        assertEquals(
                1,
                output.lines()
                        .filter(line -> line.contains("SMA_SYMMETRIC_SIZE"))
                        .count(),
                output);
    }

    @Test
    void theOldNamesStillWork() throws Exception {
        String output = run(1, Map.of("SMA_SYMMETRIC_SIZE", "20kk", "SMA_DEBUG", "1"), "fill", "20480")
                .assertSuccess();
        assertTrue(output.contains("PE 0"), output);
    }

    @Test
    void aMalformedSizeEndsTheProgram() throws Exception {
        Outcome outcome = run(1, Map.of("SHMEM_SYMMETRIC_SIZE", "lots"), "fill", "1");
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.output().contains("SHMEM_SYMMETRIC_SIZE is 'lots'"), outcome.output());
    }

    private static Outcome run(int pes, Map<String, String> environment, String... arguments) throws Exception {
        return ProcessJob.run(Configuration.SHM, pes, environment, Scenario.class, arguments);
    }

    static final class Scenario {
        private Scenario() {}

        public static void main(String[] args) {
            switch (args[0]) {
                case "reinitialize" -> reinitialize();
                case "fill" ->
                    Shmem.run(shmem -> {
                        shmem.allocateBytes(Long.parseLong(args[1]));
                        assertThrows(HeapExhaustedException.class, () -> shmem.allocateBytes(4096));
                    });
                default ->
                    Shmem.run(shmem -> {
                        shmem.barrierAll();
                        if (shmem.myPe() == 0) {
                            shmem.barrierAll();
                        } else if (shmem.myPe() == 2) {
                            Thread.sleep(Long.MAX_VALUE);
                        } else if (args[0].equals("throw")) {
                            throw new IllegalStateException("planted");
                        } else {
                            System.out.print("last words");
                            shmem.globalExit(Integer.parseInt(args[1]));
                        }
                        System.out.println("went on");
                    });
            }
        }

        private static void reinitialize() {
            SymmetricLongs earlier = null;
            for (int life = 1; life <= 3; life++) {
                assertFalse(Shmem.isInitialized());
                try (Shmem outer = Shmem.init()) {
                    SymmetricLongs array = outer.allocateLongs(1);
                    try (Shmem inner = Shmem.init()) {
                        array.atomicAdd(0, life, (inner.myPe() + 1) % inner.nPes());
                    }
                    assertTrue(Shmem.isInitialized());
                    assertEquals(life, array.getLocal(0));
                    assertEquals(outer.nPes(), outer.world().reduceInt(Reduction.SUM, 1));
                    SymmetricLongs stale = earlier;
                    if (stale != null) {
                        assertThrows(IllegalStateException.class, () -> stale.put(0, 1L, 0));
                    }
                    earlier = array;
                }
            }
        }
    }
}
