package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Traits;
import org.jspecify.annotations.Nullable;

/**
 * A store to one element that a wait could synchronize with, together with the updates that have built on it, and what
 * seeing it proves. It links to the stores before it, and never changes.
 */
final class Flag {
    private static final int MAX_STORES = 64;
    private static final int MAX_ARRIVALS = 1024;

    /** How far back an access is looked for before it is listed again. */
    private static final int RECENT_ARRIVALS = 16;

    /** The accesses that have arrived once it is seen, latest first. */
    private record Arrival(RecordedAccess access, @Nullable Arrival next, int count) {}

    private final boolean valueIsKnown;
    private final long value;
    private final boolean updated;
    private final Clock clock;
    private final @Nullable Arrival arrivals;
    private final @Nullable Flag previous;
    private final int stores;

    private Flag(
            boolean valueIsKnown,
            long value,
            boolean updated,
            Clock clock,
            @Nullable Arrival arrivals,
            @Nullable Flag previous) {
        this.valueIsKnown = valueIsKnown;
        this.value = value;
        this.updated = updated;
        this.clock = clock;
        this.arrivals = arrivals;
        this.previous = previous;
        stores = previous == null ? 1 : previous.stores + 1;
    }

    /** The flag after one more write, whose arrival proves {@code clock}, and that the {@code payload} has arrived. */
    @SuppressWarnings("ReferenceEquality") // a record's equals would walk the list
    static Flag after(
            @Nullable Flag before, RecordedAccess write, long value, Clock clock, @Nullable RecordedAccess payload) {
        if (before != null && write.is(Traits.UPDATE)) {
            Clock all = before.clock.join(clock);
            Arrival arrivals = add(add(before.arrivals, payload), write);
            boolean same = before.updated && all.equals(before.clock) && arrivals == before.arrivals;
            return same ? before : new Flag(before.valueIsKnown, before.value, true, all, arrivals, before.previous);
        }
        Flag previous = before != null && before.stores == MAX_STORES ? before.latest(MAX_STORES / 2) : before;
        return new Flag(write.is(Traits.KNOWN_VALUE), value, false, clock, add(add(null, payload), write), previous);
    }

    /**
     * Lets a thread learn from the stores that can have given the value that it saw at an offset, back to the latest that
     * stored this very value. The later ones may have come only after it looked.
     */
    void seen(Origin reader, long offset, long bits) {
        for (Flag flag = this; flag != null; flag = flag.previous) {
            boolean stored = flag.valueIsKnown && flag.value == bits;
            if (stored || flag.updated || !flag.valueIsKnown) {
                reader.acquire(flag.clock);
                flag.addWitness(reader, offset);
            }
            if (stored) {
                return;
            }
        }
    }

    private void addWitness(Origin reader, long offset) {
        for (Arrival arrival = arrivals; arrival != null; arrival = arrival.next) {
            // A thread that has witnessed one has witnessed all before it, unless it saw a burst while that was open.
            if (!arrival.access.addWitness(reader, offset) && !arrival.access.is(Traits.OF_BURST)) {
                return;
            }
        }
    }

    /** Whether seeing it would tell nobody anything new. */
    boolean isSpent(Clock knownEverywhere) {
        for (Arrival arrival = arrivals; arrival != null; arrival = arrival.next) {
            if (!arrival.access.isKnownTo(knownEverywhere)) {
                return false;
            }
        }
        return knownEverywhere.covers(clock) && (previous == null || previous.isSpent(knownEverywhere));
    }

    /** An estimate of the memory that it keeps alive. */
    long bytes() {
        return Footprint.OBJECT * (1L + (arrivals == null ? 0 : 3L * arrivals.count))
                + Footprint.of(clock)
                + (previous == null ? 0 : previous.bytes());
    }

    /** Keeps so many stores. The oldest of those stands for all before it. */
    private Flag latest(int kept) {
        if (kept > 1 && previous != null) {
            return new Flag(valueIsKnown, value, updated, clock, arrivals, previous.latest(kept - 1));
        }
        Clock all = clock;
        for (Flag dropped = previous; dropped != null; dropped = dropped.previous) {
            all = all.join(dropped.clock);
            forget(dropped.arrivals);
        }
        return new Flag(false, 0, true, all, arrivals, null);
    }

    private static @Nullable Arrival add(@Nullable Arrival arrivals, @Nullable RecordedAccess access) {
        if (access == null
                || !access.is(Traits.PENDING)
                || (access.is(Traits.OF_BURST) && isRecent(arrivals, access))) {
            return arrivals;
        }
        Arrival rest =
                arrivals != null && arrivals.count == MAX_ARRIVALS ? latest(arrivals, MAX_ARRIVALS / 2) : arrivals;
        return new Arrival(access, rest, rest == null ? 1 : rest.count + 1);
    }

    private static boolean isRecent(@Nullable Arrival arrivals, RecordedAccess access) {
        Arrival arrival = arrivals;
        for (int i = 0; i < RECENT_ARRIVALS && arrival != null; i++, arrival = arrival.next) {
            if (arrival.access.equals(access)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Arrival latest(@Nullable Arrival arrivals, int kept) {
        if (arrivals == null || kept == 0) {
            forget(arrivals);
            return null;
        }
        return new Arrival(arrivals.access, latest(arrivals.next, kept - 1), kept);
    }

    private static void forget(@Nullable Arrival arrivals) {
        for (Arrival arrival = arrivals; arrival != null; arrival = arrival.next) {
            arrival.access.forget();
        }
    }
}
