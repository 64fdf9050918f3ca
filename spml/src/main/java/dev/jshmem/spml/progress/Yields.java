package dev.jshmem.spml.progress;

/**
 * Yields the core, and learns when that does harm: beside a thread that computes, each yield gives away a whole time
 * slice, while a thread that sleeps gets the core back as soon as it is woken.
 *
 * <p>All of this is a heuristic, which any thread may overwrite.
 */
final class Yields {
    private static final long SLOW_NANOS = 1_000_000;

    // A compiler thread causes the odd slow yield. Only a run of them shows a thread that computes for good.
    private static final int SLOW_WEIGHT = 8;
    private static final int SLOW_LIMIT = 32;

    private static final long SUSPENSION_NANOS = 20_000_000;

    private long suspendedUntil = System.nanoTime();
    private int slowScore;

    /** Yields unless that has been slow of late. Returns whether another yield is worthwhile in this wait. */
    @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed, never for correctness
    boolean yieldOnce(long nowNanos, boolean canBeWoken) {
        if (nowNanos - suspendedUntil < 0) {
            return false;
        }
        Thread.yield();
        long after = System.nanoTime();
        boolean slow = after - nowNanos > SLOW_NANOS;
        slowScore = slow ? slowScore + SLOW_WEIGHT : Math.max(0, slowScore - 1);
        if (slowScore >= SLOW_LIMIT) {
            slowScore = SLOW_LIMIT - SLOW_WEIGHT;
            suspendedUntil = canBeWoken ? after + SUSPENSION_NANOS : suspendedUntil;
        }
        return !slow;
    }
}
