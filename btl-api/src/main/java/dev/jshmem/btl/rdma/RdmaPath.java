package dev.jshmem.btl.rdma;

import dev.jshmem.btl.RemoteRegion;

/**
 * A transport's way of writing and reading one peer's memory. The data of a write must be in place before the peer gets
 * any message that is committed after the write was posted. Callers hold no lock of the transport.
 */
public interface RdmaPath {
    /** The most requests that one path has in flight. */
    int MAX_REQUESTS = 16;

    /** Whether requests may be posted. */
    boolean isEstablished();

    /** Whether it has failed or was closed, and the adapter no longer touches the memory of its requests. */
    boolean hasEnded();

    /** Whether the request with this number and all before it have succeeded. */
    boolean hasCompleted(long number);

    /** The most that one request may move. */
    int maxRequestBytes();

    /** Posts a write or a read, and returns its number, above 0. If the path has failed, that never completes. */
    long post(boolean put, long address, int bytes, long localKey, RemoteRegion region, long offset);

    /** Reports the peer as lost, and ends the path, whatever else that takes with it. */
    void abort(String why);
}
