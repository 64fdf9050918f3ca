package dev.jshmem.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the caller of an embedded job does while the PEs run: it obeys an interrupt, and reports true stalls only. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmbeddedWatchTest {
    private static final Map<String, String> QUICK_REPORT = Map.of("wait_report_seconds", "1");

    /** Long enough for a report, were one due. */
    private static final long WORK_MILLIS = 3000;

    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CountDownLatch reported = new CountDownLatch(1);

    @BeforeEach
    void captureReports() {
        System.setErr(new PrintStream(err, true, UTF_8) {
            @Override
            public void println(String report) {
                super.println(report);
                if (report.contains("element")) { // on a busy machine, init may be reported first
                    reported.countDown();
                }
            }
        });
    }

    @AfterEach
    void restore() {
        System.setErr(realErr);
    }

    @Test
    void theCallersInterruptEndsPesThatWaitOrSleep() throws InterruptedException {
        Thread caller = Thread.currentThread();
        AtomicInteger ready = new AtomicInteger();
        List<Thread> pes = new CopyOnWriteArrayList<>();
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    pes.add(Thread.currentThread());
                    SymmetricLongs flag = shmem.allocateLongs(1);
                    if (ready.incrementAndGet() == 2) {
                        caller.interrupt();
                    }
                    if (shmem.myPe() == 0) {
                        flag.waitUntil(0, Cmp.EQ, 1L);
                    } else {
                        Thread.sleep(Long.MAX_VALUE);
                    }
                }));
        assertTrue(Thread.interrupted(), "the flag is kept");
        assertInstanceOf(InterruptedException.class, failure.getCause());
        assertTrue(failure.getMessage().contains("interrupted.\n  PE"), failure::getMessage);
        assertEquals(2, pes.size());
        for (Thread pe : pes) {
            pe.join();
        }
    }

    @Test
    void aListenerBesideASleepingMainThreadIsNoStall() {
        Shmem.run(1, QUICK_REPORT, shmem -> {
            SymmetricLongs stop = shmem.allocateLongs(1);
            Thread listener = Thread.ofPlatform().start(() -> stop.waitUntil(0, Cmp.EQ, 1L));
            Thread.sleep(WORK_MILLIS);
            stop.atomicSet(0, 1, 0);
            listener.join();
        });
        assertFalse(err.toString(UTF_8).contains("element"), () -> err.toString(UTF_8));
    }

    @Test
    void aMainThreadThatWaitsForItsComputingWorkerIsNoStall() {
        Shmem.run(1, QUICK_REPORT, shmem -> {
            SymmetricLongs done = shmem.allocateLongs(1);
            Thread worker = Thread.ofPlatform().start(() -> {
                for (long start = System.nanoTime(); System.nanoTime() - start < WORK_MILLIS * 1_000_000; ) {
                    Thread.onSpinWait();
                }
                done.atomicSet(0, 1, 0);
            });
            done.waitUntil(0, Cmp.EQ, 1L);
            worker.join();
        });
        assertFalse(err.toString(UTF_8).contains("element"), () -> err.toString(UTF_8));
    }

    @Test
    void aMainThreadThatJoinsItsWaitingWorkerIsAStall() {
        Shmem.run(2, QUICK_REPORT, shmem -> {
            SymmetricLongs word = shmem.allocateLongs(1);
            try (ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor()) {
                workers.execute(() -> word.waitUntil(0, Cmp.EQ, 1L));
                reported.await();
                word.atomicSet(0, 1, shmem.myPe());
            }
        });
        assertTrue(err.toString(UTF_8).contains("every PE has waited for 1 s"), () -> err.toString(UTF_8));
    }
}
