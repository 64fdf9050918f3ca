package dev.jshmem.runtime.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two threads of one PE in the heap's collectives at once. That is a mistake, so each call works or is refused. */
@Timeout(120)
class ConcurrentAllocationTest {
    private static final int ARRAYS = 100_000;

    @Test
    void noTwoArraysShareMemory() {
        Shmem.run(1, shmem -> {
            Queue<SymmetricLongs> made = new ConcurrentLinkedQueue<>();
            inTwoThreads(() -> {
                for (int count = 0; count < ARRAYS; ) {
                    count += succeeds(() -> made.add(shmem.allocateLongs(1))) ? 1 : 0;
                }
            });
            assertApart(made);
        });
    }

    @Test
    void anArrayIsFreedOnlyOnce() {
        Shmem.run(1, shmem -> {
            List<SymmetricLongs> arrays = IntStream.range(0, ARRAYS)
                    .mapToObj(_ -> shmem.allocateLongs(1))
                    .toList();
            AtomicInteger freed = new AtomicInteger();
            inTwoThreads(() -> {
                for (SymmetricLongs array : arrays) {
                    while (array.isAccessible(0)) {
                        freed.addAndGet(succeeds(array::free) ? 1 : 0);
                    }
                }
            });
            assertEquals(ARRAYS, freed.get());
            assertApart(IntStream.range(0, ARRAYS)
                    .mapToObj(_ -> shmem.allocateLongs(1))
                    .toList());
        });
    }

    @Test
    void aReductionGetsOnlyItsOwnValue() {
        Shmem.run(
                1,
                shmem -> inTwoThreads(() -> {
                    long own = Thread.currentThread().threadId();
                    for (int count = 0; count < 10 * ARRAYS; ) {
                        count +=
                                succeeds(() -> assertEquals(own, shmem.world().reduceLong(Reduction.SUM, own))) ? 1 : 0;
                    }
                }));
    }

    private static void assertApart(Iterable<SymmetricLongs> arrays) {
        for (SymmetricLongs array : arrays) {
            assertEquals(0, array.getLocal(0));
            array.setLocal(0, 1);
        }
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (IllegalStateException refused) {
            assertTrue(refused.getMessage().startsWith("PE 0: "), refused::getMessage);
            return false;
        }
    }

    private static void inTwoThreads(Runnable work) throws Exception {
        FutureTask<Void> other = new FutureTask<>(work, null);
        Thread.ofPlatform().daemon().start(other);
        try {
            work.run();
        } finally {
            other.get();
        }
    }
}
