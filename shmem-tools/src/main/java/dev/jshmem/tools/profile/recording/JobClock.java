package dev.jshmem.tools.profile.recording;

/**
 * Turns this PE's {@link System#nanoTime} into PE 0's. Between two comparisons of the clocks it takes them to drift
 * evenly.
 */
public record JobClock(Comparison first, Comparison last) {
    /** For a PE that shares PE 0's clock. */
    public static final JobClock SHARED = new JobClock(Comparison.SAME, Comparison.SAME);

    /** When this PE's clock read {@code nanos}, PE 0's was {@code offset} ahead, give or take {@code errorNanos}. */
    public record Comparison(long nanos, long offset, long errorNanos) {
        public static final Comparison SAME = new Comparison(0, 0, 0);
    }

    public long toJobTime(long nanos) {
        long between = last.nanos - first.nanos;
        double progress = between <= 0 ? 0 : Math.clamp((double) (nanos - first.nanos) / between, 0, 1);
        return nanos + first.offset + Math.round(progress * (last.offset - first.offset));
    }

    public long errorNanos() {
        return Math.max(first.errorNanos, last.errorNanos);
    }
}
