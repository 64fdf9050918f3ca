package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Pending;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nonblocking collectives in jobs that fail or end. */
@Timeout(120)
class PendingTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm,self", "tcp,self"})
    void aMismatchComesOutOfEveryAwaitAndTestWithTheProgramsLine(String btl) {
        List<ShmemException> thrown = new CopyOnWriteArrayList<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, Map.of("btl", btl), shmem -> {
                    Pending sum = shmem.world().reduceNb(Reduction.SUM, new long[1 + shmem.myPe()]);
                    Thread.sleep(100); // so that the library's thread finds it
                    ShmemException first = assertThrows(ShmemException.class, sum::await);
                    assertSame(first, assertThrows(ShmemException.class, sum::test));
                    thrown.add(first);
                }));
        assertTrue(thrown.stream().anyMatch(CollectiveMismatchException.class::isInstance), thrown.toString());
        assertEquals(2, thrown.size());
        for (ShmemException failure : thrown) {
            assertTrue(failure.getMessage().contains("reduce(SUM) of 2 longs"), failure.getMessage());
            assertTrue(Arrays.toString(failure.getStackTrace()).contains("PendingTest"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMemberThatLeavesWithoutTheCallIsNamed(boolean polling) {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    Team team = shmem.world().split(0, 0).orElseThrow();
                    if (shmem.myPe() == 0) {
                        Pending barrier = team.barrierNb();
                        while (polling && !barrier.test()) {
                            Thread.onSpinWait();
                        }
                        barrier.await();
                    }
                }));
        assertInstanceOf(PeFailedException.class, failure.getCause());
        assertTrue(failure.getMessage().contains("PE 1 has finalized"), failure.getMessage());
    }

    @Test
    void anExceptionComesOutOfATeamsTryBlock() {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    try (Team team = shmem.world().split(0, 0).orElseThrow()) {
                        if (shmem.myPe() == 0) {
                            team.barrierNb();
                            throw new ArithmeticException();
                        }
                        shmem.barrierAll();
                    }
                }));
        assertInstanceOf(ArithmeticException.class, failure.getCause());
    }

    /** PE 1 waits on another team, or on the same one after the pending collective. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMemberThatFinalizesWithOnePendingIsNamed(boolean sameTeam) {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(3, shmem -> {
                    Team team = shmem.world().split(0, 0).orElseThrow();
                    if (shmem.myPe() == 0) {
                        (sameTeam ? team : shmem.world()).barrierNb();
                        return;
                    }
                    Thread.sleep(shmem.myPe() == 2 ? 200 : 0);
                    team.barrier();
                    team.barrier();
                }));
        assertTrue(failure.getMessage().contains("PE 0 has finalized"), failure.getMessage());
    }

    /** PE 1 starts its part only after the close. Then it makes a collective call too many. */
    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void aMemberThatHasClosedTheTeamWithOnePendingIsNamed(String btl) {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, Map.of("btl", btl), shmem -> {
                    Team team = shmem.world().split(0, 0).orElseThrow();
                    if (shmem.myPe() == 0) {
                        team.barrierNb();
                        team.close();
                    }
                    shmem.syncAll();
                    if (shmem.myPe() == 1) {
                        team.barrier();
                        team.barrier();
                    }
                    shmem.syncAll();
                }));
        assertTrue(failure.getMessage().contains("PE 0 has closed the team"), failure.getMessage());
    }

    /** The free of an empty array meets nobody, so PE 0 is left with no memory that it could come back for. */
    @Test
    void aMemberThatHasClosedTheTeamWithOnePendingAndNoMemoryIsNamed() {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    Team team = shmem.world().split(0, 0).orElseThrow();
                    SymmetricLongs empty = team.allocateLongs(0);
                    if (shmem.myPe() == 0) {
                        empty.free();
                        team.barrierNb();
                        team.close();
                    }
                    shmem.syncAll();
                    if (shmem.myPe() == 1) {
                        team.barrier();
                        empty.reallocate(8);
                    }
                    shmem.syncAll();
                }));
        assertTrue(failure.getMessage().contains("PE 0 has closed the team with nothing"), failure.getMessage());
    }

    /** PE 1 never starts the collectives of the other teams, so the finalize of PE 0 waits for one of those. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aMemberThatFinalizesWithSeveralTeamsPendingIsNamedOnEach(int used) {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    List<Team> teams = List.of(
                            shmem.world(),
                            shmem.shared(),
                            shmem.world().split(0, 0).orElseThrow());
                    if (shmem.myPe() == 0) {
                        teams.forEach(Team::barrierNb);
                        return;
                    }
                    Thread.sleep(200);
                    teams.get(used).barrier();
                    teams.get(used).barrier();
                }));
        assertTrue(
                failure.getMessage().matches("(?s).*PE 0 (has finalized|called .*finalize).*"), failure.getMessage());
    }

    /** Each team is closed before the other member has started, and must not keep its thread or its block. */
    @Test
    void teamsThatAreClosedWhilePendingEndAtALaterSplit() {
        Shmem.run(2, shmem -> {
            for (int round = 0; round < 50; round++) {
                Team team = shmem.world().split(0, 0).orElseThrow();
                if (shmem.myPe() == 1) {
                    shmem.syncAll();
                }
                Pending barrier = team.barrierNb();
                team.close();
                if (shmem.myPe() == 0) {
                    shmem.syncAll();
                }
                barrier.await();
            }
            shmem.world().split(-1, 0);
            shmem.syncAll();
            assertFalse(hasWorker());
        });
    }

    @Test
    void theEndOfTheJobCompletesWhatNobodyAwaitedAndLeavesNoThread() {
        long[][] data = {{1}, {2}, {3}};
        Shmem.run(3, shmem -> shmem.world().split(0, 0).orElseThrow().reduceNb(Reduction.SUM, data[shmem.myPe()]));
        assertEquals("[[6], [6], [6]]", Arrays.deepToString(data));
        assertFalse(hasWorker());
    }

    @Test
    void anIdleWorkerEndsAndAnotherTakesItsPlace() {
        Shmem.run(2, shmem -> {
            shmem.world().barrierNb().await();
            while (hasWorker()) {
                Thread.sleep(20);
            }
            shmem.barrierAll();
            Pending barrier = shmem.world().barrierNb();
            while (!barrier.test()) {
                Thread.sleep(1);
            }
        });
    }

    @Test
    void oneMoreThanTheLimitIsRefusedAndTheRestComplete() {
        Shmem.run(2, shmem -> {
            SymmetricLongs go = shmem.allocateLongs(1);
            if (shmem.myPe() == 1) {
                go.waitUntil(0, Cmp.EQ, 1);
            }
            for (int i = 0; i < 65_536; i++) {
                shmem.world().barrierNb();
            }
            if (shmem.myPe() == 0) {
                Team world = shmem.world();
                String refusal = assertThrows(IllegalStateException.class, world::barrierNb)
                        .getMessage();
                assertTrue(refusal.startsWith("PE 0: barrierNb: 65536 collectives are pending"), refusal);
                go.atomicSet(0, 1, 1);
            }
            assertEquals(2, shmem.world().reduceInt(Reduction.SUM, 1));
        });
    }

    /** The reduction has not begun, since a barrier is pending before it. */
    @Test
    @SuppressWarnings("MustBeClosedChecker") // closing it too early is the test
    void anArgumentWhoseArenaIsClosedFailsTheJob() {
        CountDownLatch closed = new CountDownLatch(1);
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    Arena arena = Arena.ofShared();
                    SymmetricBytes bytes = shmem.expose(arena.allocate(64, 8), Protection.READ_WRITE);
                    if (shmem.myPe() == 1) {
                        closed.await();
                    }
                    shmem.world().barrierNb();
                    shmem.world().reduceNb(Reduction.OR, bytes, bytes);
                    if (shmem.myPe() == 0) {
                        arena.close();
                        closed.countDown();
                    }
                }));
        assertTrue(failure.getMessage().contains("has been closed. Keep it open"), failure.getMessage());
    }

    /** The barriers before it keep the reduction pending. */
    @Test
    void aFreeWaitsForAnotherTeamsCollectiveThatUsesTheArray() {
        Shmem.run(2, shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            SymmetricLongs data = shmem.allocateLongs(1);
            data.fill(1);
            for (int i = 0; i < 20_000; i++) {
                team.barrierNb();
            }
            Pending sum = team.reduceNb(Reduction.SUM, data, data);
            data.free();
            SymmetricLongs successor = shmem.allocateLongs(1);
            successor.fill(5);
            sum.await();
            assertEquals(5, successor.getLocal(0));
        });
    }

    private static boolean hasWorker() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().startsWith("jshmem-collectives"));
    }
}
