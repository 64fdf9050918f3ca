package dev.jshmem.global;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.Team;
import dev.jshmem.global.WantedElements.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of a plan. Each owner puts the wanted elements in their taker's inbox, with a signal.
 *
 * <p>Rounds use two inboxes in turn, so a put may come once the taker has read the round before the last. If the taker
 * also gives, its data of the last round has proved that. Otherwise it sends a bare signal when it has read a round.
 */
final class PlannedGather<A extends SymmetricArray<A>, J> implements GatherPlan<J> {
    private static final int INBOXES = 2;
    private static final int CACHE_LINE_BYTES = 64;

    // A call holds BUSY. One that throws after its checks leaves FAILED, since it may have sent half a round.
    private static final int FINISHED = 0;
    private static final int STARTED = 1;
    private static final int BUSY = 2;
    private static final int FAILED = 3;
    private static final int CLOSED = 4;

    /** A member that takes elements from this one, gives it some, or both. */
    private static final class Neighbour {
        final int pe;
        final int worldPe;
        final boolean gives;
        final Selection taken;
        final int inboxOffset;
        long lastSignalled;

        Neighbour(Team team, int pe, boolean gives, Request request) {
            this.pe = pe;
            this.gives = gives;
            worldPe = team.worldPe(pe);
            taken = new Selection(request.localIndices());
            inboxOffset = request.inboxOffset();
        }
    }

    /** A list of neighbours. They are few, and the JIT prepares a loop over an array at more cost than a turn has. */
    private record Chain(Neighbour first, @Nullable Chain rest) {
        static @Nullable Chain of(List<Neighbour> all, Predicate<Neighbour> included) {
            Chain chain = null;
            for (Neighbour neighbour : all.reversed()) {
                chain = included.test(neighbour) ? new Chain(neighbour, chain) : chain;
            }
            return chain;
        }
    }

    private final SpreadArray<A, J> array;
    private final TypedCalls<A, J> calls;
    private final Member member;
    private final Neighbour self;

    private final List<Neighbour> neighbours = new ArrayList<>();

    /** Those that may make {@code start} wait come last, so that they delay no other. */
    private final @Nullable Chain takers;

    private final @Nullable Chain givers;
    private final @Nullable Chain oneWayGivers;
    private final Selection places;
    private final J packed;
    private final long inboxStride;
    private final A inboxes;
    private final RoundSignals signals;
    private final AtomicInteger state = new AtomicInteger(FINISHED);
    private long round;

    /** Collective. {@code asked} has what each member wants of this one. */
    PlannedGather(SpreadArray<A, J> array, WantedElements wanted, List<Request> asked) {
        this.array = array;
        calls = array.calls;
        member = array.member;
        places = wanted.places;
        Team team = member.team;
        self = new Neighbour(team, member.number, true, asked.get(member.number));
        int longestPacked = self.taken.count;
        for (int step = 1; step < asked.size(); step++) {
            int pe = (member.number + step) % asked.size();
            Neighbour other = new Neighbour(team, pe, wanted.requests.get(pe).localIndices().length > 0, asked.get(pe));
            if (other.gives || other.taken.count > 0) {
                neighbours.add(other);
                longestPacked = Math.max(longestPacked, other.taken.isOneRun() ? 0 : other.taken.count);
            }
        }
        neighbours.sort(Comparator.comparing(other -> !other.gives));
        takers = Chain.of(neighbours, other -> other.taken.count > 0);
        givers = Chain.of(neighbours, other -> other.gives);
        oneWayGivers = Chain.of(neighbours, other -> other.taken.count == 0);
        packed = calls.newArray(longestPacked);

        int lineLength = CACHE_LINE_BYTES / calls.width();
        inboxStride = Math.ceilDiv(team.reduceLong(Reduction.MAX, wanted.inboxLength), lineLength) * lineLength;
        inboxes = calls.allocate(team, INBOXES * inboxStride).named("the inboxes of a gather plan");
        try {
            signals = new RoundSignals(member);
        } catch (HeapExhaustedException onEveryMember) {
            inboxes.free();
            throw onEveryMember;
        }
    }

    @Override
    public void start() {
        send(null, 0);
    }

