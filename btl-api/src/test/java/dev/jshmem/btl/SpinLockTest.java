package dev.jshmem.btl;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.RepeatedTest;

class SpinLockTest {
    /** Whether a yielding waiter starves the holder depends on which of the scheduler's queues each gets. */
    @RepeatedTest(value = 30, failureThreshold = 1)
    void waitersOnEveryCarrierLetAnUnmountedHolderFinish() throws InterruptedException {
        SpinLock lock = new SpinLock();
        CountDownLatch held = new CountDownLatch(1);
        Semaphore resume = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        threads.add(Thread.ofVirtual().start(() -> {
            lock.lock();
            held.countDown();
            resume.acquireUninterruptibly();
            lock.unlock();
        }));
        held.await();

        int carriers = Runtime.getRuntime().availableProcessors();
        CountDownLatch waiting = new CountDownLatch(carriers);
        for (int i = 0; i < carriers; i++) {
            threads.add(Thread.ofVirtual().start(() -> {
                waiting.countDown();
                lock.lock();
                lock.unlock();
            }));
        }
        waiting.await();
        Thread.sleep(20); // the waiters are past their spins
        Thread.ofPlatform().start(resume::release);
        for (Thread thread : threads) {
            assertTrue(thread.join(Duration.ofSeconds(60)), "the holder never ran again");
        }
    }
}
