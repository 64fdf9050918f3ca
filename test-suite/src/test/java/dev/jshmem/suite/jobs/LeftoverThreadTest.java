package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A thread is still in a loop of calls when its job ends. C2 lifts the checks out of such a loop, so the thread could go
 * on into the memory of a later job. It must get an exception.
 */
class LeftoverThreadTest {
    /** With {@code -Xbatch}, C2 has compiled a loop that has made millions of turns. Messages need no such warm-up. */
    @ParameterizedTest
    @CsvSource({
        "SHM_OPTIMIZED, embedded, 5000000",
        "SHM_OPTIMIZED, process, 5000000",
        "TCP, embedded, 100",
        "TCP, process, 100"
    })
    void itGetsAnExceptionAndLaterJobsAreClean(Configuration configuration, String form, String turns)
            throws Exception {
        Map<String, String> batch = Map.of("JSHMEM_JAVA_OPTIONS", configuration == Configuration.TCP ? "" : "-Xbatch");
        ProcessJob.run(configuration, form.equals("embedded") ? 1 : 2, batch, Scenario.class, form, turns)
                .assertSuccess();
    }

    /** The memory of a finalized job reads as zeros, and its regions are gone. Neither may show. */
    @ParameterizedTest
    @CsvSource({"SHM_OPTIMIZED, 2", "SHM_OPTIMIZED, 3", "TCP, 2", "OFI_TCP, 2"})
    void aCollectiveGivesTheRightDataOrNamesTheFinalize(Configuration configuration, int pes) throws Exception {
        ProcessJob.Outcome outcome = ProcessJob.run(configuration, pes, Map.of(), LeftoverCollectives.class);
        // If a PE is held up for long, a waiting thread sees that a member is in its finalize, and rightly ends the
        // job.
        if (!outcome.output().contains("has finalized, but PE")) {
            outcome.assertSuccess();
        }
    }

    static final class LeftoverCollectives {
        private LeftoverCollectives() {}

        public static void main(String[] args) {
            for (int round = 0; round < 60; round++) {
                CompletableFuture<FutureTask<Void>> leftover = new CompletableFuture<>();
                Shmem.run(shmem -> {
                    Team team = shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow();
                    AtomicInteger turns = new AtomicInteger();
                    leftover.complete(Pe.spawn(shmem.myPe(), () -> broadcastAndReduce(team, turns)));
                    Eventually.holds("the loop runs", () -> turns.get() > 20);
                });
                Throwable end = assertThrows(
                                ExecutionException.class, () -> Eventually.returns("the loop", leftover.get()))
                        .getCause();
                assertInstanceOf(IllegalStateException.class, end, end::toString);
            }
        }

        private static void broadcastAndReduce(Team team, AtomicInteger turns) {
            long[] expected = new long[3000];
            Arrays.fill(expected, 5);
            for (; ; turns.incrementAndGet()) {
                long[] data = team.myPe() == 0 ? expected.clone() : new long[expected.length];
                team.broadcast(data, 0);
                assertArrayEquals(expected, data);
                assertEquals(5L * team.nPes(), team.reduceLong(Reduction.SUM, 5));
            }
        }
    }

    /** Each writes the number of its turn to element 0 of PE 0 or PE 1, now and then. */
    private enum Loop {
        PUTS {
            @Override
            void run(SymmetricLongs table) {
                for (long turn = 0; ; turn++) {
                    table.put(turn & 7, turn, 1);
                }
            }
        },
        LOCAL_STORES {
            @Override
            void run(SymmetricLongs table) {
                for (long turn = 0; ; turn++) {
                    table.setLocal(turn & 7, turn);
                }
            }
        },
        ATOMICS {
            @Override
            void run(SymmetricLongs table) {
                while (true) {
                    table.atomicFetchInc(0, 1);
                }
            }
        },
        /** No check can be lifted out of this one, so it counts for more. It is mostly inside a call. */
        BULK {
            @Override
            void run(SymmetricLongs table) {
                long[] words = new long[(int) table.length()];
                for (long turn = 0; ; turn += 10_000) {
                    Arrays.fill(words, turn);
                    table.put(0, words, 1);
                    table.getInto(0, words, 1);
                }
            }
        };

        abstract void run(SymmetricLongs table);
    }

    /** Arguments: "embedded" for embedded jobs that fail, or "process" to initialize again; and the turns to wait for. */
    static final class Scenario {
        private static final int WORDS = 1 << 15;

        private Scenario() {}

        public static void main(String[] args) {
            long turns = Long.parseLong(args[1]);
            for (Loop loop : Loop.values()) {
                CompletableFuture<FutureTask<Void>> leftover = new CompletableFuture<>();
                if (args[0].equals("embedded")) {
                    JobFailedException failure = assertThrows(
                            JobFailedException.class,
                            () -> Shmem.run(2, shmem -> {
                                leaveRunning(shmem, loop, turns, leftover);
                                throw new UnsupportedOperationException("planted");
                            }));
                    assertEquals("planted", failure.getCause().getMessage());
                } else {
                    Shmem.run(shmem -> leaveRunning(shmem, loop, turns, leftover));
                }
                if (leftover.isDone()) {
                    Throwable end = assertThrows(
                                    ExecutionException.class, () -> Eventually.returns(loop.name(), leftover.get()))
                            .getCause();
                    assertTrue(
                            end instanceof IllegalStateException || end instanceof PeFailedException,
                            loop + ": " + end);
                }
            }
        }

        private static void leaveRunning(
                Shmem shmem, Loop loop, long turns, CompletableFuture<FutureTask<Void>> leftover)
                throws InterruptedException {
            SymmetricLongs table = shmem.allocateLongs(WORDS);
            assertArrayEquals(new long[WORDS], table.toArray(), "a new job's array");
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                leftover.complete(Pe.spawn(0, () -> loop.run(table)));
                Eventually.holds(loop + " is hot", () -> table.get(0, 0) + table.get(0, 1) > turns);
            }
            shmem.barrierAll();
        }
    }
}
