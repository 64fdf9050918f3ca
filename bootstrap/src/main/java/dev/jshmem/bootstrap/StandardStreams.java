package dev.jshmem.bootstrap;

import dev.jshmem.linux.Threads;

/**
 * Writes to the standard streams as a job ends. A stream blocks while its reader is slow, as under a pager, and that
 * must not keep a failed job alive.
 */
public final class StandardStreams {
    private static final long FLUSH_NANOS = 1_000_000_000;
    private static final long PRINT_NANOS = 5_000_000_000L;
    private static final long POLL_NANOS = 200_000;

    private StandardStreams() {}

    /** Prints a line on standard error. After some seconds it returns, and the line comes out when it can. */
    public static void printErrorOrGiveUp(String line) {
        runWithin(PRINT_NANOS, () -> {
            System.err.println(line);
            System.err.flush();
        });
    }

    /** Waits for as long as the readers take. */
    static void flush() {
        System.out.flush();
        System.err.flush();
    }

    /** Waits for a second at most for each stream. */
    static void flushOrGiveUp() {
        runWithin(FLUSH_NANOS, System.out::flush);
        runWithin(FLUSH_NANOS, System.err::flush);
    }

    private static void runWithin(long nanos, Runnable output) {
        Thread writer;
        try {
            writer = Thread.ofPlatform().name("jshmem-output").daemon().start(output);
        } catch (OutOfMemoryError noThread) {
            output.run(); // the output matters more than the small risk that it blocks
            return;
        }
        for (long start = System.nanoTime(); writer.isAlive() && System.nanoTime() - start < nanos; ) {
            Threads.nap(POLL_NANOS);
        }
    }
}
