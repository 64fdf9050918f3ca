package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several threads of PE 0 wait for a lock, whose holder is on their own PE or on another. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockWaitsTest {
    private static final int THREADS = 4;

    /** Longer than a thread stays parked before it begins to look for failures. */
    private static final long LONG_WAIT_MILLIS = 200;

    private final List<FutureTask<Void>> waits = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({"EMBEDDED, 0", "EMBEDDED, 1", "TCP_EMBEDDED, 0", "TCP_EMBEDDED, 1"})
    void freeEndsTheWaitsBeforeTheMemoryIsUsedAgain(Configuration configuration, int holder) {
        Shmem.run(2, configuration.parameters, shmem -> {
            startWaits(shmem, holder).free();
            SymmetricInts reused = shmem.allocateInts(32);
            reused.fill(7);
            if (shmem.myPe() == 0) {
                assertAllThrow(IllegalStateException.class, "PE 0: lock: the lock has been freed");
            }
            assertTrue(reused.testAll(Cmp.EQ, 7));
        });
    }

    @ParameterizedTest
    @CsvSource({"EMBEDDED, 0", "EMBEDDED, 1", "TCP_EMBEDDED, 0", "TCP_EMBEDDED, 1"})
    void aFailureEndsTheWaits(Configuration configuration, int holder) {
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, configuration.parameters, shmem -> {
                    if (shmem.myPe() == 1) {
                        startWaits(shmem, holder);
                        throw new IllegalStateException("planted");
                    }
                    try {
                        startWaits(shmem, holder);
                    } finally { // PE 0 stays open, so that only the failure can end the waits
                        Eventually.holds("the waits end", () -> waits.stream().allMatch(FutureTask::isDone));
                    }
                }));
        assertAllThrow(PeFailedException.class, "PE 1 has ended the job");
    }

    /** One of the two PEs is the lock's home, whose swap of the tail cannot notice the failure. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anUnlockThatFailsLeavesNoGrantForTheNextLock(int survivor) {
        List<String> ends = new CopyOnWriteArrayList<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, Configuration.TCP_EMBEDDED.parameters, shmem -> {
                    SymmetricLock lock = shmem.allocateLock();
                    SymmetricInts flag = shmem.allocateInts(1);
                    if (shmem.myPe() != survivor) {
                        lock.lock();
                        shmem.barrierAll();
                        Thread.sleep(LONG_WAIT_MILLIS); // so that the survivor queues, and gets a grant
                        lock.unlock();
                        flag.waitUntil(0, Cmp.EQ, 1);
                        throw new IllegalStateException("planted");
                    }
                    shmem.barrierAll();
                    lock.lock();
                    flag.put(0, 1, 1 - survivor);
                    assertThrows(PeFailedException.class, () -> flag.waitUntil(0, Cmp.EQ, 1));
                    ends.add(assertThrows(PeFailedException.class, lock::unlock).getMessage());
                    ends.add(assertThrows(PeFailedException.class, lock::lock).getMessage());
                }));
        assertEquals(2, ends.size(), ends::toString);
    }

    /** The thread may be anywhere in its calls when the memory is freed. */
    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "TCP_EMBEDDED"})
    void aThreadThatLocksAndUnlocksDuringFreeLeavesTheNextAllocationAlone(Configuration configuration) {
        Shmem.run(2, configuration.parameters, shmem -> {
            for (int round = 0; round < 300; round++) {
                SymmetricLock lock = shmem.allocateLock();
                CountDownLatch started = new CountDownLatch(1);
                FutureTask<Void> turns = Pe.spawn(0, () -> {
                    started.countDown();
                    assertThrows(IllegalStateException.class, () -> {
                        while (true) {
                            lock.lock();
                            lock.unlock();
                        }
                    });
                });
                started.await();
                lock.free();
                SymmetricInts reused = shmem.allocateInts(32);
                turns.get();
                shmem.barrierAll();
                assertArrayEquals(new int[32], reused.toArray());
                reused.free();
            }
        });
    }

    @Test
    void theFinalizeOfTheirOwnPeEndsTheWaits() {
        Shmem.run(2, shmem -> startWaits(shmem, 0));
        assertAllThrow(IllegalStateException.class, "PE 0");
    }

    @Test
    void threadsKeepTheirOrderThroughALongWaitAndAnInterrupt() {
        List<Integer> order = new ArrayList<>();
        Shmem.run(1, shmem -> {
            SymmetricLock lock = shmem.allocateLock();
            lock.lock();
            startThreads(number -> {
                Thread.currentThread().interrupt();
                lock.withLock(() -> order.add(number));
                assertTrue(Thread.interrupted());
            });
            lock.unlock();
            lock.withLock(() -> order.add(THREADS));
            for (FutureTask<Void> wait : waits) {
                wait.get();
            }
        });
        assertEquals(IntStream.rangeClosed(0, THREADS).boxed().toList(), order);
    }

    private SymmetricLock startWaits(Shmem shmem, int holder) throws InterruptedException {
        SymmetricLock lock = shmem.allocateLock();
        if (shmem.myPe() == holder) {
            lock.lock();
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            startThreads(_ -> lock.lock());
        }
        shmem.barrierAll();
        return lock;
    }

    /** Each thread is virtual, so that its state shows when it waits. The next starts only then. */
    private void startThreads(IntConsumer body) throws InterruptedException {
        for (int number : IntStream.range(0, THREADS).toArray()) {
            FutureTask<Void> wait = new FutureTask<>(() -> body.accept(number), null);
            Thread thread = Thread.ofVirtual().start(wait);
            waits.add(wait);
            Eventually.holds(
                    "a thread waits",
                    () -> thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.TIMED_WAITING);
        }
        Thread.sleep(LONG_WAIT_MILLIS);
    }

    private void assertAllThrow(Class<? extends RuntimeException> type, String text) {
        assertEquals(THREADS, waits.size());
        for (FutureTask<Void> wait : waits) {
            Throwable cause = assertThrows(ExecutionException.class, wait::get).getCause();
            assertTrue(assertInstanceOf(type, cause).getMessage().contains(text), cause::getMessage);
        }
    }
}
