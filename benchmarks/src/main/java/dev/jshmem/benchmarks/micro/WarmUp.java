package dev.jshmem.benchmarks.micro;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Decides when a loop is warm: it has run often enough for C2 to take it, and the compilers have gone idle. */
final class WarmUp {
    private static final long ITERATIONS_FOR_C2 = 20_000;
    private static final int IDLE_LAPS = 4;
    private static final long FULL_LAP_NANOS = 5_000_000;

    /** A loop that is never faster than this spends its time in copies, compiled or not. One slow lap proves nothing. */
    private static final long BULK_NANOS = 10_000_000;

    private final long began = System.nanoTime();
    private final long patienceNanos;
    private final List<ProcessHandle> watched;
    private long iterations;
    private long fastestIterationNanos = Long.MAX_VALUE;
    private int idleLaps;

    /** The first loop of a job also waits for the code that all loops share. */
    WarmUp(int pes, boolean first) {
        // Each PE compiles for itself, and with many PEs they do it on shared cores.
        patienceNanos = (first ? 4_000_000_000L : 1_500_000_000L) + pes * 250_000_000L;
        // Every PE, since one that compiles holds up the others.
        watched = ProcessHandle.current().parent().orElseThrow().descendants().toList();
    }

    boolean isOverAfter(long lapIterations, long lapNanos) {
        iterations += lapIterations;
        fastestIterationNanos = Math.min(fastestIterationNanos, lapNanos / lapIterations);
        if (lapNanos >= FULL_LAP_NANOS) {
            idleLaps = watched.stream().anyMatch(WarmUp::isCompiling) ? 0 : idleLaps + 1;
        }
        long elapsed = System.nanoTime() - began;
        boolean bulk = fastestIterationNanos >= BULK_NANOS && elapsed >= patienceNanos / 4;
        boolean ranEnough = iterations >= ITERATIONS_FOR_C2 || bulk || elapsed >= patienceNanos;
        return (ranEnough && idleLaps >= IDLE_LAPS) || elapsed >= 2 * patienceNanos;
    }

    /** Asks the kernel, because the JVM's own counters show a compilation only once it has ended. */
    private static boolean isCompiling(ProcessHandle process) {
        File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
            try (var in = new FileInputStream(new File(thread, "stat"))) {
                if (new String(in.readNBytes(40), StandardCharsets.ISO_8859_1).contains(" CompilerThre) R")) {
                    return true;
                }
            } catch (IOException _) {
                // The thread ended after it was listed, so it compiles nothing.
            }
        }
        return false;
    }
}
