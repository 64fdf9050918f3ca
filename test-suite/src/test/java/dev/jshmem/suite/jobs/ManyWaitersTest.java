package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Threads that wait for long: thousands of them, and interrupted ones. */
@Timeout(300)
class ManyWaitersTest {
    private static final int VIRTUAL_THREADS = 2000;
    private static final int PLATFORM_THREADS = 40;

    /** Longer than a thread waits before it leaves its condition to another. */
    private static final long LONG_WAIT_MILLIS = 200;

    private record Waiter(Thread thread, FutureTask<Void> task) {
        static Waiter start(boolean virtual, Runnable wait) {
            FutureTask<Void> task = new FutureTask<>(wait, null);
            return new Waiter(
                    (virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).start(task), task);
        }

        void awaitSleep() throws InterruptedException {
            Eventually.holds("a waiting thread sleeps", () -> {
                assertFalse(task.isDone(), "a wait has ended for no reason");
                return thread.getState() == Thread.State.TIMED_WAITING || thread.getState() == Thread.State.WAITING;
            });
        }
    }

    /** They leave a third at a time, so that a thread that watches for the others leaves before some of them. */
    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "TCP_EMBEDDED"})
    void eachOfThousandsOfWaitersWakesForItsOwnElement(Configuration configuration) {
        Shmem.run(2, configuration.parameters, shmem -> {
            int count = VIRTUAL_THREADS + PLATFORM_THREADS;
            SymmetricLongs flags = shmem.allocateLongs(count);
            List<Waiter> waiters = shmem.myPe() == 0 ? startWaiters(index -> await(flags, index)) : List.of();
            for (int third = 2; third >= 0; third--) {
                shmem.barrierAll();
                for (int index = third; shmem.myPe() == 1 && index < count; index += 3) {
                    flags.put(index, 1L, 0);
                }
                shmem.barrierAll();
                for (int index = 0; index < waiters.size(); index++) {
                    if (index % 3 >= third) {
                        Eventually.returns("waiter " + index, waiters.get(index).task);
                    } else {
                        assertFalse(waiters.get(index).task.isDone(), "waiter " + index + " has left early");
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "TCP_EMBEDDED"})
    void aFailureReachesEachOfThousandsOfWaiters(Configuration configuration) throws Exception {
        List<Waiter> waiters = new ArrayList<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, configuration.parameters, shmem -> {
                    SymmetricLongs flags = shmem.allocateLongs(VIRTUAL_THREADS + PLATFORM_THREADS);
                    if (shmem.myPe() == 0) {
                        waiters.addAll(startWaiters(index -> assertEquals(
                                1,
                                assertThrows(PeFailedException.class, () -> await(flags, index))
                                        .pe())));
                    }
                    try {
                        shmem.barrierAll();
                        if (shmem.myPe() == 1) {
                            throw new IllegalStateException("planted");
                        }
                    } finally { // while PE 0 runs, the job's memory stays, so that only the failure can end a wait
                        for (Waiter waiter : shmem.myPe() == 0 ? waiters : List.<Waiter>of()) {
                            waiter.thread.join();
                        }
                    }
                }));
        assertEquals(VIRTUAL_THREADS + PLATFORM_THREADS, waiters.size());
        for (Waiter waiter : waiters) {
            Eventually.returns("a waiter", waiter.task);
        }
    }

    /** With one carrier, a single waiter that spins would stop every other virtual thread. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP", "OFI_TCP"})
    void anInterruptedWaiterSleepsAndKeepsItsFlag(Configuration configuration) throws Exception {
        Map<String, String> oneCarrier =
                Map.of("JSHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Djdk.virtualThreadScheduler.parallelism=1");
        ProcessJob.run(configuration, 2, oneCarrier, Interrupted.class).assertSuccess();
    }

    /** Whether threads that only yield starve another depends on the scheduler's queue that it gets, hence the rounds. */
    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "TCP_EMBEDDED"})
    void loopsOfTestsOnEveryCarrierLetAnotherVirtualThreadRun(Configuration configuration) {
        Shmem.run(2, configuration.parameters, shmem -> {
            SymmetricLongs flag = shmem.allocateLongs(1);
            for (int round = 1; shmem.myPe() == 0 && round <= 20; round++) {
                long value = round;
                Runnable loop = () -> {
                    while (!flag.test(0, Cmp.EQ, value)) {
                        Thread.onSpinWait();
                    }
                };
                List<Waiter> loops = Stream.generate(() -> Waiter.start(true, loop))
                        .limit(4L * Runtime.getRuntime().availableProcessors())
                        .toList();
                Thread.sleep(20);
                Thread.ofPlatform().start(() -> Thread.startVirtualThread(() -> flag.put(0, value, 0)));
                for (Waiter waiter : loops) {
                    Eventually.returns("a loop of tests", waiter.task);
                }
            }
            shmem.barrierAll();
        });
    }

    private static List<Waiter> startWaiters(IntConsumer wait) throws InterruptedException {
        List<Waiter> waiters = new ArrayList<>();
        for (int index = 0; index < VIRTUAL_THREADS + PLATFORM_THREADS; index++) {
            int own = index;
            waiters.add(Waiter.start(index < VIRTUAL_THREADS, () -> wait.accept(own)));
        }
        for (Waiter waiter : waiters) {
            waiter.awaitSleep();
        }
        Thread.sleep(LONG_WAIT_MILLIS);
        return waiters;
    }

    /** Waits for an element to be 1, in one of the forms that there are. */
    private static void await(SymmetricLongs flags, int index) {
        switch (index % 5) {
            case 0 -> flags.waitUntil(index, Cmp.EQ, 1);
            case 1 -> assertTrue(flags.waitUntil(index, Cmp.EQ, 1, Duration.ofDays(1)));
            case 2 -> flags.slice(index, 1).waitUntilAll(Cmp.EQ, 1);
            case 3 -> flags.slice(index, 1).waitUntilAny(Cmp.EQ, 1);
            default -> flags.slice(index, 1).waitUntilSome(new long[1], Cmp.EQ, 1);
        }
    }

    static final class Interrupted {
        private Interrupted() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                for (boolean virtual : new boolean[] {true, false}) {
                    SymmetricLongs flags = shmem.allocateLongs(5);
                    SymmetricLock lock = shmem.allocateLock();
                    Team team = shmem.world().splitStrided(0, 1, 2).orElseThrow();
                    if (shmem.myPe() == 1) {
                        lock.lock();
                    }
                    shmem.barrierAll();
                    if (shmem.myPe() == 0) {
                        interruptEveryKindOfWait(shmem, virtual, flags, lock, team);
                    } else {
                        shmem.barrierAll();
                        flags.put(0, new long[] {1, 1, 1, 1, 1}, 0);
                        lock.unlock();
                        team.sync();
                    }
                }
            });
        }

        private static void interruptEveryKindOfWait(
                Shmem shmem, boolean virtual, SymmetricLongs flags, SymmetricLock lock, Team team) throws Exception {
            List<Runnable> waits = new ArrayList<>();
            for (int index = 0; index < flags.length(); index++) {
                int own = index;
                waits.add(() -> await(flags, own));
            }
            waits.add(() -> {
                lock.lock();
                lock.unlock();
            });
            waits.add(team::sync);
            List<Waiter> waiters = waits.stream()
                    .map(wait -> Waiter.start(virtual, () -> {
                        wait.run();
                        assertTrue(Thread.interrupted(), "the interrupt is lost");
                    }))
                    .toList();
            Thread.sleep(LONG_WAIT_MILLIS);
            waiters.forEach(waiter -> waiter.thread.interrupt());
            Thread.sleep(LONG_WAIT_MILLIS);
            Eventually.returns("a new virtual thread", Pe.spawn(1, () -> {}));
            for (Waiter waiter : virtual ? waiters : List.<Waiter>of()) { // a futex's sleeper counts as runnable
                waiter.awaitSleep();
            }
            shmem.barrierAll();
            for (Waiter waiter : waiters) {
                Eventually.returns("an interrupted wait", waiter.task);
            }
        }
    }
}
