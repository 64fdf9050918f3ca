package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.element.Accumulator;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.spml.memory.AtomicOp;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One member's side of a team's collectives, on bytes. The caller checks the arguments and then enters through the
 * team's {@link CollectiveGate}, which admits one thread at a time.
 */
public final class Collectives {
    /** Shared by the program's gate and the tools'. */
    final SingleEntry entry = new SingleEntry();

    private final TeamChannel team;

    private final BlockLayout layout;
    private final CheckedBarrier barrier;
    private final Reducer reducer;
    private final Scanner scanner;
    private final Broadcaster broadcaster;
    private final Exchanger exchanger;
    private final LocalOperand array = new LocalOperand();
    private final @Nullable Accumulator[] accumulators = new Accumulator[ElementType.values().length];
    private final long stage;

    /** {@code blocks} holds the offset of each member's block in its control zone. */
    public Collectives(Members members, HostGroups groups, long[] blocks) {
        team = new TeamChannel(members, groups, blocks);
        layout = team.layout;
        barrier = new CheckedBarrier(team);
        SourceAgreement sources = new SourceAgreement(team, barrier, accumulator(ElementType.LONG));
        reducer = new Reducer(team, barrier, sources);
        scanner = new Scanner(team, barrier, sources);
        broadcaster = new Broadcaster(team, barrier, accumulator(ElementType.LONG));
        exchanger = new Exchanger(team, barrier, reducer, accumulator(ElementType.LONG));
        stage = team.stage.bufferOffset();
    }

    public void meet() {
        barrier.meet();
    }

    /** Reduces, scans or broadcasts, as {@code call} says. A destination that peers cannot reach is filled through the stage. */
    public void combine(
            Call call, Reduction op, ElementType type, Operand destination, Operand source, long bytes, int root) {
        if (destination.isMappable()) {
            combineInPlace(call, op, type, destination, source, bytes, root);
            return;
        }
        long at = 0;
        do {
            long piece = Math.min(layout.stageBytes, bytes - at);
            if (call == Call.REDUCE && destination instanceof LocalOperand && reducer.readsArraysInPlace(piece)) {
                reducer.reduceArray(op, accumulator(type), destination.buffer(), at, piece);
            } else {
                if (call != Call.BROADCAST || team.me == root) {
                    Buffers.read(source.buffer(), source.bufferOffset() + at, stage, piece);
                }
                combineInPlace(call, op, type, team.stage, team.stage, piece, root);
                if (call != Call.BROADCAST || team.me != root || !(destination instanceof LocalOperand)) {
                    Buffers.write(stage, destination.buffer(), destination.bufferOffset() + at, piece);
                }
            }
            at += piece;
        } while (at < bytes);
    }

    /** As {@link #combine}, in place on a Java array. */
    public void combineArray(Call call, Reduction op, ElementType type, Object data, long bytes, int root) {
        try {
            combine(call, op, type, array.of(data), array, bytes, root);
        } finally {
            array.clear();
        }
    }

    /** As {@link #combine}, on the bits of one element. */
    public long combineValue(Call call, Reduction op, ElementType type, long bits, int root) {
        Memory.set(type.width(), stage, bits);
        combineInPlace(call, op, type, team.stage, team.stage, type.width(), root);
        return Memory.get(type.width(), stage);
    }

    /** Every member's few words, in order. */
    public long[] allGather(long... words) {
        long[] all = new long[team.size * words.length];
        long bytes = (long) words.length * Long.BYTES;
        Objects.checkFromIndexSize(0, bytes, BlockLayout.OWN_WORDS_BYTES);
        long own = team.own + layout.ownWords();
        Buffers.read(words, 0, own, bytes);
        exchanger.gather(array.of(all), own, team.me * bytes, bytes, team.size * bytes);
        array.clear();
        return all;
    }

    /** Gives every member this one's source, which belongs at byte {@code place} of {@code total}. */
    public void gather(Operand destination, Operand source, long place, long bytes, long total) {
        exchanger.gather(destination, source.bufferOffset(), place, bytes, total);
    }

    public void alltoall(Operand destination, Operand source, long blockBytes) {
        exchanger.alltoall(destination, source.bufferOffset(), blockBytes);
    }

    public void alltoallStrided(
            Operand destination, Operand source, long destinationStride, long sourceStride, long count, int width) {
        exchanger.alltoallStrided(
                destination, source.bufferOffset(), destinationStride * width, sourceStride * width, count, width);
    }

    /** Sends {@code counts[j]} elements to index {@code places[j]} of each member, and returns the counts received. */
    public long[] alltoallv(Operand destination, Operand source, long[] counts, long[] places, int width) {
        return exchanger.alltoallv(destination, source.bufferOffset(), counts, places, width);
    }

    /** For a mailbox, which keeps its rings in the same blocks. */
    public TeamChannel channel() {
        return team;
    }

    /** Whether a nonblocking collective has not finished. */
    public boolean hasPending() {
        return team.pending != null && !team.pending.isEmpty();
    }

    /** Ends the thread that runs nonblocking collectives, if there is one. */
    public void stopWorker() {
        if (team.pending != null) {
            team.pending.stop();
        }
    }

    /** Returns when no nonblocking collective is pending. */
    public void finishPending() {
        if (team.pending != null) {
            team.pending.finishAll();
        }
    }

    /** Does {@link TeamChannel#markLeft()} once the pending collectives have finished, and does not wait for that. */
    public void markLeft() {
        if (team.pending == null || !team.pending.tryAddLastAction(team::markLeft)) {
            team.markLeft();
        }
    }

    /** The same for {@link TeamChannel#markClosed}. */
    public void markClosed(boolean hasMemory) {
        if (team.pending == null || !team.pending.tryAddLastAction(() -> team.markClosed(hasMemory))) {
            team.markClosed(hasMemory);
        }
    }

    /** Leaves the team, with nothing pending. The last member to do so tells all that nobody will touch their blocks again. */
    public void leave() {
        team.markLeft();
        team.channel.fence();
        if (team.fetch(AtomicOp.ADD, 0, BlockLayout.CLOSERS, 1L << Integer.SIZE) >>> Integer.SIZE == team.size - 1) {
            for (int member = 0; member < team.size; member++) {
                team.store(member, BlockLayout.RELEASED, 1);
            }
        }
    }

    /** Whether every member has left, so that this one's block may be reused. */
    public boolean isAbandoned() {
        return Memory.getLongAcquire(team.own + BlockLayout.RELEASED) == 1;
    }

    private void combineInPlace(
            Call call, Reduction op, ElementType type, Operand destination, Operand source, long bytes, int root) {
        if (call == Call.REDUCE) {
            reducer.reduce(op, accumulator(type), destination, source, bytes);
        } else if (call == Call.BROADCAST) {
            broadcaster.broadcast(destination, source, bytes, root);
        } else {
            scanner.scan(op, type, accumulator(type), destination, source, bytes, call == Call.EXCLUSIVE_SCAN);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private Accumulator accumulator(ElementType type) {
        Accumulator accumulator = accumulators[type.ordinal()];
        if (accumulator == null) {
            accumulator = Accumulator.of(type);
            accumulators[type.ordinal()] = accumulator;
        }
        return accumulator;
    }
}
