package dev.jshmem;

/**
 * A named stretch of one thread's work, which {@link Shmem#phase} begins.
 *
 * {@snippet :
 * try (Phase _ = shmem.phase("exchange")) {
 *     exchangeBorders();
 * }
 * }
 */
public interface Phase extends AutoCloseable {
    /** Ends the phase, and any that were begun inside it and are still open. Closing again does nothing. It never throws. */
    @Override
    void close();
}
