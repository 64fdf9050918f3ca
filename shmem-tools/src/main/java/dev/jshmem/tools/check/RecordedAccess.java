package dev.jshmem.tools.check;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One call's access to one PE's copy of a block, and the rule for when it is known to be complete.
 *
 * <p>In the log: block and owner, offset, run, stride, runs, context with traits and width, and last the value if it is
 * known or else the stream's target.
 */
final class RecordedAccess {
    static final int WRITE = 1;
    static final int ATOMIC = 1 << 1;

    /** A plain store to the PE's own memory, which others may rely on only after a fence, quiet or collective. */
    static final int STORE = 1 << 2;

    /** Not complete when its call returns. */
    static final int PENDING = 1 << 3;

    /** Ordered by fences. */
    static final int FENCED = 1 << 4;

    /** A write that a wait can synchronize with. */
    static final int FLAG = 1 << 5;

    /** A flag that builds on the value before it. */
    static final int UPDATE = 1 << 6;

    static final int KNOWN_VALUE = 1 << 7;

    /** The data of a put with signal. */
    static final int PAYLOAD = 1 << 8;

    private static final long[] NO_WITNESSES = {};

    final int origin;
    final int site;
    final int traits;
    final int width;
    final long start;
    final long end;

    /** The origin's tick at the call. */
    final long tick;

    /** Null for a local access or a blocking get. */
    final @Nullable Stream stream;

    private final long epoch;
    private final Stream.@Nullable Quiet quiet;

    /** Those that would complete it, and how many had started before it. */
    private final Origin.@Nullable Barriers barriers;

    private final long earlierBarriers;

    /** Pairs of a PE and its tick at which it saw this very write arrive, or its signal. */
    private long[] witnesses = NO_WITNESSES;

    /** Set when its witnesses can no longer be tracked. It then races with nothing. */
    private boolean forgotten;

    RecordedAccess(Event event, Origin by) {
        origin = by.pe;
        site = event.site();
        traits = event.low(6) >>> 8;
        width = event.low(6) & 0xff;
        start = event.word(2);
        end = start + (event.word(5) - 1) * event.word(4) + event.word(3);
        // Runs of flags share a tick, and so one clock, unless something that counts comes between them.
        tick = is(FLAG) && is(PENDING) ? by.clock().get(Clock.tickOf(origin)) : by.tick();
        stream = is(PENDING | FENCED) ? by.stream(event.high(6), is(KNOWN_VALUE) ? event.low(1) : event.low(7)) : null;
        epoch = stream == null ? 0 : by.epoch(stream.context);
        quiet = stream != null && is(PENDING) ? stream.nextQuiet : null;
        barriers = stream != null && stream.context == 0 ? by.barriers : null;
        earlierBarriers = by.barriers.started;
    }

    /** Whether it has any of these traits. */
    boolean is(int anyOf) {
        return (traits & anyOf) != 0;
    }

    /** Whether a nonblocking collective makes it. Each has a context of its own, which its end quiets. */
    boolean isOfPendingCollective() {
        return stream != null && stream.context < 0;
    }

    /** Whether its origin has since started a nonblocking barrier, which completes it. */
    boolean isBeforeBarrier() {
        return is(PENDING) && barriers != null && barriers.started > earlierBarriers;
    }

    boolean conflictsWith(RecordedAccess other) {
        return (is(WRITE) || other.is(WRITE)) && !(is(ATOMIC) && other.is(ATOMIC));
    }

    /** Whether this is complete before a later access starts, whose origin has this clock. */
    boolean precedes(RecordedAccess later, Clock clock) {
        return (quiet == null ? origin == later.origin : sharesStreamWith(later) && epoch < later.epoch)
                || isKnownTo(clock);
    }

    /** Whether a fence between the two would order them. */
    boolean sharesStreamWith(RecordedAccess other) {
        return stream != null && stream.equals(other.stream) && is(FENCED) && other.is(FENCED);
    }

    boolean isKnownTo(Clock clock) {
        if (forgotten) {
            return true;
        }
        if (quiet == null || stream == null) {
            return clock.get(is(STORE) ? Clock.storesOf(origin) : Clock.tickOf(origin)) >= tick;
        }
        if (clock.get(Clock.tickOf(origin)) >= quiet.tick
                || (barriers != null && barriers.clockIndex >= 0 && clock.get(barriers.clockIndex) > earlierBarriers)
                || (is(FENCED) && stream.clockIndex >= 0 && clock.get(stream.clockIndex) > epoch)) {
            return true;
        }
        for (int i = 0; i < witnesses.length; i += 2) {
            if (clock.get(Clock.tickOf((int) witnesses[i])) >= witnesses[i + 1]) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if this PE was a witness already. */
    boolean addWitness(int pe, long atTick) {
        for (int i = 0; i < witnesses.length; i += 2) {
            if (witnesses[i] == pe) {
                return false;
            }
        }
        witnesses = Arrays.copyOf(witnesses, witnesses.length + 2);
        witnesses[witnesses.length - 2] = pe;
        witnesses[witnesses.length - 1] = atTick;
        return true;
    }

    void forget() {
        forgotten = true;
    }
}
