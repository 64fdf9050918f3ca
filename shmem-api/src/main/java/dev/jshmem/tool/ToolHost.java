package dev.jshmem.tool;

import dev.jshmem.SymmetricLongs;
import java.util.List;
import java.util.Map;

/** What the library offers a tool on one PE. No listener sees what a tool does with it. */
public interface ToolHost {
    /** {@return this PE's number} */
    int myPe();

    /** {@return the number of PEs} */
    int nPes();

    /** {@return the name of a PE's host} */
    String hostName(int pe);

    /** {@return whether the job's PEs are threads of this JVM} */
    boolean isEmbedded();

    /** {@return the value of a parameter, by its {@code --mca} name} */
    String parameter(String name);

    /** {@return how often this PE has used each protocol} See {@link dev.jshmem.Shmem#counters()}. */
    Map<String, Long> counters();

    /** {@return the name of the transport that carries messages to {@code pe}} */
    String transport(int pe);

    /**
     * Collective, in {@link Tool#attach} only: an array for the tool's own use, which lasts until
     * {@link Listener#finish()} has returned and takes nothing from {@code SHMEM_SYMMETRIC_SIZE}.
     */
    SymmetricLongs allocate(long length);

    /** Keeps the tool's operations in order: see {@link dev.jshmem.Context#fence()}. */
    void fence();

    /** Completes every operation that this PE has started, the program's too. */
    void completeAll();

    /** Collective, in {@link Tool#attach} and {@link Listener#finish()} only: every PE's value, on every PE. */
    long[] allGather(long value);

    /** Collective, in {@link Tool#attach} and {@link Listener#finish()} only: PE 0's bytes, on every PE. */
    byte[] broadcast(byte[] bytes);

    /** Collective, in {@link Listener#finish()} only: every PE's bytes on PE 0, and an empty list elsewhere. */
    List<byte[]> gather(byte[] contribution);

    /** Ends the whole job because of {@code cause}, from any thread. It may throw, or not return at all. */
    void failJob(RuntimeException cause);
}
