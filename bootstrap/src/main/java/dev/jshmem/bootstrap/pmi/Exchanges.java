package dev.jshmem.bootstrap.pmi;

import java.io.IOException;
import java.util.List;

/** The collectives that a launcher serves. One thread calls them at a time. */
public interface Exchanges {
    /** The most bytes that one PE may give to an exchange. */
    int MAX_CONTRIBUTION_BYTES = 8192;

    int NO_PROBLEMS = -1;

    /** Collective: returns every PE's contribution, in order of rank. */
    List<byte[]> allGather(byte[] contribution) throws IOException;

    void barrier() throws IOException;

    /**
     * Collective: publishes this PE's problem, unless it is empty.
     *
     * @return {@link #NO_PROBLEMS} if no PE had one, else the round's number for {@link #problemOf}
     */
    int shareProblem(byte[] problem) throws IOException;

    /** What {@code pe} published in that round, which may be nothing. It is not collective. */
    byte[] problemOf(int round, int pe) throws IOException;
}
