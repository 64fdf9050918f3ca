package dev.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * An array of which every member of a team has a copy, and the operations that do not depend on its element type.
 *
 * <p><b>PE numbers</b> are those of the team that has allocated it, or after {@link #with} of the context's team. A PE that
 * has no copy is refused as one that does not exist. Messages give the numbers of the world.
 *
 * <p><b>Completion.</b> A put returns when its source can be reused, and has arrived after a quiet. A get returns with
 * the data in place. The {@code Nbi} forms may return earlier: their local side must stay untouched until a quiet.
 *
 * <p>Over a network, an {@code Nbi} put or get returns without waiting for the target, and goes on while the caller
 * computes or sleeps. It still waits in these cases:
 *
 * <ul>
 *   <li>A transfer with a confined segment finishes first, since only the calling thread keeps that open.
 *   <li>Within one host, a transfer finishes first, except a short get from exposed memory. A CPU must copy the data,
 *       and it is the caller's.
 *   <li>A call of less than 1 KiB waits if the connection has no room for it, or for its reply.
 *   <li>A call waits while its context has too many outstanding with the same PE: 1,024 in a job of up to 16 PEs, and
 *       down to 16 in larger ones, or when very many contexts are busy.
 *   <li>A call with a buffer that the garbage collector frees, such as a Java array, waits for its context's earlier
 *       calls to the same PE, if the outstanding data in such buffers would pass an eighth of the Java heap. If calls to
 *       other PEs or of other contexts have taken that room, it then finishes first. A call keeps its whole array
 *       alive, so only four arrays at a time count by the parts that are transferred, and others count in full. A
 *       slice of native or read-only memory counts by its own size.
 *   <li>With the parameter {@code spml_overlap} at 0, every put and every long get finishes first.
 * </ul>
 *
 * <p>The local side of a transfer is this PE's copy of a symmetric array, a segment of a whole number of elements, or a
 * Java array. Unless a range is given, all of it is transferred. Strides count elements, and are at least 1 and at
 * least the block's length. If the two sides of a strided or block transfer share elements, what is copied from those is
 * unspecified: it may be their old value or one that the call has written.
 *
 * <p>An array is <i>usable</i> until it is freed or reallocated, its context is closed, the job is finalized, or the
 * arena of its exposed memory is closed. An {@code Nbi} form throws what its blocking form does, but the failure of a
 * segment that is closed or cut short meanwhile is thrown by the next quiet.
 *
 * @param <A> the array's own type
 */
public interface SymmetricArray<A extends SymmetricArray<A>> {
    /** {@return the number of elements in this PE's copy} */
    long length();

    /**
     * {@return the number of elements in {@code pe}'s copy} Only exposed memory differs between PEs.
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     */
    long length(int pe);

    /**
     * {@return a view of a range} A view dies with its allocation and cannot free it.
     *
     * @throws IndexOutOfBoundsException if the range is outside this array
     * @throws IllegalStateException if this array is no longer usable
     */
    A slice(long index, long length);

    /**
     * {@return a view whose operations use {@code context} and its team's PE numbers} (the {@code shmem_ctx_} forms)
     *
     * <p>The context may be of any team. The view's operations refuse those of its members that have no copy.
     *
     * @throws IllegalArgumentException if the context is another PE's
     * @throws IllegalStateException if this array is no longer usable, or the context is closed
     */
    A with(Context context);

    /**
     * Names the allocation in this PE's messages, checks and profiles, and returns this array. All its views share the
     * name. Not collective.
     *
     * @throws IllegalArgumentException if the name is blank, or longer than 200 characters
     * @throws IllegalStateException if the array is no longer usable
     */
    A named(String name);

    /**
     * Changes the length, collectively over its team, which may be closed, and ends this array and its views. The new array
     * keeps the name and the elements that fit, and the rest is zero ({@code shmem_realloc}).
     *
     * @throws HeapExhaustedException on every member, with this array intact
     * @throws IllegalArgumentException if the length is negative
     * @throws IllegalStateException if this array is no longer usable, is a view or is exposed memory, or another
     *     thread is in a collective of its team
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    A reallocate(long length);

    /**
     * Frees the array after a barrier of its team, which may be closed. Quiet other contexts that use it first
     * ({@code shmem_free}).
     *
     * <p>Other threads' calls on it must have returned, except for waits, which throw. A call that races with this one
     * may go unnoticed, and then reads or writes whatever is allocated there next.
     *
     * @throws IllegalStateException if this array is no longer usable or is a view, or another thread is in a
     *     collective of its team
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void free();

    /**
     * {@return this PE's copy, for plain loads and stores} The segment dies with its allocation.
     *
     * @throws IllegalStateException if this array is no longer usable
     */
    MemorySegment segment();

    /**
     * {@return {@code pe}'s copy, if it is mapped here} The segment dies with its allocation ({@code shmem_ptr}).
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this array is no longer usable
     */
    Optional<MemorySegment> segment(int pe);

    /**
     * {@return the copy of member {@code pe} of {@code team}, if it is mapped here} ({@code shmem_team_ptr})
     *
     * @throws IllegalArgumentException if there is no such member, it has no copy, or the team is another PE's
     * @throws IllegalStateException if this array is no longer usable, or the team is closed
     */
    Optional<MemorySegment> segment(Team team, int pe);

    /** {@return whether this array is alive and {@code pe} has a copy of it} ({@code shmem_addr_accessible}) */
    boolean isAccessible(int pe);

    /**
     * Writes the source to {@code pe}'s copy ({@code shmem_put}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void put(long index, A source, int pe) {
        put(index, source, 0, source.length(), pe);
    }

    /**
     * The same, for a range of the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void put(long index, A source, long offset, long count, int pe);

    /**
     * The same, with a segment as the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the segment is not a whole number of elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void put(long index, MemorySegment source, int pe);

    /** Starts a put ({@code shmem_put_nbi}). The source must stay unchanged until a quiet. */
    default void putNbi(long index, A source, int pe) {
        putNbi(index, source, 0, source.length(), pe);
    }

    /** The same, for a range of the source. */
    void putNbi(long index, A source, long offset, long count, int pe);

    /** The same, with a segment as the source. */
    void putNbi(long index, MemorySegment source, int pe);

    /**
     * Fills the destination from {@code pe}'s copy ({@code shmem_get}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading, or the destination is read-only
     * @throws PeFailedException if the job has failed
     */
    default void getInto(long index, A destination, int pe) {
        getInto(index, destination, 0, destination.length(), pe);
    }

    /**
     * The same, for a range of the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading, or the destination is read-only
     * @throws PeFailedException if the job has failed
     */
    void getInto(long index, A destination, long offset, long count, int pe);

    /**
     * The same, with a segment as the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the segment is read-only or not a whole number of
     *     elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    void getInto(long index, MemorySegment destination, int pe);

    /** Starts a get ({@code shmem_get_nbi}). The destination is valid after a quiet. */
    default void getIntoNbi(long index, A destination, int pe) {
        getIntoNbi(index, destination, 0, destination.length(), pe);
    }

    /** The same, for a range of the destination. */
    void getIntoNbi(long index, A destination, long offset, long count, int pe);

    /** The same, with a segment as the destination. */
    void getIntoNbi(long index, MemorySegment destination, int pe);

    /**
     * Puts, then updates a signal on the same PE ({@code shmem_put_signal}).
     * Whoever sees the signal sees this call's data.
     *
     * @throws IndexOutOfBoundsException if a range or the signal's index is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type,
     *     or the signal is another PE's or not aligned
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing, or updating the signal
     * @throws PeFailedException if the job has failed
     */
    default void putSignal(
            long index, A source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        putSignal(index, source, 0, source.length(), signal, signalIndex, value, op, pe);
    }

    /**
     * The same, for a range of the source.
     *
     * @throws IndexOutOfBoundsException if a range or the signal's index is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type,
     *     or the signal is another PE's or not aligned
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing, or updating the signal
     * @throws PeFailedException if the job has failed
     */
    void putSignal(
            long index,
            A source,
            long offset,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    /**
     * The same, with a segment as the source.
     *
     * @throws IndexOutOfBoundsException if a range or the signal's index is outside its array
     * @throws IllegalArgumentException if there is no such PE, or the segment is not a whole number of elements, or the
     *     signal is another PE's or not aligned
     * @throws IllegalStateException if a symmetric array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids writing, or updating the signal
     * @throws PeFailedException if the job has failed
     */
    void putSignal(
            long index, MemorySegment source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe);

    /** Starts a put with signal ({@code shmem_put_signal_nbi}). The source must stay unchanged until a quiet. */
    default void putSignalNbi(
            long index, A source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe) {
        putSignalNbi(index, source, 0, source.length(), signal, signalIndex, value, op, pe);
    }

    /** The same, for a range of the source. */
    void putSignalNbi(
            long index,
            A source,
            long offset,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe);

    /** The same, with a segment as the source. */
    void putSignalNbi(
            long index, MemorySegment source, SymmetricLongs signal, long signalIndex, long value, SignalOp op, int pe);

    /**
     * Puts {@code count} elements that lie a stride apart on each side ({@code shmem_iput}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void putStrided(long index, long stride, A source, long sourceStride, long count, int pe) {
        putBlocks(index, stride, source, sourceStride, 1, count, pe);
    }

    /**
     * The same, with a segment as the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the segment is not a whole number of elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    default void putStrided(long index, long stride, MemorySegment source, long sourceStride, long count, int pe) {
        putBlocks(index, stride, source, sourceStride, 1, count, pe);
    }

    /**
     * Puts blocks whose starts lie a stride apart on each side ({@code shmem_ibput}). Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void putBlocks(long index, long stride, A source, long sourceStride, long blockLength, long blocks, int pe);

    /**
     * The same, with a segment as the source.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the segment is not a whole number of elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids writing
     * @throws PeFailedException if the job has failed
     */
    void putBlocks(
            long index, long stride, MemorySegment source, long sourceStride, long blockLength, long blocks, int pe);

    /**
     * Gets {@code count} elements that lie a stride apart on each side ({@code shmem_iget}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading, or the destination is read-only
     * @throws PeFailedException if the job has failed
     */
    default void getStridedInto(long index, long stride, A destination, long destinationStride, long count, int pe) {
        getBlocksInto(index, stride, destination, destinationStride, 1, count, pe);
    }

    /**
     * The same, with a segment as the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the segment is read-only or not a whole number of
     *     elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    default void getStridedInto(
            long index, long stride, MemorySegment destination, long destinationStride, long count, int pe) {
        getBlocksInto(index, stride, destination, destinationStride, 1, count, pe);
    }

    /**
     * Gets blocks whose starts lie a stride apart on each side ({@code shmem_ibget}). Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the local array is another PE's or of another type
     * @throws IllegalStateException if a symmetric array is no longer usable
     * @throws ProtectionException if the target's protection forbids reading, or the destination is read-only
     * @throws PeFailedException if the job has failed
     */
    void getBlocksInto(
            long index, long stride, A destination, long destinationStride, long blockLength, long blocks, int pe);

    /**
     * The same, with a segment as the destination.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array, or a stride is too small
     * @throws IllegalArgumentException if there is no such PE, or the segment is read-only or not a whole number of
     *     elements
     * @throws IllegalStateException if this array is no longer usable, or the segment is closed
     * @throws WrongThreadException if the segment is confined to another thread
     * @throws ProtectionException if the target's protection forbids reading
     * @throws PeFailedException if the job has failed
     */
    void getBlocksInto(
            long index,
            long stride,
            MemorySegment destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe);
}
