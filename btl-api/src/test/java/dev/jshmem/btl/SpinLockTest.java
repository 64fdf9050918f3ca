package dev.jshmem.btl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class SpinLockTest {
    /** A loader of its own gives a lock class that no other test has used. */
    @Test
    void theFirstLockAndUnlockAllocateNothing() throws Exception {
        URL[] path = {location(SpinLock.class), location(FirstUse.class)};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object use =
                    loader.loadClass(FirstUse.class.getName()).getConstructor().newInstance();
            assertEquals(0, ((LongSupplier) use).getAsLong());
        }
    }

    private static URL location(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    public static final class FirstUse implements LongSupplier {
        @Override
        public long getAsLong() {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            SpinLock lock = new SpinLock();
            long before = threads.getCurrentThreadAllocatedBytes();
            lock.lock();
            lock.unlock();
            return threads.getCurrentThreadAllocatedBytes() - before;
        }
    }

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
