package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.WakeWord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The barrier with which every collective starts. It also compares the members' signatures and reduces a little data.
 * One pass through it is a <i>meeting</i>. Its pattern of messages is the same for every kind of call, so members that
 * disagree still meet, and find out.
 *
 * <pre>
 * slot:  +0 stamp, the meeting's number, written last with release   +8 what   +16 count   +24 where   +32 data
 * </pre>
 *
 * <p>Nobody leaves a meeting before all have entered it, so nobody is two meetings ahead, and two slots per step are
 * enough.
 *
 * <p>When PEs outnumber cores, each step would wait for a context switch. A group then uses one counter instead: each
 * member fills its slot in the leader's block and counts itself in, and the last one combines and wakes the others. In
 * the result slot, the stamp is the 32-bit word that they sleep on.
 */
final class CheckedBarrier {
    static final int HALF_LINE = 32;

    private static final int SIGNATURE = 8;
    private static final int DATA = BlockLayout.SLOT_HEADER_BYTES;

    private final TeamChannel team;
    private final HostGroups groups;
    private final BlockLayout layout;
    private final BarrierSchedule.Step[] steps;

    /** The leader's block if this group uses the central counter, or 0. */
    private final long center;

    private final int rankInGroup;
    private final Partner partner = new Partner();
    private final GroupResult groupResult = new GroupResult();

    CheckedBarrier(TeamChannel team) {
        this.team = team;
        groups = team.groups;
        layout = team.layout;
        boolean central = groups.local.length > 1 && team.spml.roster().isCrowded();
        center = central ? team.shortcut(groups.local[0], 0) : 0;
        steps = BarrierSchedule.of(team, central);
        rankInGroup = Arrays.binarySearch(groups.local, team.me);
    }

    void meet() {
        meet(null, Reduction.OR);
    }

    /** Meets, and leaves in {@code data} the combination of every member's. */
    void meet(@Nullable Accumulator data, Reduction op) {
        long stamp = ++team.sequence;
        if (center == 0) {
            exchange(stamp, data, op);
        } else {
            meetAtCounter(stamp, data, op);
        }
    }

    private void exchange(long stamp, @Nullable Accumulator data, Reduction op) {
        long turn = (stamp & 1) * layout.slotBytes;
        for (BarrierSchedule.Step step : steps) {
            team.health.checkNotFinalized();
            long slot = step.address() + turn;
            if (step.action() == BarrierSchedule.Action.TRADE) {
                trade(step, stamp, turn, data, op);
            } else if (step.action() != BarrierSchedule.Action.SEND) {
                team.awaitAtLeast(slot, stamp);
                read(slot, step.peer(), data, step.action() == BarrierSchedule.Action.FOLD ? op : null);
            } else if (step.address() != 0) {
                write(slot, data);
                Memory.setLongRelease(slot, stamp);
            } else {
                long outbox = team.own + layout.scratch();
                write(outbox, data);
                team.sendSlot(step.peer(), step.slot() + turn, outbox, DATA + (data == null ? 0 : data.bytes()), stamp);
            }
        }
    }

    /**
     * Two members write to one cache line, so that writing one's own word also fetches the other's. That halves the
     * transfers between cores. Each has a word of stamp and signature hash, and a word of data, for each of two turns.
     */
    private void trade(BarrierSchedule.Step step, long stamp, long turn, @Nullable Accumulator data, Reduction op) {
        long mine = step.line() + (stamp & 1) * 2 * Long.BYTES;
        long theirs = mine ^ HALF_LINE;
        boolean inLine = data == null || data.bytes() <= Long.BYTES;
        if (data != null) {
            data.store(inLine ? mine + Long.BYTES : step.address() + turn + DATA);
        }
        if (!inLine) { // the data may be in another mapping than the stamp, and a finalize may have retired only that
            team.health.checkNotFinalized();
        }
        long word = stamp << 32 | team.signature.digest() >>> 32;
        Memory.setLongRelease(mine, word);
        // A word that has been seen is not loaded again, since the other member's next store may take the line away.
        long seen = Memory.getLongAcquire(theirs);
        if (seen != word && team.waiter.spinWhile(theirs, seen) != word) {
            awaitPartner(step.peer(), theirs, word);
        }
        if (data != null) {
            data.fold(op, inLine ? theirs + Long.BYTES : team.own + step.slot() + turn + DATA);
        }
    }

