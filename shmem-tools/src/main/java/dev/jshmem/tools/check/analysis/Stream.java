package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import java.util.function.IntSupplier;

/** The operations of one thread, on one context, to one target: what a fence orders. */
final class Stream {
    final ContextUse use;
    final int target;

    /** A quiet of this target alone has completed them. */
    final ClockEntry completed;

    /** A later operation behind a fence has arrived, so those that fences order have too. */
    final ClockEntry delivered;

    long lastIssued;

    Stream(ContextUse use, int target, IntSupplier newIndex) {
        this.use = use;
        this.target = target;
        completed = new ClockEntry(newIndex);
        delivered = new ClockEntry(newIndex);
    }

    boolean isComplete(Clock clock, long tick) {
        return use.completed.in(clock) >= tick || completed.in(clock) >= tick;
    }
}
