package dev.jshmem.tools.check.analysis;

import dev.jshmem.tool.Listener;
import dev.jshmem.tools.check.log.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** One thread's operations on one context. Any thread of the PE that knows of them can fence or complete them. */
final class ContextUse {
    private static final int NO_TARGET = -1;
    private static final int SEVERAL_TARGETS = -2;

    final int context;

    /** A fence has followed them. */
    final ClockEntry fenced;

    /** A quiet has completed them. */
    final ClockEntry completed;

    private final IntSupplier newIndex;
    private final Map<Integer, Stream> streams = new HashMap<>();

    /** The tick of the latest that did not complete in its call. */
    long lastIssued;

    /** Of all that were issued since its thread last knew them all to be complete. */
    private int soleTarget = NO_TARGET;

    ContextUse(int context, IntSupplier newIndex) {
        this.context = context;
        this.newIndex = newIndex;
        fenced = new ClockEntry(newIndex);
        completed = new ClockEntry(newIndex);
    }

    Stream stream(int target) {
        Stream stream = streams.get(target);
        if (stream == null) {
            stream = new Stream(this, target, newIndex);
            streams.put(target, stream);
        }
        return stream;
    }

    /** Notes that an operation is on its way. The clock is its thread's. */
    void issue(Stream stream, long tick, Clock clock) {
        boolean first = completed.in(clock) >= lastIssued;
        soleTarget = first || soleTarget == stream.target ? stream.target : SEVERAL_TARGETS;
        lastIssued = Math.max(lastIssued, tick);
        stream.lastIssued = lastIssued;
    }

    /** Adds a fence of what was issued up to a tick. */
    Clock fence(Clock clock, long tick) {
        long last = Math.min(tick, lastIssued);
        return last > completed.in(clock) ? fenced.raise(clock, last) : clock;
    }

    /** Adds a quiet of what was issued up to a tick. {@code own} says that the clock is this thread's. */
    Clock quiet(Clock clock, long tick, int target, boolean own) {
        // An entry for each target would make every clock grow with the square of the PEs.
        if (target == Listener.EVERY_PE || (own && target == soleTarget)) {
            return completed.raise(clock, Math.min(tick, lastIssued));
        }
        Stream stream = streams.get(target);
        return stream == null ? clock : stream.completed.raise(clock, Math.min(tick, stream.lastIssued));
    }

    /** Adds that what the clock knows to be fenced has been delivered to a target. */
    Clock deliver(Clock clock, int target) {
        long fence = fenced.in(clock);
        Stream stream = fence > completed.in(clock) ? streams.get(target) : null;
        if (stream == null) {
            return clock;
        }
        long last = Math.min(fence, stream.lastIssued);
        return stream.isComplete(clock, last) ? clock : stream.delivered.raise(clock, last);
    }
}
