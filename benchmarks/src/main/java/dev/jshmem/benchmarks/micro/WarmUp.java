package dev.jshmem.benchmarks.micro;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Decides when a loop is warm: it has run often enough for C2 to take it, the compilers have gone idle, and its laps have
 * stopped getting quicker.
 */
final class WarmUp {
    /** For each PE, since some code runs only on the last one to reach a barrier, and C2 must have taken that too. */
    private static final long ITERATIONS_PER_PE = 10_000;

    private static final int IDLE_LAPS = 4;
    private static final long FULL_LAP_NANOS = 5_000_000;

    /** A loop that is never faster than this spends its time in copies, compiled or not. One slow lap proves nothing. */
    private static final long BULK_NANOS = 10_000_000;

    /** A lap is quicker if it takes less than this share of the time of the last one that was. */
    private static final double GAIN = 0.8;

    private final LongSupplier clock;
    private final BooleanSupplier compiling;
    private final long began;
    private final long patienceNanos;
    private final long iterationsForC2;
    private long iterations;
    private long fastestIterationNanos = Long.MAX_VALUE;
    private int idleLaps;
    private double timeToBeat = Double.MAX_VALUE;
    private long gainedAt;

    /** The first loop of a job also waits for the code that all loops share. */
    WarmUp(int pes, boolean first, LongSupplier clock, BooleanSupplier compiling) {
        this.clock = clock;
        this.compiling = compiling;
        began = clock.getAsLong();
        iterationsForC2 = Math.max(2, pes) * ITERATIONS_PER_PE;
        // Each PE compiles for itself, and with many PEs they do it on shared cores.
        patienceNanos = (first ? 4_000_000_000L : 1_500_000_000L) + pes * 250_000_000L;
    }

    /** Takes the iterations and the time of a lap's long run. Its short runs are not counted. */
    boolean isOverAfter(long lapIterations, long lapNanos) {
        iterations += lapIterations;
        fastestIterationNanos = Math.min(fastestIterationNanos, lapNanos / lapIterations);
        if (lapNanos >= FULL_LAP_NANOS) {
            idleLaps = compiling.getAsBoolean() ? 0 : idleLaps + 1;
        }
        long elapsed = clock.getAsLong() - began;
        if ((double) lapNanos / lapIterations < timeToBeat) {
            timeToBeat = GAIN * lapNanos / lapIterations;
            gainedAt = elapsed;
        }
        boolean level = gainedAt <= elapsed * 3 / 4;
        boolean bulk = fastestIterationNanos >= BULK_NANOS && elapsed >= patienceNanos / 4;
        boolean ranEnough = iterations >= iterationsForC2 || bulk || elapsed >= patienceNanos;
        return (ranEnough && level && idleLaps >= IDLE_LAPS) || elapsed >= 2 * patienceNanos;
    }
}
