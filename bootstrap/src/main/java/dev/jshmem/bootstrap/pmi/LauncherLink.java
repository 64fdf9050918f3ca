package dev.jshmem.bootstrap.pmi;

import java.io.IOException;

/** A connection to a cluster's launcher: what PMI-1 and PMIx have in common. */
public interface LauncherLink {
    int rank();

    int size();

    String jobName();

    Exchanges exchanges();

    /** Asks the launcher to kill the job. Any thread may call it, even during an exchange. */
    void abort(int status) throws IOException;

    /** Whether {@link #abort} returns only once the launcher has heard it. */
    default boolean confirmsAbort() {
        return false;
    }

    /** Says that this process's exit is no failure. Nothing can follow. */
    void finish() throws IOException;
}
