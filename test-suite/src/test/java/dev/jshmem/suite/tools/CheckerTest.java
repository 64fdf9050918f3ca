package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Mailbox;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.StandardError;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --check}: every race of {@link Races} is found in every run, and no mended twin is reported. */
@Timeout(300)
class CheckerTest {
    private static final Map<String, String> CHECK = Map.of("check", "1");
    private static final int RACES_PER_JOB = 15;

    @RegisterExtension
    final StandardError err = new StandardError();

    static Stream<Map<String, String>> routes() {
        return Stream.of(
                CHECK, Map.of("check", "1", "spml_put_via_send", "1"), Map.of("check", "1", "btl", "tcp,self"));
    }

    static Stream<String> programs() {
        return Arrays.stream(Races.class.getDeclaredMethods())
                .filter(method -> method.getModifiers() == 0)
                .map(Method::getName)
                .sorted();
    }

    @Test
    void thereAreAtLeastForty() {
        assertTrue(programs().count() >= 40);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void everyMendedTwinIsClean(Map<String, String> route) {
        Shmem.run(3, route, shmem -> programs().forEach(name -> run(name, shmem, true)));
    }

    /** Programs share a job but no array, and a finding names the method that it is in. */
    @ParameterizedTest
    @MethodSource("routes")
    void everyRaceIsFound(Map<String, String> route) {
        programs().gather(Gatherers.windowFixed(RACES_PER_JOB)).forEach(names -> {
            String report = failure(3, route, shmem -> names.forEach(name -> run(name, shmem, false)));
            List<String> findings = List.of(report.split("\nrace on ", -1));
            for (String name : names) {
                if (name.equals("anAtomicResultOverwrittenEarly") && !route.equals(CHECK)) {
                    continue; // only the agent can tell the program's write from the late result
                }
                Pattern finding = Pattern.compile("[.$]" + name + "[$(].*Races.java:.*To mend it", Pattern.DOTALL);
                assertTrue(findings.stream().anyMatch(finding.asPredicate()), name + " in " + report);
            }
        });
    }

    @Test
    void aReportNamesBothAccessesAndTheCureAndRepeatsAreMerged() {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        String report = failure(2, CHECK, shmem -> {
            SymmetricLongs data = shmem.allocateLongs(100);
            for (int round = 0; round < 5; round++) {
                data.put(10, new long[20], 1 - shmem.myPe());
                shmem.syncAll();
                data.getLocal(12);
                shmem.barrierAll();
            }
        });
        for (String expected : List.of(
                "1 finding, which occurred 10 times",
                "race on element 12 of PE",
                "100 longs, allocated at",
                "(CheckerTest.java:" + (line + 2) + ")",
                "(CheckerTest.java:" + (line + 4) + ") writes elements 10-29",
                "(CheckerTest.java:" + (line + 6) + ") reads element 12",
                "quiet()")) {
            assertTrue(report.contains(expected), expected + " in " + report);
        }
    }

    @Test
    void theLackOfAnAgentAndAnArrayThatIsNeverFreedEarnOneNoteEach() {
        Shmem.run(2, CHECK, shmem -> {
            shmem.allocateLongs(1).free();
            shmem.allocateInts(1);
        });
        List<String> lines = err.text().lines().toList();
        assertEquals(2, lines.size(), lines.toString());
        assertTrue(lines.getFirst().contains("has no agent"), lines.toString());
        assertTrue(lines.getLast().contains("never freed"), lines.toString());
    }

    @Test
    void aSyncAgainstABarrierIsAMismatch() {
        String report = failure(2, CHECK, shmem -> {
            if (shmem.myPe() == 0) {
                shmem.syncAll();
            } else {
                shmem.barrierAll();
            }
        });
        assertTrue(report.contains("mismatched collective") && report.contains("sync at"), report);
    }

    @Test
    void aDeadlockEndsWithItsCycle() {
        String report = failure(3, CHECK, shmem -> {
            SymmetricLock lock = shmem.allocateLock();
            SymmetricLongs flag = shmem.allocateLongs(1);
            if (shmem.myPe() == 0) {
                lock.lock();
            }
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                lock.lock();
            } else if (shmem.myPe() == 2) {
                flag.waitUntil(0, Cmp.EQ, 1);
            }
            shmem.barrierAll();
        });
        assertTrue(
                report.contains("deadlock")
                        && report.contains("PE 0 -> PE 1 -> PE 0")
                        && report.contains("PE 2 waits in waitUntil on element 0"),
                report);
    }

