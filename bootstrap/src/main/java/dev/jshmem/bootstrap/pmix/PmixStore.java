package dev.jshmem.bootstrap.pmix;

import java.io.IOException;

/** PMIx's table, in which each rank has keys of its own. */
public interface PmixStore {
    /** Puts and commits. */
    void put(String key, byte[] value) throws IOException;

    /** Collective. If it collects, every host then has all that was put. */
    void fence(boolean collect) throws IOException;

    /** The key must have been put before the last fence. For any other, a server waits or prints errors. */
    byte[] get(int rank, String key) throws IOException;
}
