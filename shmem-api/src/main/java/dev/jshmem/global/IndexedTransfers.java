package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Gathers and scatters: turns global indices into local ones and PEs, a batch at a time, for the symmetric call. */
final class IndexedTransfers<A extends SymmetricArray<A>, J> {
    /** An indexed call of a symmetric array. */
    @FunctionalInterface
    interface IndexedCall<A, J> {
        void apply(A array, long[] indices, J values, int count, int[] pes);
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Scratch<J>(long[] indices, int[] pes, J values) {}

    private static final int MAX_BATCH = 1 << 14;

    private final SpreadArray<A, J> array;

    /** Kept between calls. A thread that finds it taken makes another. */
    private final AtomicReference<@Nullable Scratch<J>> spare = new AtomicReference<>();

    IndexedTransfers(SpreadArray<A, J> array) {
        this.array = array;
    }

    void read(String operation, IndexedCall<A, J> call, long[] indices, J destination) {
        transfer(operation, call, true, indices, destination);
    }

    void write(String operation, IndexedCall<A, J> call, long[] indices, J values) {
        transfer(operation, call, false, indices, values);
    }

    private void transfer(String operation, IndexedCall<A, J> call, boolean reads, long[] indices, J data) {
        array.checkLive(operation);
        array.checkIndices(operation, indices);
        String side = "the array of values";
        array.member.checkRange(
                operation, side, 0, indices.length, array.calls.length(array.nonNull(operation, side, data)));
        Scratch<J> scratch = takeScratch(Math.min(indices.length, MAX_BATCH));
        for (int done = 0, count; done < indices.length; done += count) {
            count = Math.min(indices.length - done, MAX_BATCH);
            locate(indices, done, count, scratch.indices, scratch.pes);
            // The symmetric calls take no offset, so only the first batch can use the program's array.
            if (done > 0 && !reads) {
                System.arraycopy(data, done, scratch.values, 0, count);
            }
            call.apply(array.storage, scratch.indices, done > 0 ? scratch.values : data, count, scratch.pes);
            if (done > 0 && reads) {
                System.arraycopy(scratch.values, 0, data, done, count);
            }
        }
        spare.setRelease(scratch);
    }

    private void locate(long[] indices, int from, int count, long[] localIndices, int[] pes) {
        Distribution distribution = array.distribution;
        for (int i = 0; i < count; i++) {
            long index = indices[from + i];
            int pe = distribution.ownerOf(index);
            localIndices[i] = distribution.localOn(index, pe);
            pes[i] = pe;
        }
    }

    private Scratch<J> takeScratch(int needed) {
        Scratch<J> kept = spare.getAndSet(null);
        if (kept != null && kept.pes.length >= needed) {
            return kept;
        }
        int length = Math.min(2 * needed, MAX_BATCH); // with room, so that growing lists seldom need another
        return new Scratch<>(new long[length], new int[length], array.calls.newArray(length));
    }
}
