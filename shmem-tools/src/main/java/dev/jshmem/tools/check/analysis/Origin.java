package dev.jshmem.tools.check.analysis;

import dev.jshmem.tool.Listener;
import dev.jshmem.tools.check.log.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread of one PE as the analyst sees it: what it knows, and what it has issued. */
final class Origin {
    /** What it knew from a tick on. */
    private record Knowledge(long fromTick, Clock clock) {}

    final int pe;

    /** What it has done. */
    final ClockEntry done;

    /** Its plain stores that a fence, a quiet or a collective has made visible to other PEs. */
    final ClockEntry published;

    private final Origins job;

    /** Its PE's threads, itself included. */
    private final List<Origin> siblings;

    private final Map<Integer, ContextUse> contexts = new HashMap<>();
    private final ContextUse defaultContext;

    /** Oldest first. Another thread may learn of any earlier tick, since Java's synchronization is not in the log. */
    private final Deque<Knowledge> history = new ArrayDeque<>();

    /** For reports. Empty for the thread that initialized the PE. */
    String name = "";

    /** Whether it has run a handler since its last collective. */
    boolean afterMessage;

    /** The access that waits for the next one: a payload for its signal, or a source for its put. */
    @Nullable
    RecordedAccess unpaired;

    /** What its latest nonblocking barrier told the members. */
    Clock atLatestBarrierStart = Clock.START;

    private Clock clock = Clock.START;
    private long tick;
    private long lastStore;

    Origin(int pe, Origins job, List<Origin> siblings) {
        this.pe = pe;
        this.job = job;
        this.siblings = siblings;
        done = new ClockEntry(job);
        published = new ClockEntry(job);
        defaultContext = new ContextUse(0, job);
    }

    Clock clock() {
        return clock;
    }

    long tick() {
        return tick;
    }

    boolean hasSiblings() {
        return siblings.size() > 1;
    }

    /** Before each of its events. */
    void advance(long toTick) {
        if (toTick > tick) {
            tick = toTick;
            clock = done.raise(clock, tick);
        }
    }

    void acquire(Clock other) {
        know(clock.join(other));
    }

    /** Its clock at a tick. If that is too long ago it is a later one, which can hide a race but not invent one. */
    Clock clockAt(long earlierTick) {
        Clock then = history.isEmpty() || history.getFirst().fromTick == 0 ? Clock.START : history.getFirst().clock;
        for (Iterator<Knowledge> latestFirst = history.descendingIterator(); latestFirst.hasNext(); ) {
            Knowledge knowledge = latestFirst.next();
            if (knowledge.fromTick <= earlierTick) {
                then = knowledge.clock;
                break;
            }
        }
        return done.raise(then, earlierTick);
    }

    Stream stream(int context, int target) {
        ContextUse use = use(context);
        if (use == null) {
            use = new ContextUse(context, job);
            contexts.put(context, use);
        }
        return use.stream(target);
    }

    void stored() {
        lastStore = tick;
    }

    // A fence or a quiet acts on what any thread of the PE has issued, as far as this one knows of it.

    void fence(int context, boolean coversStores) {
        Clock next = clock;
        for (Origin sibling : siblings) {
            ContextUse use = sibling.use(context);
            next = use == null ? next : use.fence(next, sibling.done.in(clock));
        }
        know(coversStores ? withStores(next) : next);
    }

    void quiet(int context, int target, boolean coversStores) {
        Clock next = withQuiet(context, target);
        know(coversStores ? withStores(next) : next);
    }

    void publishStores() {
        know(withStores(clock));
    }

    /** Returns what a nonblocking barrier tells the members. This thread too learns it only at the barrier's end. */
    Clock startBarrier() {
        atLatestBarrierStart = withQuiet(0, Listener.EVERY_PE);
        return atLatestBarrierStart;
    }

    private Clock withQuiet(int context, int target) {
        Clock next = clock;
        for (Origin sibling : siblings) {
            ContextUse use = sibling.use(context);
            next = use == null ? next : use.quiet(next, sibling.done.in(clock), target, sibling.equals(this));
        }
        return next;
    }

    /** What is true once an operation on a stream has arrived: so has what was fenced before it. */
    Clock onArrival(Stream stream) {
        Clock next = clock;
        for (int i = 0; i < siblings.size(); i++) {
            ContextUse use = siblings.get(i).use(stream.use.context);
            next = use == null ? next : use.deliver(next, stream.target);
        }
        return next;
    }

    private Clock withStores(Clock base) {
        Clock next = base;
        for (Origin sibling : siblings) {
            next = sibling.published.raise(next, Math.min(sibling.done.in(clock), sibling.lastStore));
        }
        return next;
    }

    private @Nullable ContextUse use(int context) {
        return context == 0 ? defaultContext : contexts.get(context);
    }

    private void know(Clock next) {
        if (next.equals(clock)) {
            return;
        }
        clock = next;
        if (history.isEmpty()) {
            history.add(new Knowledge(0, Clock.START));
        } else if (history.getLast().fromTick == tick) {
            history.removeLast();
        }
        history.add(new Knowledge(tick, next));
        while (history.size() > job.historyLength()) {
            history.removeFirst();
        }
    }
}
