package dev.jshmem.tools.profile;

import dev.jshmem.Phase;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The time that one PE's threads have spent in each phase, and have waited in it. A phase includes its inner ones. */
final class PhaseTimes {
    static final String OVERFLOW = "further phases";

    /** Between the names in a phase's path. */
    private static final String SEPARATOR = " > ";

    /** The most threads whose open phases are ended with the job. */
    private static final int MAX_THREADS = 1024;

    /** A phase that is nested more deeply counts only as part of those around it. */
    private static final int MAX_DEPTH = 8;

    /** One thread's open phases, and how long it has waited so far. */
    static final class Stack {
        /** Only its thread writes it. */
        long waitedNanos;

        private @Nullable Open innermost;
    }

    private final LongSupplier clock;
    private final Map<String, Tally> times = new TreeMap<>();
    private final Map<String, Tally> waits = new TreeMap<>();
    private final Set<Open> outermost = new HashSet<>();

    /** The clock stands still while the profile is paused. */
    PhaseTimes(LongSupplier clock) {
        this.clock = clock;
    }

    synchronized Phase begin(Stack stack, String name) {
        Open outer = stack.innermost;
        if (outer != null && outer.depth == MAX_DEPTH) {
            return () -> {};
        }
        Open phase = new Open(stack, outer, name);
        stack.innermost = phase;
        if (outer == null && outermost.size() < MAX_THREADS) {
            outermost.add(phase);
        }
        return phase;
    }

    /** Ends the phases that the program has left open. */
    synchronized void endAll() {
        List.copyOf(outermost).forEach(Open::close);
    }

    /** By path. */
    synchronized Map<String, Tally> times() {
        return new TreeMap<>(times);
    }

    synchronized Map<String, Tally> waits() {
        return new TreeMap<>(waits);
    }

    private final class Open implements Phase {
        private final Stack stack;
        private final @Nullable Open outer;
        private final String path;
        private final int depth;
        private final long startNanos = clock.getAsLong();
        private final long waitedBefore;
        private boolean ended;

        Open(Stack stack, @Nullable Open outer, String name) {
            this.stack = stack;
            this.outer = outer;
            path = outer == null ? name : outer.path + SEPARATOR + name;
            depth = outer == null ? 1 : outer.depth + 1;
            waitedBefore = stack.waitedNanos;
        }

        @Override
        public void close() {
            synchronized (PhaseTimes.this) {
                for (Open phase = stack.innermost; !ended && phase != null; phase = stack.innermost) {
                    phase.end();
                }
            }
        }

        private void end() {
            long nanos = clock.getAsLong() - startNanos;
            long waited = stack.waitedNanos - waitedBefore;
            Tally.of(times, path, OVERFLOW).add(1, nanos, nanos);
            Tally.of(waits, path, OVERFLOW).add(1, waited, waited);
            ended = true;
            stack.innermost = outer;
            outermost.remove(this);
        }
    }
}
