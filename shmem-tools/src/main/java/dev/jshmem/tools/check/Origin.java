package dev.jshmem.tools.check;

import dev.jshmem.tool.Listener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/** One PE as the analyst sees it: what it knows, and which of its operations are not complete. */
final class Origin {
    /** A PE's nonblocking barriers. A clock holds the number of the latest that is known to have ended. */
    static final class Barriers {
        /** Their place in clocks; -1 before the first. */
        int clockIndex = -1;

        long started;
    }

    private static final class Context {
        long epoch;
        final Map<Integer, Stream> streams = new HashMap<>();
        final Set<Stream> busy = new HashSet<>();
    }

    final int pe;

    /** The payloads of the put whose signal comes next. */
    final List<RecordedAccess> payloads = new ArrayList<>();

    final Barriers barriers = new Barriers();

    private final IntSupplier newClockIndex;
    private final Map<Integer, Context> contexts = new HashMap<>();
    private Clock clock;

    /** Whether others may know the present tick, so that what happens next needs a new one. */
    private boolean tickIsShared;

    Origin(int pe, IntSupplier newClockIndex) {
        this.pe = pe;
        this.newClockIndex = newClockIndex;
        clock = Clock.START.with(Clock.tickOf(pe), 1);
    }

    Clock clock() {
        return clock;
    }

    /** The tick of something that happens now. */
    long tick() {
        if (tickIsShared) {
            tickIsShared = false;
            clock = clock.with(Clock.tickOf(pe), clock.get(Clock.tickOf(pe)) + 1);
        }
        return clock.get(Clock.tickOf(pe));
    }

    /** What another PE learns by synchronizing with this one now. */
    Clock release() {
        tickIsShared = true;
        return clock;
    }

    /**
     * The same for a nonblocking barrier, which also tells that the default context's earlier operations are complete.
     * This PE itself knows that only when the barrier ends.
     */
    Clock startBarrier() {
        if (barriers.clockIndex < 0) {
            barriers.clockIndex = newClockIndex.getAsInt();
        }
        return release().with(barriers.clockIndex, ++barriers.started);
    }

    /** The same through a flag on a stream, which also tells that what was fenced before it has been delivered. */
    Clock release(Stream stream) {
        return withFences(release(), stream);
    }

    void acquire(Clock other) {
        clock = clock.join(other);
    }

    /** A fetching atomic has come back, so what was fenced before it has been delivered. */
    void answered(Stream stream) {
        clock = withFences(clock, stream);
    }

    Stream stream(int context, int target) {
        return context(context).streams.computeIfAbsent(target, _ -> new Stream(context));
    }

    long epoch(int context) {
        return context(context).epoch;
    }

    /** Notes that an operation is on its way. */
    void issue(Stream stream) {
        if (stream.oldestEpoch < 0) {
            stream.oldestEpoch = epoch(stream.context);
            context(stream.context).busy.add(stream);
        }
    }

    void fence(int context, boolean coversStores) {
        context(context).epoch++;
        if (coversStores) {
            publishStores();
        }
    }

    void quiet(int contextId, int target, boolean coversStores) {
        Context context = context(contextId);
        for (Stream stream :
                target == Listener.EVERY_PE ? List.copyOf(context.busy) : List.of(stream(contextId, target))) {
            stream.nextQuiet.tick = tick();
            stream.nextQuiet = new Stream.Quiet();
            stream.oldestEpoch = -1;
            context.busy.remove(stream);
        }
        if (coversStores) {
            publishStores();
        }
    }

    void publishStores() {
        clock = clock.with(Clock.storesOf(pe), clock.get(Clock.tickOf(pe)));
        tickIsShared = true;
    }

    private Clock withFences(Clock base, Stream stream) {
        long epoch = epoch(stream.context);
        if (stream.oldestEpoch < 0 || stream.oldestEpoch == epoch) {
            return base;
        }
        if (stream.clockIndex < 0) {
            stream.clockIndex = newClockIndex.getAsInt();
        }
        return base.with(stream.clockIndex, epoch);
    }

    private Context context(int id) {
        return contexts.computeIfAbsent(id, _ -> new Context());
    }
}
