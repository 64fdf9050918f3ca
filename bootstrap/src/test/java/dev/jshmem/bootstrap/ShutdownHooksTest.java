package dev.jshmem.bootstrap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.mca.Parameters;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class ShutdownHooksTest {
    private final Semaphore release = new Semaphore(0);

    /** This fails on a JVM that lists its threads in another order than that of their start. */
    @Test
    void aHookWasMadeBeforeTheShutdownsThreadAndStartedAfterIt() throws InterruptedException {
        Thread worker = waiting();
        Thread hook = waiting();
        worker.start();
        Thread shutdown = waiting();
        shutdown.start();
        hook.start();
        Thread hooksHelper = waiting();
        hooksHelper.start();
        List<Thread> running = ShutdownHooks.stillRunning(shutdown);
        release.release(4);
        hook.join();
        assertEquals(List.of(hook), running);
    }

    @Test
    void aPoolsThreadThatStartsLateIsNoHook() {
        ForkJoinPool pool = new ForkJoinPool();
        try {
            ForkJoinWorkerThread worker = pool.getFactory().newThread(pool);
            Thread shutdown = waiting();
            shutdown.start();
            worker.start();
            List<Thread> running = ShutdownHooks.stillRunning(shutdown);
            release.release();
            assertEquals(List.of(), running);
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void theTimeIsInSeconds() {
        assertEquals(700, allowedMillis(Map.of()));
        assertEquals(5000, allowedMillis(Map.of("profile", "1")));
        assertEquals(1000, allowedMillis(Map.of("profile", "1", "odls_base_sigkill_timeout", "1")));
        assertEquals(0, allowedMillis(Map.of("odls_base_sigkill_timeout", "0")));
        assertEquals(3000, allowedMillis(Map.of("odls_base_sigkill_timeout", "3")));
    }

    private static long allowedMillis(Map<String, String> settings) {
        return ShutdownHooks.allowedMillis(Parameters.resolve(settings, new Properties(), Map.of()));
    }

    private Thread waiting() {
        return Thread.ofPlatform().daemon().unstarted(release::acquireUninterruptibly);
    }
}
