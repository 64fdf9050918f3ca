package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;

/**
 * The collectives that move blocks: once all have met, each member puts its blocks where they belong and waits for its
 * own. Each member starts with a different target, which spreads the load.
 */
final class Exchanger {
    /** Below this per member, a gather is quicker as a logarithmic reduction of zero-padded blocks. */
    static final int SMALL_BLOCK_BYTES = 256;

    private final TeamChannel team;
    private final HostGroups groups;
    private final BlockLayout layout;
    private final CheckedBarrier barrier;
    private final Reducer reducer;
    private final Accumulator words;

    Exchanger(TeamChannel team, CheckedBarrier barrier, Reducer reducer, Accumulator words) {
        this.team = team;
        this.barrier = barrier;
        this.reducer = reducer;
        this.words = words;
        groups = team.groups;
        layout = team.layout;
    }

    /** Gives every member this one's {@code bytes} at {@code from}, which belong at {@code place} of {@code total}. */
    void gather(Operand destination, long from, long place, long bytes, long total) {
        if (total <= Math.max(layout.eagerBytes(), (long) SMALL_BLOCK_BYTES * team.size)) {
            gatherByReduction(destination, from, place, bytes, total);
            return;
        }
        barrier.meet();
        boolean viaLeaders = groups.hasTwoLevels() && destination.isMappable();
        int targets = viaLeaders ? groups.leaders.length : team.size;
        for (int k = 1; k <= targets; k++) {
            int index = (team.me + k) % targets;
            deliver(viaLeaders ? groups.leaders[index] : index, destination, place, from, bytes);
        }
        if (!viaLeaders || team.me == groups.local[0]) {
            awaitDeliveries(destination);
        }
        if (viaLeaders) {
            team.spread(groups.local[0], destination, total);
        }
    }

    void alltoall(Operand destination, long from, long blockBytes) {
        barrier.meet();
        for (int k = 1; k <= team.size; k++) {
            int member = (team.me + k) % team.size;
            deliver(member, destination, team.me * blockBytes, from + member * blockBytes, blockBytes);
        }
        awaitDeliveries(destination);
    }

    /** The strides are in bytes. */
    void alltoallStrided(
            Operand destination, long from, long destinationStride, long sourceStride, long count, int width) {
        barrier.meet();
        for (int k = 1; k <= team.size; k++) {
            int member = (team.me + k) % team.size;
            for (long i = 0; i < count; i++) {
                team.put(
                        member,
                        destination,
                        (team.me * count + i) * destinationStride,
                        from + (member * count + i) * sourceStride,
                        width);
            }
        }
        team.signalAllAndAwaitAll();
    }

    /** Sends {@code counts[j]} elements to index {@code places[j]} of each member, and returns the counts received. */
    long[] alltoallv(Operand destination, long from, long[] counts, long[] places, int width) {
        barrier.meet();
        long scratch = team.own + layout.scratch();
        long all = 0;
        long next = 0;
        for (int member = 0; member < team.size; member++) {
            next += member <= team.me ? counts[member] : 0;
            all += counts[member];
        }
        for (int k = 1; k <= team.size; k++) {
            int member = (team.me + k) % team.size;
            next = member == 0 ? next - all : next;
            Memory.setLong(scratch, counts[member]);
            team.putSignal(member, team.stage, (long) team.me * Long.BYTES, scratch, Long.BYTES, TeamChannel.ARRIVED);
            team.putSignal(
                    member,
                    destination,
                    places[member] * width,
                    from + next * width,
                    counts[member] * width,
                    TeamChannel.ARRIVED);
            next += counts[member];
        }
        team.await(TeamChannel.ARRIVED, 2 * team.size);
        long[] received = new long[team.size];
        Buffers.write(team.stage.bufferOffset(), received, 0, (long) team.size * Long.BYTES);
        return received;
    }

    private void deliver(int member, Operand destination, long place, long from, long bytes) {
        if (isDirect(destination)) {
            Memory.copy(from, team.shortcut(member, destination, place), bytes);
        } else {
            team.putSignal(member, destination, place, from, bytes, TeamChannel.ARRIVED);
        }
    }

    /** Stores need no signal each: one meeting covers them all. */
    private void awaitDeliveries(Operand destination) {
        if (isDirect(destination)) {
            barrier.meet();
        } else {
            team.await(TeamChannel.ARRIVED, team.size);
        }
    }

    private boolean isDirect(Operand destination) {
        return groups.isSingle() && destination.isMappable();
    }

    private void gatherByReduction(Operand destination, long from, long place, long bytes, long total) {
        long stage = team.stage.bufferOffset();
        long at = 0;
        do {
            long chunk = Math.min(layout.stageBytes, total - at);
            long wholeWords = Memory.alignUp(chunk, Long.BYTES);
            Memory.zero(stage, wholeWords);
            long start = Math.max(at, place);
            long end = Math.min(at + chunk, place + bytes);
            if (start < end) {
                Memory.copy(from + start - place, stage + start - at, end - start);
            }
            reducer.reduce(Reduction.OR, words, team.stage, team.stage, wholeWords);
            Buffers.write(stage, destination.buffer(), destination.bufferOffset() + at, chunk);
            at += chunk;
        } while (at < total);
    }
}
