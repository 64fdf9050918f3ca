package dev.jshmem.bootstrap.pmi;

import java.io.IOException;
import java.util.List;

/** A connection to a cluster's launcher: what PMI-1 and PMIx have in common. */
public interface LauncherLink {
    /** The most bytes that one PE may give to an exchange. */
    int MAX_CONTRIBUTION_BYTES = 8192;

    int rank();

    int size();

    /** Collective: returns every PE's contribution, in order of rank. */
    List<byte[]> allGather(byte[] contribution) throws IOException;

    /** Asks the launcher to kill the job. Any thread may call it, even during an exchange. */
    void abort(int status) throws IOException;

    /** Says that this process's exit is no failure. Nothing can follow. */
    void finish() throws IOException;
}
