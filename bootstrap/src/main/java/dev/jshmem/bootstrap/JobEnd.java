package dev.jshmem.bootstrap;

/**
 * The news that a job is ending, which PEs pass on so that each runs its shutdown hooks before a launcher kills it.
 *
 * @param bySignal whether a signal ends it. Then every PE exits by itself, and none asks the launcher to abort
 */
public record JobEnd(int status, boolean bySignal) {
    /** Takes the news to all other PEs. */
    public interface Messenger {
        /** It neither blocks nor waits for an answer. */
        void spread(JobEnd news);
    }
}
