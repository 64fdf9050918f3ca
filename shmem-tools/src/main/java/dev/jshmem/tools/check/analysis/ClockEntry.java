package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import java.util.function.IntSupplier;

/** One fact that clocks can hold about a thread: up to which tick something is true. It takes room only once it is set. */
final class ClockEntry {
    private final IntSupplier newIndex;
    private int index = -1;

    ClockEntry(IntSupplier newIndex) {
        this.newIndex = newIndex;
    }

    long in(Clock clock) {
        return index < 0 ? 0 : clock.get(index);
    }

    Clock raise(Clock clock, long tick) {
        if (in(clock) >= tick) {
            return clock;
        }
        if (index < 0) {
            index = newIndex.getAsInt();
        }
        return clock.with(index, tick);
    }
}
