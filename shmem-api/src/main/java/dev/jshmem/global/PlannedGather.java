package dev.jshmem.global;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.Team;
import dev.jshmem.global.Neighbourhood.Chain;
import dev.jshmem.global.Neighbourhood.Neighbour;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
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

    private final SpreadArray<A, J> array;
    private final TypedCalls<A, J> calls;
    private final Member member;
    private final Neighbour self;
    private final List<Neighbour> neighbours;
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

    /** Collective. */
    PlannedGather(SpreadArray<A, J> array, WantedElements wanted, Neighbourhood<J> neighbourhood) {
        this.array = array;
        calls = array.calls;
        member = array.member;
        places = wanted.places;
        Team team = member.team;
        self = neighbourhood.self;
        neighbours = neighbourhood.others;
        takers = neighbourhood.chain(other -> other.taken.count > 0);
        givers = neighbourhood.chain(other -> other.gives);
        oneWayGivers = neighbourhood.chain(other -> other.taken.count == 0);
        packed = neighbourhood.packed;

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
        array.checkJavaRange("start", part, offset, array.local.length());
        send(part, offset);
    }

    /** With no Java array, the values come from the global array. */
    private void send(@Nullable J part, int offset) {
        enter("start", FINISHED);
        int next = FAILED;
        try {
            round++;
            for (Chain takers = this.takers; takers != null; takers = takers.rest()) {
                Neighbour taker = takers.first();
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
        array.checkJavaRange("finishInto", destination, offset, places.count);
        enter("finishInto", STARTED);
        int next = FAILED;
        try {
            for (Chain givers = this.givers; givers != null; givers = givers.rest()) {
                signals.await("finishInto", round, givers.first().pe, givers.first().worldPe);
            }
            places.copyLocal(calls, inboxes, inbox(), destination, offset);
            for (Chain waiting = oneWayGivers; waiting != null; waiting = waiting.rest()) {
                signals.send(round, waiting.first().pe);
                waiting.first().lastSignalled = round;
            }
            next = FINISHED;
        } finally {
            state.setRelease(next);
        }
    }

    @Override
    public void close() {
        close("close");
    }

    void close(String operation) {
        int before = state.get();
        if (before == CLOSED) {
            return;
        }
        if (before == BUSY || !state.compareAndSet(before, BUSY)) {
            throw refusal(operation, BUSY);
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

    /** Whether a call has thrown because a neighbour had closed the plan. */
    boolean wasAbandoned() {
        return signals.wasAbandoned();
    }

    /** Collective, once all members have closed it. */
    void free() {
        inboxes.free();
        signals.words.free();
    }

    @Override
    public String toString() {
        return "a plan to gather " + places.count + " of " + array;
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
