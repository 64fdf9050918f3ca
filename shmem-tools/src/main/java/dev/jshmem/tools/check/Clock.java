package dev.jshmem.tools.check;

import java.util.Arrays;

/**
 * What a PE knows to have happened: a vector clock that never changes. For each PE it has the latest tick, and the tick
 * up to which that PE's plain stores have been fenced; after those, for each {@link Stream}, the fences delivered,
 * and for each PE that has any, the nonblocking barriers ended.
 */
final class Clock {
    static final Clock START = new Clock(new long[0]);

    private final long[] ticks;

    private Clock(long[] ticks) {
        this.ticks = ticks;
    }

    static int tickOf(int pe) {
        return 2 * pe;
    }

    static int storesOf(int pe) {
        return 2 * pe + 1;
    }

    long get(int index) {
        return index < ticks.length ? ticks[index] : 0;
    }

    Clock with(int index, long tick) {
        if (get(index) >= tick) {
            return this;
        }
        long[] later = Arrays.copyOf(ticks, Math.max(ticks.length, index + 1));
        later[index] = tick;
        return new Clock(later);
    }

    /** What is known to either. */
    Clock join(Clock other) {
        if (covers(other)) {
            return this;
        }
        long[] later = Arrays.copyOf(other.ticks, Math.max(ticks.length, other.ticks.length));
        for (int i = 0; i < ticks.length; i++) {
            later[i] = Math.max(later[i], ticks[i]);
        }
        return new Clock(later);
    }

    /** What is known to both. */
    Clock meet(Clock other) {
        long[] earlier = new long[Math.min(ticks.length, other.ticks.length)];
        Arrays.setAll(earlier, i -> Math.min(ticks[i], other.ticks[i]));
        return new Clock(earlier);
    }

    boolean covers(Clock other) {
        for (int i = 0; i < other.ticks.length; i++) {
            if (get(i) < other.ticks[i]) {
                return false;
            }
        }
        return true;
    }
}
