package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;
import java.util.Arrays;

/**
 * Reductions to a mappable destination. A small one is a single meeting. A large one is a reduce-scatter and a gather, so
 * each element is combined by one member in a fixed order: first within each group, then between their leaders by
 * recursive halving.
 */
final class Reducer {
    /** Slices start on cache lines, which also keeps a complex number whole. */
    private static final int GRAIN_BYTES = 64;

    private static final int CHUNK_BYTES = Accumulator.MAX_BYTES;

    private final TeamChannel team;
    private final HostGroups groups;
    private final BlockLayout layout;
    private final CheckedBarrier barrier;
    private final SourceAgreement sources;
    private final int rankInGroup;
    private final int group;

    /** Whether nothing is combined before the first round, so that no source need be copied to its destination. */
    private final boolean startsFromSources;

    Reducer(TeamChannel team, CheckedBarrier barrier, SourceAgreement sources) {
        this.team = team;
        this.barrier = barrier;
        this.sources = sources;
        groups = team.groups;
        layout = team.layout;
        rankInGroup = Arrays.binarySearch(groups.local, team.me);
        group = groups.groupOf[team.me];
        startsFromSources = !groups.hasTwoLevels() && Integer.bitCount(groups.leaders.length) == 1;
    }

    /** Where part {@code index} of {@code parts} starts. */
    static long sliceStart(long bytes, int index, int parts) {
        long grains = Math.ceilDiv(bytes, GRAIN_BYTES);
        return Math.min(bytes, (grains / parts * index + Math.min(index, grains % parts)) * GRAIN_BYTES);
    }

    void reduce(Reduction op, Accumulator accumulator, Operand destination, Operand ownSource, long bytes) {
        if (bytes <= layout.eagerBytes()) {
            accumulator.load(ownSource.bufferOffset(), (int) bytes);
            barrier.meet(accumulator, op);
            accumulator.unifyNaNs();
            accumulator.store(destination.bufferOffset());
            return;
        }
        Operand source = sources.meet(destination, ownSource, bytes);
        if (groups.isSingle()) {
            reduceOwnSlice(op, accumulator, destination, source, bytes, groups.local.length);
            barrier.meet();
            return;
        }
        if (startsFromSources) {
            reduceAmongLeaders(op, accumulator, destination, source, bytes);
            return;
        }
        int leader = groups.local[0];
        reduceOwnSlice(op, accumulator, destination, source, bytes, 1);
        if (team.me == leader) {
            team.await(TeamChannel.ARRIVED, groups.local.length - 1);
            reduceAmongLeaders(op, accumulator, destination, destination, bytes);
        } else {
            team.signal(leader, TeamChannel.ARRIVED);
        }
        team.spread(leader, destination, bytes);
    }

    /** Whether {@link #reduceArray} takes this many bytes. */
    boolean readsArraysInPlace(long bytes) {
        return groups.isSingle() && bytes > layout.eagerBytes();
    }

    /**
     * Reduces a piece of the members' Java arrays that fits the stage, in the order that {@link #reduce} has. A member's own
     * slice of the result goes straight to its array. The first two operands commute, so those two members do not stage
     * their own slices either.
     */
    void reduceArray(Reduction op, Accumulator accumulator, Object array, long offset, long bytes) {
        int[] local = groups.local;
        long stage = team.stage.bufferOffset();
        long start = sliceStart(bytes, rankInGroup, local.length);
        long end = sliceStart(bytes, rankInGroup + 1, local.length);
        int first = rankInGroup == 1 ? 1 : 0;
        Buffers.read(array, offset, stage, first == rankInGroup ? start : end);
        Buffers.read(array, offset + end, stage + end, bytes - end);
        barrier.meet();
        for (long at = start; at < end; at += CHUNK_BYTES) {
            int chunk = (int) Math.min(CHUNK_BYTES, end - at);
            if (first == rankInGroup) {
                accumulator.loadArray(array, offset + at, chunk);
            } else {
                accumulator.load(team.shortcut(local[first], team.stage, at), chunk);
            }
            for (int rank = 0; rank < local.length; rank++) {
                if (rank != first) {
                    accumulator.fold(op, team.shortcut(local[rank], team.stage, at));
                }
            }
            accumulator.storeArray(array, offset + at);
            for (int member : local) {
                if (member != team.me) {
                    accumulator.store(team.shortcut(member, team.stage, at));
                }
            }
        }
        barrier.meet();
        Buffers.write(stage, array, offset, start);
        Buffers.write(stage + end, array, offset + end, bytes - end);
    }

