package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.suite.harness.ProcessJob;
import java.lang.foreign.Arena;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Waits that make no call of the library. They give up before the job counts as hung, to say what was awaited. */
final class Eventually {
    private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(ProcessJob.TIMEOUT_SECONDS) / 3;

    private Eventually() {}

    static void holds(String what, BooleanSupplier condition) throws InterruptedException {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); Thread.sleep(1)) {
            assertTrue(System.nanoTime() - start < LIMIT_NANOS, "waited in vain until " + what);
        }
    }

    static void returns(String what, Future<?> call) throws InterruptedException, ExecutionException {
        try {
            call.get(LIMIT_NANOS, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError(what + " did not return", e);
        }
    }

    /** The JDK refuses to close an arena while a native call uses its memory. */
    static void close(Arena arena) throws InterruptedException {
        holds("the arena is closed", () -> {
            try {
                arena.close();
                return true;
            } catch (IllegalStateException inUse) {
                return false;
            }
        });
    }
}
