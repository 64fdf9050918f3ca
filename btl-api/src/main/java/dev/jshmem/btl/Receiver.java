package dev.jshmem.btl;

import dev.jshmem.Protection;

/** The one callback through which received messages travel up. */
public interface Receiver {
    /**
     * Handles one message without blocking. It is valid and may be overwritten, at an address aligned to 8, until this
     * returns. A transport delivers one peer's messages one at a time.
     */
    void onMessage(int source, long address, int bytes);

    /**
     * For a transport that streams {@link OneSided} transfers: points {@code memory} at a range that {@code source} wants this
     * access to. Call it before each access, since it also orders a write behind the earlier ones. The caller
     * may hold a lock, since this sends nothing.
     *
     * @return false if the peer may not have it, or if the job has failed, as it does if the memory has been closed
     */
    boolean resolve(int source, int region, long offset, long bytes, Protection access, LocalBuffer memory);

    /** Fails the job, because memory that {@link #resolve} gave for {@code source} has a failure. */
    void onMemoryFailure(int source, int region, long offset, LocalBuffer memory);
}