    @Test
    void theIdleWorkersOfAStreamHideNoDeadlock() {
        try (ForkJoinPool pool = new ForkJoinPool(
                1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, false, 0, 1, 1, null, 1, TimeUnit.DAYS)) {
            String report = failure(1, CHECK, shmem -> {
                pool.execute(() -> {});
                shmem.allocateLongs(1).waitUntil(0, Cmp.EQ, 1);
            });
            assertTrue(report.contains("deadlock"), report);
        }
    }

    /** PE 0 waits for room, PE 1 for the end, and PE 2 has gone on. */
    @Test
    void aDeadlockInAMailboxIsFound() {
        String report = failure(3, CHECK, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            for (int i = 0; shmem.myPe() == 0 && i < 100_000; i++) {
                mailbox.send(i, 2);
            }
            if (shmem.myPe() == 2) {
                shmem.barrierAll();
            }
            mailbox.finish();
        });
        assertTrue(
                report.matches("(?s).*PE 0 waits in a mailbox's send at CheckerTest[^\n]*, for PE 2\n.*")
                        && report.contains("PE 1 waits in a mailbox's finish")
                        && report.contains("PE 0 -> PE 2 -> PE 0"),
                report);
    }

    /** In the last variant it is a handler that sleeps, while both PEs are in their finish. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aWaitThatASleepingThreadWillEndIsNoDeadlock(int variant) {
        Shmem.run(2, CHECK, shmem -> {
            SymmetricLongs flag = shmem.allocateLongs(1);
            Runnable sleeper = () -> {
                for (long end = System.nanoTime() + 1_800_000_000L; System.nanoTime() < end; ) {
                    LockSupport.parkNanos(100_000_000);
                }
                flag.atomicSet(0, 1, shmem.myPe());
            };
            if (variant < 2) {
                var thread = Pe.spawn(variant, sleeper);
                flag.waitUntil(0, Cmp.EQ, 1);
                thread.get();
            } else {
                Mailbox mailbox = shmem.world().createMailbox((_, _) -> sleeper.run());
                if (shmem.myPe() == 1) {
                    Thread.sleep(50); // so that PE 0 is idle first
                    mailbox.send(0, 0);
                }
                mailbox.finish();
            }
        });
    }

    @Test
    void memoryIsBoundedWhenNothingEverSynchronizes() {
        Shmem.run(2, CHECK, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(4_000_000);
            for (int i = 0; shmem.myPe() == 0 && i < bytes.length(); i += 2) {
                bytes.setLocal(i, (byte) 1);
            }
            bytes.free();
        });
        assertTrue(err.text().contains("forgotten to bound memory"));
    }

    @Test
    void aJobOfProcessesExitsNonzero() throws Exception {
        ProcessJob.Outcome outcome = ProcessJob.run(Configuration.SHM, 3, Map.of("OMPI_MCA_check", "1"), Racy.class);
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.output().contains("check: race on element 0 of PE 1"), outcome.output());
    }

    static final class Racy {
        private Racy() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> new Races(shmem, false).aSyncIsNoBarrier());
        }
    }

    private static void run(String name, Shmem shmem, boolean mended) {
        Method program = assertDoesNotThrow(() -> Races.class.getDeclaredMethod(name));
        Api.invoke(program, new Races(shmem, mended));
    }

    private static String failure(int pes, Map<String, String> parameters, Program program) {
        return assertThrows(JobFailedException.class, () -> Shmem.run(pes, parameters, program), parameters::toString)
                .getCause()
                .getMessage();
    }
}
