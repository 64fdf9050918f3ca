package dev.jshmem.bootstrap;

import dev.jshmem.linux.Syscall;
import dev.jshmem.linux.Threads;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes to the standard streams as a job ends. A stream blocks while its reader is slow, as under a pager, and that
 * must not keep a failed job alive.
 */
public final class StandardStreams {
    private static final long FLUSH_NANOS = 1_000_000_000;
    private static final long PRINT_NANOS = 5_000_000_000L;
    private static final long POLL_NANOS = 200_000;
    private static final long DRAIN_LIMIT_MILLIS = 2000;

    /** For output to get from the launcher's daemon on this host to the launcher itself. */
    private static final long FORWARDING_MILLIS = 50;

    private static final int FIONREAD = 0x541B;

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

    /** Launchers drop the output that they have not yet read when an abort comes. */
    static void awaitLauncher() {
        for (int waited = 0; waited < DRAIN_LIMIT_MILLIS && (hasUnread(1) || hasUnread(2)); waited++) {
            ProcessBootstrap.pause(1);
        }
        ProcessBootstrap.pause(FORWARDING_MILLIS);
    }

    private static boolean hasUnread(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                            .toString()
                            .startsWith("pipe:")
                    && Syscall.IOCTL.call(descriptor, FIONREAD, count.address()) == 0
                    && count.get(ValueLayout.JAVA_INT, 0) > 0;
        } catch (IOException closed) {
            return false;
        }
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