    private void awaitPartner(int member, long theirs, long word) {
        team.waiter.await(partner, theirs, word);
        if (Memory.getLongAcquire(theirs) != word) {
            throw team.mismatch(member, Signature.at(team.shortcut(member, BlockLayout.SIGNATURE)));
        }
    }

    private void meetAtCounter(long stamp, @Nullable Accumulator data, Reduction op) {
        int[] local = groups.local;
        long result = center + BlockLayout.RESULT_SLOT;
        long arrival = center + layout.arrivalSlot(rankInGroup);
        team.health.checkNotFinalized();
        write(arrival, data);
        Memory.setLongRelease(arrival, stamp);
        boolean last = Memory.getAndAdd(Long.BYTES, center + BlockLayout.ARRIVALS, 1) + 1 == stamp * local.length;
        // With other groups to talk to, it must be the leader, so that only leaders need connections.
        if (groups.isSingle() ? !last : rankInGroup != 0) {
            team.waiter.await(groupResult, result, stamp);
            if (data != null) {
                data.load(result + DATA, data.bytes());
            }
            return;
        }
        team.awaitAtLeast(center + BlockLayout.ARRIVALS, stamp * local.length);
        for (int rank = 0; rank < local.length; rank++) {
            read(center + layout.arrivalSlot(rank), local[rank], data, rank == 0 ? null : op);
        }
        exchange(stamp, data, op);
        if (data != null) {
            data.store(result + DATA);
        }
        WakeWord.set(result, (int) stamp);
    }

    /** Normally the last member compares all signatures. After a mismatch it may never come, so a long wait compares them too. */
    private void compareWithEarlierArrivals(long resultWord, long stamp) {
        for (int rank = 0; rank < groups.local.length; rank++) {
            long slot = center + layout.arrivalSlot(rank);
            if (Memory.getLongAcquire(slot) != stamp) {
                continue;
            }
            Signature theirs = Signature.at(slot + SIGNATURE);
            boolean differs = team.signature.differs(theirs.what, theirs.count, theirs.where);
            // Once the result is out, the slot may hold the member's next call.
            if (differs && (int) Memory.getAcquire(Integer.BYTES, resultWord) != (int) stamp) {
                throw team.mismatch(groups.local[rank], theirs);
            }
        }
    }

    private void write(long slot, @Nullable Accumulator data) {
        team.signature.writeTo(slot + SIGNATURE);
        if (data != null) {
            data.store(slot + DATA);
        }
    }

    /** Checks a member's signature, then combines its data with {@code op}, or with none takes it as it is. */
    private void read(long slot, int member, @Nullable Accumulator data, @Nullable Reduction op) {
        if (team.signature.differsFrom(slot + SIGNATURE)) {
            throw team.mismatch(member, Signature.at(slot + SIGNATURE));
        }
        if (data != null && op != null) {
            data.fold(op, slot + DATA);
        } else if (data != null) {
            data.load(slot + DATA, data.bytes());
        }
    }

    /** That the other member of a trade has written a word with this meeting's stamp. */
    private final class Partner implements Condition {
        @Override
        public boolean isMet(long theirs, long word) {
            return (Memory.getLongAcquire(theirs) ^ word) >>> 32 == 0;
        }

        @Override
        public void checkPossible(long theirs, long word) {
            team.checkPossible(theirs, word);
        }

        @Override
        public String describeWait(long theirs, long word) {
            return team.describeWait(theirs, word);
        }
    }

    /** That the result of a meeting at the counter is out. */
    private final class GroupResult implements Condition {
        @Override
        public boolean isMet(long word, long stamp) {
            return (int) Memory.getAcquire(Integer.BYTES, word) == (int) stamp;
        }

        @Override
        public long wakeWord(long word, long stamp) {
            return word;
        }

        @Override
        public void checkPossible(long word, long stamp) {
            team.checkPossible(word, stamp);
            compareWithEarlierArrivals(word, stamp);
        }

        @Override
        public String describeWait(long word, long stamp) {
            return team.describeWait(word, stamp);
        }
    }
}
