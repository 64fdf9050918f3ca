package dev.jshmem;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A symmetric array of one primitive type. {@link SymmetricArray} has the completion rules, and the transfers whose
 * local side is a segment or another symmetric array.
 *
 * <p>Atomics on one element exclude each other, whichever PE, context and transport they come from. Waits and tests
 * watch this PE's copy; once one succeeds, whatever the writer ordered before that element is visible.
 */
public interface SymmetricLongs extends SymmetricArray<SymmetricLongs> /* Bytes: , ByteViews */ {
    /**
     * {@return an element of this PE's copy, by a plain load} To watch for a remote write, use a wait or test.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if this array is no longer usable
     */
    @Element
    long getLocal(long index);

    /**
     * Sets an element of this PE's copy, by a plain store.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if this PE has exposed the memory from a read-only segment
     */
    void setLocal(long index, @Element long value);

    /**
     * Sets every element of this PE's copy.
     *
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if this PE has exposed the memory from a read-only segment
     */
    void fill(@Element long value);

    /**
     * {@return this PE's copy as a new Java array}
     *
     * @throws IllegalStateException if this array is no longer usable, or too long for a Java array
     */
    @Element
    long[] toArray();

    /**
     * Copies a range of a Java array into this PE's copy.
     *
     * @throws IndexOutOfBoundsException if a range is outside either array
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if this PE has exposed the memory from a read-only segment
     */
    void copyFrom(long index, @Element long[] source, int offset, int count);

    /**
     * Copies from this PE's copy into a range of a Java array.
     *
     * @throws IndexOutOfBoundsException if a range is outside either array
     * @throws IllegalStateException if this array is no longer usable
     */
    void copyTo(long index, @Element long[] destination, int offset, int count);

    /**
     * Writes one element, indivisibly, so that it can serve as a flag ({@code shmem_p}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void put(long index, @Element long value, int pe);

    /**
     * Reads one element ({@code shmem_g}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    @Element
    long get(long index, int pe);

    /**
     * Writes the source to {@code pe}'s copy ({@code shmem_put}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void put(long index, @Element long[] source, int pe) {
        put(index, source, 0, source.length, pe);
    }

    /**
     * The same, for a range of the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void put(long index, @Element long[] source, int offset, int count, int pe);

    /** Starts a put ({@code shmem_put_nbi}). The source must stay unchanged until a quiet. */
    default void putNbi(long index, @Element long[] source, int pe) {
        putNbi(index, source, 0, source.length, pe);
    }

    /** The same, for a range of the source. */
    void putNbi(long index, @Element long[] source, int offset, int count, int pe);

    /**
     * Fills the destination from {@code pe}'s copy ({@code shmem_get}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void getInto(long index, @Element long[] destination, int pe) {
        getInto(index, destination, 0, destination.length, pe);
    }

    /**
     * The same, for a range of the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    void getInto(long index, @Element long[] destination, int offset, int count, int pe);

    /** Starts a get ({@code shmem_get_nbi}). The destination is valid after a quiet. */
    default void getIntoNbi(long index, @Element long[] destination, int pe) {
        getIntoNbi(index, destination, 0, destination.length, pe);
    }

    /** The same, for a range of the destination. */
    void getIntoNbi(long index, @Element long[] destination, int offset, int count, int pe);

    /**
     * Puts, then updates a signal on the same PE ({@code shmem_put_signal}).
     * Whoever sees the signal sees this call's data.
     *
     * @throws IndexOutOfBoundsException if a range or the signal's index is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the signal is another PE's or not aligned
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing, or updating the signal
     * @throws PeFailedException if the job has failed
     */
    default void putSignal(
            long index,
            @Element long[] source,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        putSignal(index, source, 0, source.length, signal, signalIndex, value, op, pe);
    }

