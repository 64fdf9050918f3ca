package dev.jshmem.runtime.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which PE a thread gets in a process that has no launcher. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProviderTest {
    @Test
    void parallelRunsAreSeparateJobs() throws Exception {
        int jobs = 3;
        CyclicBarrier allInside = new CyclicBarrier(jobs);
        Set<Shmem> pes = ConcurrentHashMap.newKeySet();
        List<Future<?>> runs = new ArrayList<>();
        for (int job = 0; job < jobs; job++) {
            runs.add(start(() -> Shmem.run(shmem -> {
                pes.add(shmem);
                allInside.await();
                Shmem.run(nested -> assertSame(shmem, nested));
                start(() -> Shmem.run(nested -> assertSame(shmem, nested))).get();
            })));
        }
        for (Future<?> run : runs) {
            run.get();
        }
        assertEquals(jobs, pes.size());
        assertFalse(Shmem.isInitialized());
    }

    @Test
    void aRunThatFailsLeavesAParallelOneAlone() throws Exception {
        CountDownLatch inside = new CountDownLatch(1);
        CountDownLatch failed = new CountDownLatch(1);
        Future<?> correct = start(() -> Shmem.run(shmem -> {
            SymmetricLongs word = shmem.allocateLongs(1);
            inside.countDown();
            failed.await();
            word.put(0, 7L, 0);
            assertEquals(7, word.get(0, 0));
        }));
        inside.await();
        Future<?> failing = start(() -> Shmem.run(_ -> {
            throw new IllegalStateException("planted");
        }));
        assertInstanceOf(
                JobFailedException.class,
                assertThrows(ExecutionException.class, failing::get).getCause());
        failed.countDown();
        correct.get();
    }

    @Test
    void initOnAnOlderThreadJoinsTheProcesssPe() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            assertFalse(pool.submit(Shmem::isInitialized).get());
            Shmem.run(shmem -> pool.submit(() -> {
                        assertTrue(Shmem.isInitialized());
                        try (Shmem nested = Shmem.init()) {
                            assertSame(shmem, nested);
                        }
                    })
                    .get());
        }
    }

    @Test
    void aRunInsideAnInitNests() throws Exception {
        try (Shmem shmem = Shmem.init()) {
            start(() -> Shmem.run(nested -> assertSame(shmem, nested))).get();
            assertTrue(Shmem.isInitialized());
        }
    }

    private static Future<?> start(Runnable body) {
        FutureTask<?> task = new FutureTask<>(body, null);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }
}
