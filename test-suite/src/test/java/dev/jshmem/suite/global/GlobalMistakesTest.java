package dev.jshmem.suite.global;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.oshrun.testing.Launch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What a program's mistakes with global arrays say, and whether the job goes on. */
@Timeout(300)
class GlobalMistakesTest {
    @TempDir
    Path directory;

    @Test
    void freeTellsTheNeighboursOfAnOpenPlan() {
        Shmem.run(2, shmem -> {
            GlobalLongs array = allocate(shmem.world());
            GatherPlan<long[]> plan = array.planGather(new long[] {0, 11});
            round(plan);
            if (shmem.myPe() == 1) {
                assertSays(ShmemException.class, "look for an exception on PE 0", () -> round(plan));
            }
            array.free();
        });
    }

    @Test
    void theReportOfAWaitForAFinalizedNeighbourNamesThePlan() {
        Program program = shmem -> {
            GatherPlan<long[]> plan = allocate(shmem.world()).planGather(new long[] {0, 11});
            if (shmem.myPe() == 1) {
                round(plan);
            }
        };
        assertSays(
                JobFailedException.class,
                "must run each round or close the plan",
                () -> Shmem.run(2, Map.of("job_timeout", "3"), program));
    }

    @Test
    void anExceptionComesOutOfAFinallyThatFrees() {
        RuntimeException original = new ArithmeticException("the program's own");
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(3, shmem -> {
                    GlobalLongs array = allocate(shmem.world());
                    try (GatherPlan<long[]> plan = array.planGather(new long[] {0, 5})) {
                        if (shmem.myPe() == 1) {
                            throw original;
                        }
                        round(plan);
                    } finally {
                        array.free();
                        if (shmem.myPe() == 1) {
                            Thread.sleep(20); // so that it would surely lose an even race
                        }
                    }
                }));
        assertSame(original, failure.getCause());
    }

    @Test
    void anOwnersFullJavaHeapIsAnExceptionOnAll() {
        Launch.Result result = Launch.job(2, FullHeapScenario.class)
                .environment("JAVA_TOOL_OPTIONS", "-Xmx200m")
                .run();
        assertEquals(0, result.status(), result.toString());
        for (String words : List.of(
                "PE 0 caught java.lang.OutOfMemoryError",
                "PE 1: planGather: no plan was made, since PE 0 got java.lang.OutOfMemoryError",
                "PE 0 then gathered 7",
                "PE 1 then gathered 7")) {
            assertTrue(result.out().contains(words), result.toString());
        }
    }

    /** Both have the same longest part, so the allocation alone would not notice. */
    @Test
    void differentDistributionsEndTheJob() {
        assertMismatch(
                "but PE 2 called allocate for cyclic(12, ", shmem -> GlobalLongs.allocate(shmem.world(), own(shmem)));
        assertMismatch(
                "but PE 2 called redistribute for cyclic(12, ",
                shmem -> allocate(shmem.world()).redistribute(own(shmem)));
    }

    @Test
    void differentArraysEndTheJob() {
        assertMismatch("but PE 2 called it for a different one of the same type and shape", shmem -> {
            GlobalLongs one = allocate(shmem.world());
            GlobalLongs other = allocate(shmem.world());
            (shmem.myPe() == 2 ? one : other).save(directory.resolve("x.npy"));
        });
    }

    @Test
    void aSaveOnOneMemberAloneIsNamed() {
        List<String> messages = new CopyOnWriteArrayList<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    GlobalLongs array = allocate(shmem.world());
                    if (shmem.myPe() == 0) {
                        messages.add(assertThrows(ShmemException.class, () -> array.save(directory.resolve("x.npy")))
                                .getMessage());
                    }
                    shmem.barrierAll();
                }));
        assertTrue(messages.getFirst().startsWith("PE 0: save: "), messages.toString());
    }

    @Test
    void callsOnAClosedTeamAreNamed() {
        Path file = directory.resolve("x.npy");
        Shmem.run(2, shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            GlobalLongs array = allocate(team);
            Distribution blocks = array.distribution();
            GatherPlan<long[]> plan = array.planGather(new long[] {0, 11});
            team.close();
            Class<IllegalStateException> state = IllegalStateException.class;
            String closed = ": the global array's team has been closed";
            assertSays(state, ": save" + closed, () -> array.save(file));
            assertSays(state, ": planGather" + closed, () -> array.planGather(new long[0]));
            assertSays(state, ": redistribute" + closed, () -> array.redistribute(blocks));
            assertSays(state, ": load: the team has been closed", () -> GlobalLongs.load(team, file));
            assertSays(state, ": allocate: the team has been closed", () -> GlobalLongs.allocate(team, blocks));
            assertEquals(6, array.local().length());
            round(plan);
            array.free();
        });
    }

    @Test
    void callsThatFindNoRoomAreNamed() {
        Path file = directory.resolve("x.npy");
        Shmem.run(2, Map.of("symmetric_size", "1m"), shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(140_000, 2));
            array.save(file);
            long[] many = LongStream.range(0, 50_000).toArray();
            Class<HeapExhaustedException> full = HeapExhaustedException.class;
            assertSays(full, ": redistribute: no room", () -> array.redistribute(array.distribution()));
            assertSays(full, ": planGather: no room", () -> array.planGather(many));
            assertSays(full, ": load: no room", () -> GlobalLongs.load(shmem.world(), file));
        });
    }

    @Test
    @SuppressWarnings("NullAway") // the mistake under test
    void aPlanDescribesItselfAndRefusesNull() {
        Shmem.run(1, shmem -> {
            GatherPlan<long[]> plan = allocate(shmem.world()).planGather(new long[] {0, 11});
            assertEquals("a plan to gather 2 of the global longs in block(12, 1)", plan.toString());
            assertSays(NullPointerException.class, "PE 0: start: the Java array is null", () -> plan.start(null, 0));
            round(plan);
        });
    }

    @Test
    @SuppressWarnings("NullAway") // the mistake under test
    void indexedCallsRefuseNull() {
        Shmem.run(1, shmem -> {
            GlobalLongs array = allocate(shmem.world());
            long[] one = {0};
            Class<NullPointerException> type = NullPointerException.class;
            assertSays(type, "PE 0: gather: the array of indices is null", () -> array.gather(null, one));
            assertSays(type, "PE 0: scatter: the array of values is null", () -> array.scatter(one, null));
            assertSays(type, "PE 0: planGather: the array of indices is null", () -> array.planGather(null));
        });
    }

    /** Every member gets the exception, and catching it does not save the job. */
    private static void assertMismatch(String words, Program mistake) {
        List<String> messages = new CopyOnWriteArrayList<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(3, shmem -> {
                    messages.add(assertThrows(CollectiveMismatchException.class, () -> mistake.run(shmem))
                            .getMessage());
                }));
        assertEquals(3, messages.stream().filter(text -> text.contains(words)).count(), messages.toString());
    }

    private static void assertSays(Class<? extends Throwable> type, String words, Executable call) {
        String message = String.valueOf(assertThrows(type, call).getMessage());
        assertTrue(message.contains(words), message);
    }

    private static Distribution own(Shmem shmem) {
        return shmem.myPe() == 2 ? Distribution.cyclic(12, 3) : Distribution.block(12, 3);
    }

    private static GlobalLongs allocate(Team team) {
        return GlobalLongs.allocate(team, Distribution.block(12, team.nPes()));
    }

    private static void round(GatherPlan<long[]> plan) {
        plan.start();
        plan.finishInto(new long[2], 0);
    }
}