    /**
     * Combines this member's slice of the group's sources into the destinations of its first {@code receivers}
     * members. Nobody else reads or writes that slice, so it works in place.
     */
    private void reduceOwnSlice(
            Reduction op, Accumulator accumulator, Operand destination, Operand source, long bytes, int receivers) {
        int[] local = groups.local;
        if (local.length == 1) {
            if (source.bufferOffset() != destination.bufferOffset()) {
                Memory.copy(source.bufferOffset(), destination.bufferOffset(), bytes);
            }
            return;
        }
        long end = sliceStart(bytes, rankInGroup + 1, local.length);
        for (long at = sliceStart(bytes, rankInGroup, local.length); at < end; at += CHUNK_BYTES) {
            accumulator.load(team.shortcut(local[0], source, at), (int) Math.min(CHUNK_BYTES, end - at));
            for (int rank = 1; rank < local.length; rank++) {
                accumulator.fold(op, team.shortcut(local[rank], source, at));
            }
            for (int rank = 0; rank < receivers; rank++) {
                accumulator.store(team.shortcut(local[rank], destination, at));
            }
        }
    }

    /** {@code share} holds each group's combination so far. It is the destination, or a source that is left as it is. */
    private void reduceAmongLeaders(
            Reduction op, Accumulator accumulator, Operand destination, Operand share, long bytes) {
        int[] leaders = groups.leaders;
        int power = Integer.highestOneBit(leaders.length);
        if (group >= power) {
            team.signal(leaders[group - power], TeamChannel.EXTRA);
            team.await(TeamChannel.EXTRA, 1);
            return;
        }
        boolean hasExtra = group + power < leaders.length;
        if (hasExtra) {
            team.await(TeamChannel.EXTRA, 1);
            foldIn(leaders[group + power], op, accumulator, destination, share, 0, bytes);
        }
        halve(0, op, accumulator, destination, share, 0, bytes);
        if (hasExtra) {
            team.putSignal(
                    leaders[group + power], destination, 0, destination.bufferOffset(), bytes, TeamChannel.EXTRA);
        }
    }

    /** Takes half of a range from this round's partner, finishes that half in the later rounds, and trades halves. */
    private void halve(
            int round, Reduction op, Accumulator accumulator, Operand data, Operand share, long from, long to) {
        if (round == layout.rounds) {
            return;
        }
        int partner = groups.leaders[group ^ 1 << round];
        int half = group >> round & 1;
        long start = from + sliceStart(to - from, half, 2);
        long end = from + sliceStart(to - from, half + 1, 2);
        if (round > 0 || !startsFromSources) { // the sources have been ready since the meeting
            team.signal(partner, TeamChannel.ROUND + round);
            team.await(TeamChannel.ROUND + round, 1);
        }
        foldIn(partner, op, accumulator, data, share, start, end);
        halve(round + 1, op, accumulator, data, data, start, end);
        team.putSignal(partner, data, start, data.bufferOffset() + start, end - start, TeamChannel.ROUND + round);
        team.await(TeamChannel.ROUND + round, 1);
    }

    private void foldIn(
            int member, Reduction op, Accumulator accumulator, Operand destination, Operand share, long from, long to) {
        long scratch = team.own + layout.scratch();
        for (long fetched = from; fetched < to; fetched += BlockLayout.SCRATCH_BYTES) {
            long bytes = Math.min(BlockLayout.SCRATCH_BYTES, to - fetched);
            team.get(member, share, fetched, scratch, bytes);
            for (long at = 0; at < bytes; at += CHUNK_BYTES) {
                accumulator.load(share.bufferOffset() + fetched + at, (int) Math.min(CHUNK_BYTES, bytes - at));
                accumulator.fold(op, scratch + at);
                accumulator.store(destination.bufferOffset() + fetched + at);
            }
        }
    }
}
