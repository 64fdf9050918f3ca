package dev.jshmem.tools.check.analysis;

import static dev.jshmem.tools.check.log.Traits.ATOMIC;
import static dev.jshmem.tools.check.log.Traits.FENCED;
import static dev.jshmem.tools.check.log.Traits.FLOATING;
import static dev.jshmem.tools.check.log.Traits.PENDING;
import static dev.jshmem.tools.check.log.Traits.STORE;
import static dev.jshmem.tools.check.log.Traits.WRITE;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.Traits;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call's access to one PE's copy of a block or to a buffer, and the rule for when it is known to be complete. */
final class RecordedAccess {
    private static final long ALL_ELEMENTS = -1;

    /** A thread that saw this very write arrive, or its signal, and its tick then. */
    private record Witness(
            Origin origin, long tick, @Nullable Witness next) {}

    final Origin origin;
    final String thread;

    /** Whether it may be a handler's. */
    final boolean afterMessage;

    final int site;
    final int traits;
    final int width;
    final long start;
    final long end;
    final long tick;

    /** Null for a local access or a blocking get. */
    final @Nullable Stream stream;

    /** For the source of a nonblocking put: the put's write. Once that has arrived, the source has been read. */
    @Nullable
    RecordedAccess destination;

    /** By element for a burst, which stands for many atomics. */
    private @Nullable Map<Long, Witness> witnesses;

    /** Set when its witnesses can no longer be tracked. It then races with nothing. */
    private boolean forgotten;

    /** Whether it has been reported with a later access. */
    boolean reported;

    /** The last measurement of memory that counted it. */
    int measured;

    RecordedAccess(Event event, Origin origin, @Nullable Stream stream) {
        this.origin = origin;
        this.stream = stream;
        thread = origin.name;
        afterMessage = origin.afterMessage;
        site = event.site();
        traits = event.traits();
        width = event.width();
        start = event.word(2);
        end = start + (event.runs() - 1) * event.word(4) + event.word(3);
        tick = event.tick();
    }

    /** Whether it has any of these traits. */
    boolean is(int anyOf) {
        return (traits & anyOf) != 0;
    }

    boolean isOnOneElement() {
        return end - start == width;
    }

    int context() {
        return stream == null ? 0 : stream.use.context;
    }

    /** Whether a nonblocking collective makes it. Each has a context of its own, which its end quiets. */
    boolean isOfPendingCollective() {
        return context() < 0;
    }

    boolean conflictsWith(RecordedAccess other) {
        return (is(WRITE) || other.is(WRITE)) && !(is(ATOMIC) && other.is(ATOMIC) && hasTypeOf(other));
    }

    boolean hasTypeOf(RecordedAccess other) {
        return width == other.width && is(FLOATING) == other.is(FLOATING);
    }

    /** Whether a later access stands for this one, as any that could race with this one would race with it. */
    boolean isSupersededBy(RecordedAccess later) {
        // What a plain write does not follow has been reported with it.
        return (later.is(WRITE) && !later.is(ATOMIC | Traits.PAST))
                || (origin.equals(later.origin)
                        && traits == later.traits
                        && width == later.width
                        && tick <= later.tick
                        && Objects.equals(stream, later.stream));
    }

    /** Whether this is complete, on all its elements, before a later access starts. */
    boolean precedes(RecordedAccess later) {
        Clock clock = later.origin.clock();
        if (stream != null && is(PENDING)) {
            return isKnownTo(clock) || (sharesTargetWith(later) && stream.use.fenced.in(clock) >= tick);
        }
        return origin.pe == later.origin.pe ? origin.done.in(clock) >= tick : isKnownTo(clock);
    }

    /**
     * The first offset in a range at which the two race, or else its end. This one may have come first although it is later
     * in the log, if it was made during a {@link Burst}.
     */
    long firstRaceWith(RecordedAccess earlier, long from, long to) {
        Clock earlierClock = earlier.origin.clockAt(earlier.tick);
        if (!origin.equals(earlier.origin) && !is(PENDING) && isKnownTo(earlierClock)) {
            return to;
        }
        long offset = from;
        while (offset < to && (earlier.isWitnessedAt(offset, origin.clock()) || isWitnessedAt(offset, earlierClock))) {
            offset++;
        }
        return offset;
    }

    /** Whether a fence between the two would order them. */
    boolean sharesTargetWith(RecordedAccess other) {
        return is(FENCED)
                && other.is(FENCED)
                && stream != null
                && other.stream != null
                && origin.pe == other.origin.pe
                && stream.target == other.stream.target
                && context() == other.context();
    }

    /** Whether it is complete on all its elements, for any PE with this clock. */
    boolean isKnownTo(Clock clock) {
        if (stream == null || !is(PENDING)) {
            return (is(STORE) ? origin.published : origin.done).in(clock) >= tick;
        }
        return forgotten
                || stream.isComplete(clock, tick)
                || (is(FENCED) && stream.delivered.in(clock) >= tick)
                || isWitnessed(ALL_ELEMENTS, clock)
                || (destination != null && destination.isKnownTo(clock));
    }

    /** A thread has seen it arrive, by the flag at an offset. Returns false if that thread was a witness already. */
    boolean addWitness(Origin reader, long offset) {
        if (witnesses == null) {
            witnesses = HashMap.newHashMap(1);
        }
        long element = is(Traits.OF_BURST) ? offset : ALL_ELEMENTS;
        Witness first = witnesses.get(element);
        for (Witness witness = first; witness != null; witness = witness.next) {
            if (witness.origin.equals(reader)) {
                return false;
            }
        }
        witnesses.put(element, new Witness(reader, reader.tick(), first));
        return true;
    }

    int witnessedElements() {
        return witnesses == null ? 0 : witnesses.size();
    }

    void forget() {
        forgotten = true;
    }

    private boolean isWitnessedAt(long offset, Clock clock) {
        return is(Traits.OF_BURST) && isWitnessed(offset - Math.floorMod(offset - start, width), clock);
    }

    private boolean isWitnessed(long element, Clock clock) {
        for (Witness witness = witnesses == null ? null : witnesses.get(element);
                witness != null;
                witness = witness.next) {
            if (witness.origin.done.in(clock) >= witness.tick) {
                return true;
            }
        }
        return false;
    }
}
