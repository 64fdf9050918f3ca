package dev.jshmem;

/**
 * Allocates symmetric memory on the members of a team. A {@link Shmem} does so for the world team.
 *
 * <p>Allocation is a collective of that team alone: every member calls it in the same order with the same arguments, and
 * other PEs take no part and spend no memory. The array is zero-filled, the call ends in a {@link Team#barrier()}, and on
 * return the array can be used on every member. Length 0 gives an empty array, and neither that call nor its
 * {@code free()} is collective. The heap grows on demand; if any member has no room, all get
 * {@link HeapExhaustedException}.
 *
 * <p>An array's PE numbers are the team's. {@link Shmem#quiet()}, {@link Shmem#fence()} and barriers cover it as any
 * other array. An array or a lock lives until it is freed, even if the team is closed.
 */
public interface SymmetricAllocator {
    /**
     * Makes one lock for all members, collectively.
     *
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricLock allocateLock();

    /**
     * Allocates bytes, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricBytes allocateBytes(long length) {
        return allocateBytes(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates bytes for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricBytes allocateBytes(long length, AllocationHint... hints) {
        return allocateBytes(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates bytes at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricBytes allocateBytes(long length, long alignmentBytes, AllocationHint... hints);

    /**
     * Allocates shorts, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricShorts allocateShorts(long length) {
        return allocateShorts(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates shorts for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricShorts allocateShorts(long length, AllocationHint... hints) {
        return allocateShorts(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates shorts at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricShorts allocateShorts(long length, long alignmentBytes, AllocationHint... hints);

    /**
     * Allocates ints, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricInts allocateInts(long length) {
        return allocateInts(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates ints for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricInts allocateInts(long length, AllocationHint... hints) {
        return allocateInts(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates ints at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricInts allocateInts(long length, long alignmentBytes, AllocationHint... hints);

    /**
     * Allocates longs, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricLongs allocateLongs(long length) {
        return allocateLongs(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates longs for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricLongs allocateLongs(long length, AllocationHint... hints) {
        return allocateLongs(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates longs at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricLongs allocateLongs(long length, long alignmentBytes, AllocationHint... hints);

    /**
     * Allocates floats, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricFloats allocateFloats(long length) {
        return allocateFloats(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates floats for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricFloats allocateFloats(long length, AllocationHint... hints) {
        return allocateFloats(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates floats at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricFloats allocateFloats(long length, long alignmentBytes, AllocationHint... hints);

    /**
     * Allocates doubles, {@linkplain SymmetricAllocator as described above} ({@code shmem_calloc}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricDoubles allocateDoubles(long length) {
        return allocateDoubles(length, Shmem.DEFAULT_ALIGNMENT);
    }

    /**
     * Allocates doubles for an intended use ({@code shmem_malloc_with_hints}).
     *
     * @throws IllegalArgumentException if the length is negative
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default SymmetricDoubles allocateDoubles(long length, AllocationHint... hints) {
        return allocateDoubles(length, Shmem.DEFAULT_ALIGNMENT, hints);
    }

    /**
     * Allocates doubles at a multiple of {@code alignmentBytes}, a power of two up to 1 GiB ({@code shmem_align}).
     *
     * @throws IllegalArgumentException if the length is negative, or the alignment is not such a power
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricDoubles allocateDoubles(long length, long alignmentBytes, AllocationHint... hints);
}
