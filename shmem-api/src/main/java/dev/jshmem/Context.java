package dev.jshmem;

/**
 * An independent stream of one-sided operations, with its own order and completion. {@link SymmetricArray#with} puts
 * an array's operations on it. PE numbers given with a context are those of its team.
 */
public interface Context extends AutoCloseable {
    /** Promises about a context's use. They never change a correct program's result. */
    enum Option {
        /** Threads never use it at once ({@code SHMEM_CTX_SERIALIZED}). */
        SERIALIZED,
        /** Only the creating thread uses it ({@code SHMEM_CTX_PRIVATE}). */
        PRIVATE,
        /** Its fence and quiet need not cover local stores ({@code SHMEM_CTX_NOSTORE}). */
        NOSTORE
    }

    /** Hints about a session. */
    enum SessionOption {
        /** The coming operations tolerate delay ({@code SHMEM_CTX_SESSION_BATCH}). */
        BATCH
    }

    /**
     * For each target, earlier puts, atomics and stores arrive before later ones. It completes nothing
     * ({@code shmem_ctx_fence}).
     *
     * @throws IllegalStateException if this context is closed
     * @throws PeFailedException if the job has failed
     */
    void fence();

    /**
     * Returns when every earlier operation is complete and visible to all PEs ({@code shmem_ctx_quiet}). It does
     * not wait for the operations of other contexts.
     *
     * @throws IllegalStateException if this context is closed, or the segment of a nonblocking transfer was closed
     *     before it completed
     * @throws PeFailedException if the job has failed
     */
    void quiet();

    /**
     * As {@link #quiet()}, for the listed targets only ({@code shmem_ctx_pe_quiet}).
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if this context is closed, or the segment of a nonblocking transfer was closed
     *     before it completed
     * @throws PeFailedException if the job has failed
     */
    void quiet(int... pes);

    /**
     * {@return the team whose PE numbers this context uses} ({@code shmem_ctx_get_team})
     *
     * @throws IllegalStateException if this context is closed
     */
    Team team();

    /**
     * Hints at the coming operations ({@code shmem_ctx_session_start}). JShmem always packs small operations where that
     * pays, so a session changes nothing.
     *
     * @throws IllegalStateException if this context is closed
     */
    void startSession(SessionOption... options);

    /**
     * The same, with an estimate of the number of operations ({@code SHMEM_CTX_SESSION_TOTAL_OPS}).
     *
     * @throws IllegalArgumentException if the estimate is negative
     * @throws IllegalStateException if this context is closed
     */
    void startSession(long totalOperations, SessionOption... options);

    /**
     * Ends a session, if there is one. It is not a quiet ({@code shmem_ctx_session_stop}).
     *
     * @throws IllegalStateException if this context is closed
     */
    void stopSession();

    /**
     * Quiets, then ends this context and its views. Closing again does nothing ({@code shmem_ctx_destroy}). A wait that
     * another thread has begun on a view goes on, since it watches this PE's own memory.
     *
     * @throws IllegalStateException for the default context, which lasts as long as the job, or as {@link #quiet()}
     *     does
     * @throws PeFailedException if the job has failed
     */
    @Override
    void close();
}
