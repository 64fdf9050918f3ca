package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves a range of global indices to or from a Java array. A member's share of any range is contiguous in its part. So
 * short blocks travel together, in one transfer for each member, and are dealt out or collected here.
 */
final class RangeTransfers<A extends SymmetricArray<A>, J> {
    /** A transfer of this size hides most of a network's latency, and still fits in a core's cache. */
    private static final int STAGE_BYTES = 256 << 10;

    /** Shorter blocks are copied by a loop, which beats a call of {@link System#arraycopy} for each. */
    private static final int MIN_COPIED_BLOCK = 4;

    private final SpreadArray<A, J> array;
    private final TypedCalls<A, J> calls;
    private final Distribution distribution;
    private final int stageLength;

    /** Kept between calls. A thread that finds it taken makes another. */
    private final AtomicReference<@Nullable J> spare = new AtomicReference<>();

    RangeTransfers(SpreadArray<A, J> array) {
        this.array = array;
        calls = array.calls;
        distribution = array.distribution;
        stageLength = (int) Math.min(STAGE_BYTES / calls.width(), array.storage.length());
    }

    void getInto(long index, J destination, int offset, int count) {
        transfer(false, index, destination, offset, count);
    }

    void put(long index, J source, int offset, int count) {
        transfer(true, index, source, offset, count);
    }

    private void transfer(boolean put, long index, J data, int offset, int count) {
        String operation = put ? "put" : "getInto";
        array.checkRange(operation, index, count);
        array.checkJavaRange(operation, data, offset, count);
        if (distribution instanceof CyclicDistribution cyclic
                && cyclic.pes > 1
                && cyclic.blockLength <= stageLength / 2
                && count > cyclic.blockLength * cyclic.pes) {
            transferStaged(put, (int) cyclic.blockLength, index, data, offset, count);
            return;
        }
        for (int done = 0, run; done < count; done += run) {
            int pe = distribution.ownerOf(index + done);
            long available = distribution.pes == 1 ? count : distribution.runLength(index + done, pe);
            run = (int) Math.min(count - done, available);
            move(put, distribution.localOn(index + done, pe), data, offset + done, run, pe);
        }
    }

    private void transferStaged(boolean put, int block, long index, J data, int offset, int count) {
        J kept = spare.getAndSet(null);
        J stage = kept == null ? calls.newArray(stageLength) : kept;
        // In whole turns every member has the same share, wherever they begin.
        long window = (long) (stageLength - stageLength % block) * distribution.pes;
        for (long from = index, end = index + count, to; from < end; from = to) {
            to = from + Math.min(window, end - from);
            for (int step = 1; step <= distribution.pes; step++) {
                int pe = (array.member.number + step) % distribution.pes; // so that not all ask one member at once
                long first = distribution.countBelow(from, pe);
                int share = (int) (distribution.countBelow(to, pe) - first);
                if (share > 0) {
                    int position = offset + (int) (distribution.globalOf(first, pe) - index);
                    int head = Math.min(share, block - (int) (first % block));
                    if (put) {
                        copyShare(true, stage, share, head, block, data, position);
                    }
                    move(put, first, stage, 0, share, pe);
                    if (!put) {
                        copyShare(false, stage, share, head, block, data, position);
                    }
                }
            }
        }
        spare.setRelease(stage);
    }

    /** A share is {@code head} elements at {@code position} in the data, and then a block in each turn. */
    private void copyShare(boolean toStage, J stage, int share, int head, int block, J data, int position) {
        int turn = block * distribution.pes;
        copy(toStage, stage, 0, data, position, head);
        // Sums that overflow here are those of blocks past the share, which are not used.
        int next = position + head - block + turn;
        if (block >= MIN_COPIED_BLOCK) {
            for (int done = head; done < share; done += block, next += turn) {
                copy(toStage, stage, done, data, next, Math.min(block, share - done));
            }
            return;
        }
        for (int column = 0; column < block; column++) {
            int count = Math.ceilDiv(share - head - column, block);
            if (toStage) {
                calls.copyStrided(data, next + column, turn, stage, head + column, block, count);
            } else {
                calls.copyStrided(stage, head + column, block, data, next + column, turn, count);
            }
        }
    }

    private void copy(boolean toStage, J stage, int stagePosition, J data, int position, int count) {
        if (toStage) {
            System.arraycopy(data, position, stage, stagePosition, count);
        } else {
            System.arraycopy(stage, stagePosition, data, position, count);
        }
    }

    private void move(boolean put, long localIndex, J data, int offset, int count, int pe) {
        if (put) {
            calls.put(array.storage, localIndex, data, offset, count, pe);
        } else {
            calls.getInto(array.storage, localIndex, data, offset, count, pe);
        }
    }
}