    /**
     * The same, for a range of the source.
     *
     * @throws IndexOutOfBoundsException if a range or the signal's index is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the signal is another PE's or not aligned
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing, or updating the signal
     * @throws PeFailedException if the job has failed
     */
    void putSignal(
            long index,
            @Element long[] source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    /** Starts a put with signal ({@code shmem_put_signal_nbi}). The source must stay unchanged until a quiet. */
    default void putSignalNbi(
            long index,
            @Element long[] source,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        putSignalNbi(index, source, 0, source.length, signal, signalIndex, value, op, pe);
    }

    /** The same, for a range of the source. */
    void putSignalNbi(
            long index,
            @Element long[] source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    /**
     * Sets {@code destination[i]} to element {@code indices[i]} on {@code pes[i]} (an extension). Complete on return. It is
     * one-sided, sends one message for many elements, and checks them all before it reads any.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void gather(long[] indices, @Element long[] destination, int[] pes) {
        gather(indices, destination, indices.length, pes);
    }

    /**
     * The same, for the first {@code count} of each array.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    void gather(long[] indices, @Element long[] destination, int count, int[] pes);

    /**
     * Puts {@code source[i]} to element {@code indices[i]} on {@code pes[i]} (an extension). Complete after a quiet, but the
     * arrays may be reused on return. Like any two puts with no fence between them, two to one element race.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void scatter(long[] indices, @Element long[] source, int[] pes) {
        scatter(indices, source, indices.length, pes);
    }

    /**
     * The same, for the first {@code count} of each array.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void scatter(long[] indices, @Element long[] source, int count, int[] pes);

    /**
     * Puts {@code count} elements that lie a stride apart on each side ({@code shmem_iput}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void putStrided(long index, long stride, @Element long[] source, long sourceStride, long count, int pe) {
        putBlocks(index, stride, source, sourceStride, 1, count, pe);
    }

    /**
     * The same, starting at {@code offset} in the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void putStrided(
            long index, long stride, @Element long[] source, int offset, long sourceStride, long count, int pe) {
        putBlocks(index, stride, source, offset, sourceStride, 1, count, pe);
    }

    /**
     * Puts blocks whose starts lie a stride apart on each side ({@code shmem_ibput}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void putBlocks(
            long index, long stride, @Element long[] source, long sourceStride, long blockLength, long blocks, int pe) {
        putBlocks(index, stride, source, 0, sourceStride, blockLength, blocks, pe);
    }

    /**
     * The same, starting at {@code offset} in the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void putBlocks(
            long index,
            long stride,
            @Element long[] source,
            int offset,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe);

    /**
     * Gets {@code count} elements that lie a stride apart on each side ({@code shmem_iget}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void getStridedInto(
            long index, long stride, @Element long[] destination, long destinationStride, long count, int pe) {
        getBlocksInto(index, stride, destination, destinationStride, 1, count, pe);
    }

    /**
     * The same, starting at {@code offset} in the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void getStridedInto(
            long index,
            long stride,
            @Element long[] destination,
            int offset,
            long destinationStride,
            long count,
            int pe) {
        getBlocksInto(index, stride, destination, offset, destinationStride, 1, count, pe);
    }

    /**
     * Gets blocks whose starts lie a stride apart on each side ({@code shmem_ibget}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void getBlocksInto(
            long index,
            long stride,
            @Element long[] destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        getBlocksInto(index, stride, destination, 0, destinationStride, blockLength, blocks, pe);
    }

    /**
     * The same, starting at {@code offset} in the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    void getBlocksInto(
            long index,
            long stride,
            @Element long[] destination,
            int offset,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);

    // Only for: Longs

    /**
     * Updates a signal with no data ({@code shmem_signal_set}, {@code shmem_signal_add}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void signal(long index, long value, SignalOp op, int pe);

    /**
     * {@return a signal of this PE's copy, read atomically} ({@code shmem_signal_fetch})
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    long signalFetch(long index);

    // End of only.
    // Only for: Ints Longs Floats Doubles

    /**
     * Adds {@code values[i]} to element {@code indices[i]} on {@code pes[i]} (an extension). Each add is an {@link #atomicAdd}.
     * Complete after a quiet, but the arrays may be reused on return.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    default void scatterAdd(long[] indices, @Element long[] values, int[] pes) {
        scatterAdd(indices, values, indices.length, pes);
    }

    /**
     * The same, for the first {@code count} of each array.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or an argument has too few elements
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void scatterAdd(long[] indices, @Element long[] values, int count, int[] pes);

    /**
     * Returns the element ({@code shmem_atomic_fetch}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetch(long index, int pe);

    /** Starts {@link #atomicFetch} ({@code shmem_atomic_fetch_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchNbi(long index, @Element long[] result, int resultIndex, int pe);

    /**
     * Stores the value ({@code shmem_atomic_set}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicSet(long index, @Element long value, int pe);

    /**
     * Stores the value and returns the old value ({@code shmem_atomic_swap}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicSwap(long index, @Element long value, int pe);

    /** Starts {@link #atomicSwap} ({@code shmem_atomic_swap_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicSwapNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Adds the value ({@code shmem_atomic_add}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicAdd(long index, @Element long value, int pe);

    /**
     * Adds the value and returns the old value ({@code shmem_atomic_fetch_add}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchAdd(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchAdd} ({@code shmem_atomic_fetch_add_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchAddNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Adds one ({@code shmem_atomic_inc}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicInc(long index, int pe);

    /**
     * Adds one and returns the old value ({@code shmem_atomic_fetch_inc}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchInc(long index, int pe);

    /** Starts {@link #atomicFetchInc} ({@code shmem_atomic_fetch_inc_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchIncNbi(long index, @Element long[] result, int resultIndex, int pe);

    /**
     * Keeps the lesser of element and value, as {@code Math.min} chooses it (an extension). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicMin(long index, @Element long value, int pe);

    /**
     * As {@link #atomicMin}, and returns the old value (an extension). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchMin(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchMin}. {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchMinNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Keeps the greater of element and value, as {@code Math.max} chooses it (an extension). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicMax(long index, @Element long value, int pe);

    /**
     * As {@link #atomicMax}, and returns the old value (an extension). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchMax(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchMax}. {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchMaxNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    // End of only.
    // Only for: Ints Longs

    /**
     * Stores the value if the element is {@code expected}, and returns the old value
     * ({@code shmem_atomic_compare_swap}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicCompareSwap(long index, @Element long expected, @Element long value, int pe);

    /** Starts {@link #atomicCompareSwap} ({@code shmem_atomic_compare_swap_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicCompareSwapNbi(
            long index, @Element long expected, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Ands the value in ({@code shmem_atomic_and}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicAnd(long index, @Element long value, int pe);

    /**
     * Ands the value in and returns the old value ({@code shmem_atomic_fetch_and}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchAnd(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchAnd} ({@code shmem_atomic_fetch_and_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchAndNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Ors the value in ({@code shmem_atomic_or}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicOr(long index, @Element long value, int pe);

    /**
     * Ors the value in and returns the old value ({@code shmem_atomic_fetch_or}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchOr(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchOr} ({@code shmem_atomic_fetch_or_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchOrNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    /**
     * Xors the value in ({@code shmem_atomic_xor}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    void atomicXor(long index, @Element long value, int pe);

    /**
     * Xors the value in and returns the old value ({@code shmem_atomic_fetch_xor}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if there is no such PE, or the element is not aligned
     * @throws IllegalStateException if this array is no longer usable
     * @throws ProtectionException unless the target allows both reading and writing
     * @throws PeFailedException if the job has failed
     */
    @Element
    long atomicFetchXor(long index, @Element long value, int pe);

    /** Starts {@link #atomicFetchXor} ({@code shmem_atomic_fetch_xor_nbi}). {@code result[resultIndex]} is valid after a quiet. */
    void atomicFetchXorNbi(long index, @Element long value, @Element long[] result, int resultIndex, int pe);

    // End of only.

    /**
     * Blocks until the element meets the condition, and returns the value that did ({@code shmem_wait_until},
     * {@code shmem_signal_wait_until}).
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    @Element
    long waitUntil(long index, Cmp cmp, @Element long value);

    /**
     * Blocks until the element meets the condition or the time is up, and tells whether it did. An extension.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    boolean waitUntil(long index, Cmp cmp, @Element long value, Duration timeout);

    /**
     * Tells at once whether the element meets the condition ({@code shmem_test}).
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    boolean test(long index, Cmp cmp, @Element long value);

    /**
     * Blocks until each element has met the condition, in turn ({@code shmem_wait_until_all}).
     *
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default void waitUntilAll(Cmp cmp, @Element long value) {
        waitUntilAll(cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    void waitUntilAll(Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_wait_until_all_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default void waitUntilAll(Cmp cmp, @Element long[] values) {
        waitUntilAll(cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code values} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    void waitUntilAll(Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);

    /**
     * Blocks until an element meets the condition and returns its index, or -1 for an empty set. Repeated calls report
     * every match in the end ({@code shmem_wait_until_any}).
     *
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default long waitUntilAny(Cmp cmp, @Element long value) {
        return waitUntilAny(cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    long waitUntilAny(Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_wait_until_any_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default long waitUntilAny(Cmp cmp, @Element long[] values) {
        return waitUntilAny(cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code values} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    long waitUntilAny(Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);

    /**
     * Blocks until an element meets the condition, writes the index of every match to the front of {@code indices},
     * which has room for all elements, and returns their number, or 0 for an empty set ({@code shmem_wait_until_some}).
     *
     * @throws IndexOutOfBoundsException if {@code indices} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default int waitUntilSome(long[] indices, Cmp cmp, @Element long value) {
        return waitUntilSome(indices, cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    int waitUntilSome(long[] indices, Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_wait_until_some_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default int waitUntilSome(long[] indices, Cmp cmp, @Element long[] values) {
        return waitUntilSome(indices, cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code values} or {@code excluded} is shorter than this
     *     array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    int waitUntilSome(long[] indices, Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);

    /**
     * Tells whether every element meets the condition, as all of an empty set do ({@code shmem_test_all}).
     *
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default boolean testAll(Cmp cmp, @Element long value) {
        return testAll(cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    boolean testAll(Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_test_all_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default boolean testAll(Cmp cmp, @Element long[] values) {
        return testAll(cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code values} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    boolean testAll(Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);

    /**
     * Returns the index of an element that meets the condition, or -1. Repeated calls report every match in the end
     * ({@code shmem_test_any}).
     *
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default long testAny(Cmp cmp, @Element long value) {
        return testAny(cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    long testAny(Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_test_any_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default long testAny(Cmp cmp, @Element long[] values) {
        return testAny(cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code values} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    long testAny(Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);

    /**
     * Writes the index of every element that meets the condition to the front of {@code indices}, which has room for
     * all elements, and returns their number ({@code shmem_test_some}).
     *
     * @throws IndexOutOfBoundsException if {@code indices} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default int testSome(long[] indices, Cmp cmp, @Element long value) {
        return testSome(indices, cmp, value, null);
    }

    /**
     * The same, leaving out each element {@code i} for which {@code excluded[i]} is true.
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code excluded} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    int testSome(long[] indices, Cmp cmp, @Element long value, boolean @Nullable [] excluded);

    /**
     * The same, comparing element {@code i} with {@code values[i]} ({@code shmem_test_some_vector}).
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code values} is shorter than this array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    default int testSome(long[] indices, Cmp cmp, @Element long[] values) {
        return testSome(indices, cmp, values, null);
    }

    /**
     * The same, with one value per element and a mask.
     *
     * @throws IndexOutOfBoundsException if {@code indices} or {@code values} or {@code excluded} is shorter than this
     *     array
     * @throws IllegalArgumentException if the elements are not aligned, or the comparison does not suit their type
     * @throws IllegalStateException if this array is no longer usable
     * @throws PeFailedException if the job has failed
     */
    int testSome(long[] indices, Cmp cmp, @Element long[] values, boolean @Nullable [] excluded);
}
