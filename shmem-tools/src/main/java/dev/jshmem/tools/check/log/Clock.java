package dev.jshmem.tools.check.log;

import java.util.Arrays;

/** A vector clock that never changes: for each index, the latest tick that is known. */
public final class Clock {
    public static final Clock START = new Clock(new long[0]);

    private final long[] ticks;

    private Clock(long[] ticks) {
        this.ticks = ticks;
    }

    /** Every index from this one on has tick 0. */
    public int size() {
        return ticks.length;
    }

    public long get(int index) {
        return index < ticks.length ? ticks[index] : 0;
    }

    public Clock with(int index, long tick) {
        if (get(index) >= tick) {
            return this;
        }
        long[] later = Arrays.copyOf(ticks, Math.max(ticks.length, index + 1));
        later[index] = tick;
        return new Clock(later);
    }

    /** What is known to either. It is this very clock if the other adds nothing. */
    public Clock join(Clock other) {
        if (covers(other)) {
            return this;
        }
        if (other.covers(this)) {
            return other;
        }
        long[] later = Arrays.copyOf(other.ticks, Math.max(ticks.length, other.ticks.length));
        for (int i = 0; i < ticks.length; i++) {
            later[i] = Math.max(later[i], ticks[i]);
        }
        return new Clock(later);
    }

    /** What is known to both. */
    public Clock meet(Clock other) {
        long[] earlier = new long[Math.min(ticks.length, other.ticks.length)];
        Arrays.setAll(earlier, i -> Math.min(ticks[i], other.ticks[i]));
        return new Clock(earlier);
    }

    public boolean covers(Clock other) {
        for (int i = 0; i < other.ticks.length; i++) {
            if (get(i) < other.ticks[i]) {
                return false;
            }
        }
        return true;
    }
}
