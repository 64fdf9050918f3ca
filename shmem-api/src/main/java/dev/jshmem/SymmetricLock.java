package dev.jshmem;

/** One lock among the members of a team, first come first served. A thread owns it, and it is not reentrant. */
public interface SymmetricLock {
    /**
     * Blocks until this thread has the lock ({@code shmem_set_lock}).
     *
     * @throws IllegalStateException if this thread has it already, or it has been freed
     * @throws PeFailedException if the job has failed, or a PE has finalized with the lock
     */
    void lock();

    /**
     * Takes the lock if it is free, and returns true if so. C's {@code shmem_test_lock} returns 0 for that.
     *
     * @throws IllegalStateException if the lock has been freed
     * @throws PeFailedException if the job has failed
     */
    boolean tryLock();

    /**
     * Quiets the default context, then releases the lock ({@code shmem_clear_lock}).
     *
     * @throws IllegalStateException if this thread does not have it, it has been freed, or as {@link Context#quiet()}
     *     does
     * @throws PeFailedException if the job has failed
     */
    void unlock();

    /**
     * Runs the action with the lock, and releases it however the action ends.
     *
     * @throws IllegalStateException if this thread has it already, or it has been freed
     * @throws PeFailedException if the job has failed, or a PE has finalized with the lock
     */
    default void withLock(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    /**
     * Frees the lock, collectively over its team, which may be closed. A thread that still waits for it gets an
     * {@link IllegalStateException}.
     *
     * @throws IllegalStateException if it has been freed already, or another thread is in a collective of its team
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void free();
}
