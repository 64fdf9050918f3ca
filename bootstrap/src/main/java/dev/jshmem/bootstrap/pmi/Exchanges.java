package dev.jshmem.bootstrap.pmi;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The collectives that a launcher serves. One thread calls them at a time. */
public interface Exchanges {
    /** The most bytes that one PE may give to an exchange. */
    int MAX_CONTRIBUTION_BYTES = 8192;

    /** What the PEs gave to one call of {@link #shareProblem}. */
    interface Problems {
        /** Empty if {@code pe} had none. It is not collective, and may ask the launcher. */
        byte[] of(int pe) throws IOException;
    }

    /** Collective: returns every PE's contribution, in order of rank. */
    List<byte[]> allGather(byte[] contribution) throws IOException;

    void barrier() throws IOException;

    /** Collective: publishes this PE's problem, unless it is empty. Returns null if no PE has one. */
    @Nullable
    Problems shareProblem(byte[] problem) throws IOException;
}