    @Override
    public void start(J part, int offset) {
        member.checkRange("start", "the Java array", offset, array.local.length(), calls.length(part));
        send(part, offset);
    }

    /** With no Java array, the values come from the global array. */
    private void send(@Nullable J part, int offset) {
        enter("start", FINISHED);
        int next = FAILED;
        try {
            round++;
            for (Chain takers = this.takers; takers != null; takers = takers.rest) {
                Neighbour taker = takers.first;
                if (!taker.gives && round > INBOXES) {
                    signals.await("start", round - INBOXES, taker.pe, taker.worldPe);
                }
                sendTo(taker, part, offset);
                taker.lastSignalled = round;
            }
            if (self.taken.count > 0) {
                pack(self.taken, part, offset);
                calls.copyFrom(inboxes, inbox() + self.inboxOffset, packed, 0, self.taken.count);
            }
            next = STARTED;
        } finally {
            state.setRelease(next);
        }
    }

    private void sendTo(Neighbour neighbour, @Nullable J part, int offset) {
        Selection taken = neighbour.taken;
        long at = inbox() + neighbour.inboxOffset;
        long word = signals.ownWord(round);
        if (!taken.isOneRun()) {
            pack(taken, part, offset);
            calls.putSignal(inboxes, at, packed, 0, taken.count, signals.words, word, round, neighbour.pe);
        } else if (part != null) {
            int from = offset + (int) taken.first();
            calls.putSignal(inboxes, at, part, from, taken.count, signals.words, word, round, neighbour.pe);
        } else {
            inboxes.putSignal(
                    at,
                    array.storage,
                    taken.first(),
                    taken.count,
                    signals.words,
                    word,
                    round,
                    SignalOp.SET,
                    neighbour.pe);
        }
    }

    private void pack(Selection taken, @Nullable J part, int offset) {
        if (part == null) {
            taken.copyLocal(calls, array.storage, 0, packed, 0);
        } else {
            taken.copy(calls, part, offset, packed);
        }
    }

    @Override
    public void finishInto(J destination, int offset) {
        member.checkRange("finishInto", "the Java array", offset, places.count, calls.length(destination));
        enter("finishInto", STARTED);
        int next = FAILED;
        try {
            for (Chain givers = this.givers; givers != null; givers = givers.rest) {
                signals.await("finishInto", round, givers.first.pe, givers.first.worldPe);
            }
            places.copyLocal(calls, inboxes, inbox(), destination, offset);
            for (Chain waiting = oneWayGivers; waiting != null; waiting = waiting.rest) {
                signals.send(round, waiting.first.pe);
                waiting.first.lastSignalled = round;
            }
            next = FINISHED;
        } finally {
            state.setRelease(next);
        }
    }

    @Override
    public void close() {
        int before = state.get();
        if (before == CLOSED) {
            return;
        }
        if (before == BUSY || !state.compareAndSet(before, BUSY)) {
            throw refusal("close", BUSY);
        }
        try {
            for (Neighbour neighbour : neighbours) {
                signals.sendClosed(neighbour.lastSignalled + 1, neighbour.pe);
            }
        } catch (PeFailedException | IllegalStateException _) {
            // The job has ended, so no neighbour is left waiting.
        } finally {
            state.set(CLOSED);
        }
    }

    boolean isClosed() {
        return state.get() == CLOSED;
    }

    /** Collective. */
    void free() {
        state.set(CLOSED);
        inboxes.free();
        signals.words.free();
    }

    private long inbox() {
        return (round & (INBOXES - 1)) * inboxStride;
    }

    private void enter(String operation, int expected) {
        int seen = state.compareAndExchange(expected, BUSY);
        if (seen != expected) {
            throw refusal(operation, seen);
        }
    }

    private IllegalStateException refusal(String operation, int seen) {
        array.checkLive(operation);
        return member.state(
                operation,
                switch (seen) {
                    case FINISHED -> "no round of the plan is started. Call start first.";
                    case STARTED -> "the plan's last round is not finished. Call finishInto first.";
                    case BUSY -> "another thread is in a call of the plan. Let one thread use it at a time.";
                    case FAILED -> "an earlier round of the plan has failed. Close it, and make a new one.";
                    default -> "the plan has been closed. Make a new one with planGather.";
                });
    }
}
