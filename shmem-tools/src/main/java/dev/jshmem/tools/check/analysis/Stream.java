package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The operations of one thread, on one context, to one target: what a fence orders. */
final class Stream {
    private static final int RECENT_UPDATES = 4;

    final ContextUse use;
    final int target;

    /** A quiet of this target alone has completed them. */
    final ClockEntry completed;

    /** A later operation behind a fence has arrived, so those that fences order have too. */
    final ClockEntry delivered;

    private final @Nullable RecordedAccess[] recentUpdates = new RecordedAccess[RECENT_UPDATES];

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

    /** One record stands for all the atomics that a loop sends with nothing else between them. */
    RecordedAccess update(Event event, Origin by) {
        int slot = event.site() % RECENT_UPDATES;
        RecordedAccess recent = recentUpdates[slot];
        if (recent == null || !recent.absorb(event)) {
            recent = new RecordedAccess(event, by, this);
            recentUpdates[slot] = recent;
        }
        return recent;
    }
}
