package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;
import dev.jshmem.runtime.element.ElementType;

/**
 * Scans to a mappable destination. A small one takes a logarithmic number of rounds. In a large one each member carries one
 * slice through all members in order, so every byte is read and written once.
 */
final class Scanner {
    /** Little enough that the stage holds this much for each round of any team. */
    private static final int SMALL_BYTES = 2048;

    private final TeamChannel team;
    private final CheckedBarrier barrier;
    private final SourceAgreement sources;
    private final long scratch;

    Scanner(TeamChannel team, CheckedBarrier barrier, SourceAgreement sources) {
        this.team = team;
        this.barrier = barrier;
        this.sources = sources;
        scratch = team.own + team.layout.scratch();
    }

    void scan(
            Reduction op,
            ElementType type,
            Accumulator accumulator,
            Operand destination,
            Operand source,
            long bytes,
            boolean exclusive) {
        if (bytes > SMALL_BYTES) {
            scanOwnSlice(op, accumulator, destination, sources.meet(destination, source, bytes), bytes, exclusive);
            team.signalAllAndAwaitAll();
        } else {
            barrier.meet();
            accumulator.load(source.bufferOffset(), (int) bytes);
            scanByDoubling(op, accumulator, exclusive);
            accumulator.store(destination.bufferOffset());
        }
        if (exclusive && team.me == 0) {
            for (long index = 0; index < bytes / type.width(); index++) {
                Memory.set(type.width(), destination.bufferOffset() + index * type.width(), type.identity(op, index));
            }
        }
    }

    /** An exclusive scan first shifts the data up by one member, and then scans the members after the first. */
    private void scanByDoubling(Reduction op, Accumulator accumulator, boolean exclusive) {
        int first = exclusive ? 1 : 0;
        if (exclusive) {
            send(accumulator, 1, 0);
            if (team.me == 0) {
                return;
            }
            accumulator.load(receive(0), accumulator.bytes());
        }
        for (int distance = 1, round = 1; distance < team.size - first; distance *= 2, round++) {
            send(accumulator, distance, round);
            if (team.me - distance >= first) {
                accumulator.fold(op, receive(round));
            }
        }
    }

    private void send(Accumulator accumulator, int distance, int round) {
        if (team.me + distance < team.size) {
            accumulator.store(scratch);
            team.putSignal(
                    team.me + distance,
                    team.stage,
                    place(round),
                    scratch,
                    accumulator.bytes(),
                    TeamChannel.ROUND + round);
        }
    }

    private long receive(int round) {
        team.await(TeamChannel.ROUND + round, 1);
        return team.stage.bufferOffset() + place(round);
    }

    /** The start of the stage may hold the operands. */
    private static long place(int round) {
        return (round + 1L) * SMALL_BYTES;
    }

    private void scanOwnSlice(
            Reduction op, Accumulator accumulator, Operand destination, Operand source, long bytes, boolean exclusive) {
        long incoming = scratch;
        long outgoing = scratch + Accumulator.MAX_BYTES;
        long end = Reducer.sliceStart(bytes, team.me + 1, team.size);
        for (long at = Reducer.sliceStart(bytes, team.me, team.size); at < end; at += Accumulator.MAX_BYTES) {
            int chunk = (int) Math.min(Accumulator.MAX_BYTES, end - at);
            for (int member = 0; member < team.size; member++) {
                team.get(member, source, at, incoming, chunk);
                if (exclusive && member > 0) {
                    team.put(member, destination, at, outgoing, chunk);
                }
                if (member == 0) {
                    accumulator.load(incoming, chunk);
                } else {
                    accumulator.fold(op, incoming);
                }
                accumulator.store(outgoing);
                if (!exclusive) {
                    team.put(member, destination, at, outgoing, chunk);
                }
            }
        }
    }
}
