package dev.jshmem.runtime.collective;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The messages by which one member takes part in a {@link CheckedBarrier}.
 *
 * <p>Within one group, members combine by recursive doubling. With several, each group first fans in to its leader,
 * along a binomial tree unless it uses the central counter, and only leaders do the doubling. Those beyond the largest
 * power of two hand their part to a partner and get the result back.
 */
final class BarrierSchedule {
    enum Action {
        SEND,
        /** Receive and combine. */
        FOLD,
        /** Receive the result. */
        TAKE,
        /** Send, receive and combine, with a partner that is mapped. */
        TRADE
    }

    /**
     * One message.
     *
     * @param slot the first of its two slots in the receiver's block
     * @param address that slot's address here, or 0 if the receiver is not mapped
     * @param line for a trade: this member's half of the cache line that the two share
     */
    record Step(Action action, int peer, long slot, long address, long line) {}

    private final TeamChannel team;
    private final HostGroups groups;
    private final BlockLayout layout;
    private final List<Step> steps = new ArrayList<>();

    private BarrierSchedule(TeamChannel team) {
        this.team = team;
        groups = team.groups;
        layout = team.layout;
    }

    static Step[] of(TeamChannel team, boolean centralCounter) {
        BarrierSchedule schedule = new BarrierSchedule(team);
        HostGroups groups = team.groups;
        if (!groups.isSingle() && !centralCounter) {
            schedule.tree();
        } else if (!groups.isSingle() && groups.local[0] == team.me) {
            schedule.doubling(groups.leaders);
        } else if (!centralCounter) {
            schedule.doubling(groups.local);
        }
        return schedule.steps.toArray(new Step[0]);
    }

    private void tree() {
        int[] local = groups.local;
        int rank = Arrays.binarySearch(local, team.me);
        int levels = Math.min(Integer.numberOfTrailingZeros(rank), layout.fanInLevels);
        for (int level = 0; level < levels && rank + (1 << level) < local.length; level++) {
            add(Action.FOLD, local[rank + (1 << level)], level);
        }
        if (rank == 0) {
            doubling(groups.leaders);
        } else {
            add(Action.SEND, local[rank - (1 << levels)], levels);
            add(Action.TAKE, local[rank - (1 << levels)], release());
        }
        for (int level = levels - 1; level >= 0; level--) {
            if (rank + (1 << level) < local.length) {
                add(Action.SEND, local[rank + (1 << level)], release());
            }
        }
    }

    private void doubling(int[] members) {
        int rank = Arrays.binarySearch(members, team.me);
        int power = Integer.highestOneBit(members.length);
        int extraStep = layout.fanInLevels;
        if (rank >= power) {
            add(Action.SEND, members[rank - power], extraStep);
            add(Action.TAKE, members[rank - power], release());
            return;
        }
        boolean hasExtra = rank + power < members.length;
        if (hasExtra) {
            add(Action.FOLD, members[rank + power], extraStep);
        }
        for (int round = 0; 1 << round < power; round++) {
            int partner = members[rank ^ 1 << round];
            if (groups.isSingle()) {
                long slot = layout.stepSlot(extraStep + 1 + round);
                long line = team.shortcut(Math.min(team.me, partner), layout.pairLine(round));
                steps.add(new Step(
                        Action.TRADE,
                        partner,
                        slot,
                        team.shortcut(partner, slot),
                        line + (team.me < partner ? 0 : CheckedBarrier.HALF_LINE)));
            } else {
                add(Action.SEND, partner, extraStep + 1 + round);
                add(Action.FOLD, partner, extraStep + 1 + round);
            }
        }
        if (hasExtra) {
            add(Action.SEND, members[rank + power], release());
        }
    }

    private int release() {
        return layout.steps() - 1;
    }

    private void add(Action action, int peer, int step) {
        long slot = layout.stepSlot(step);
        steps.add(new Step(action, peer, slot, action == Action.SEND ? team.shortcut(peer, slot) : team.own + slot, 0));
    }
}
