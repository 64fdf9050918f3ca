package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SingleEntryTest {
    @Test
    void refusesASecondEntryByAnyThread() throws Exception {
        SingleEntry entry = new SingleEntry();
        for (int round = 0; round < 2; round++) { // the first entry takes the monitor, and the second does not
            assertTrue(entry.tryEnter());
            assertFalse(entry.tryEnter());
            entry.exit();
        }
        assertTrue(entry.tryEnter());
        assertFalse(CompletableFuture.supplyAsync(entry::tryEnter).get());
        entry.exit();
        assertTrue(CompletableFuture.supplyAsync(entry::tryEnter).get());
        assertFalse(entry.tryEnter());
        entry.exit();
        assertTrue(entry.tryEnter());
    }

    /** Each round has a new entry, so that the second thread's first call races with the sole user. */
    @Test
    void twoThreadsAreNeverInsideTogether() throws Exception {
        for (int round = 0; round < 200; round++) {
            SingleEntry entry = new SingleEntry();
            AtomicInteger inside = new AtomicInteger();
            AtomicBoolean done = new AtomicBoolean();
            pass(entry, inside);
            FutureTask<Void> second = new FutureTask<>(
                    () -> {
                        try {
                            for (int i = 0; i < 1000; i++) {
                                pass(entry, inside);
                            }
                        } finally {
                            done.set(true);
                        }
                    },
                    null);
            Thread.ofPlatform().daemon().start(second);
            while (!done.get()) {
                pass(entry, inside);
            }
            second.get();
            assertTrue(entry.tryEnter());
        }
    }

    private static void pass(SingleEntry entry, AtomicInteger inside) {
        if (entry.tryEnter()) {
            assertEquals(1, inside.incrementAndGet());
            inside.decrementAndGet();
            entry.exit();
        }
    }
}
