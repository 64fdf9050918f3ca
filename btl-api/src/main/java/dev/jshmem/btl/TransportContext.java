package dev.jshmem.btl;

import dev.jshmem.linux.SharedMemory;
import dev.jshmem.mca.Parameters;
import java.util.List;

/** What a transport may know of its job, and ask of the layer above. */
public interface TransportContext {
    int pe();

    int size();

    Parameters parameters();

    /** The library's release, which all PEs share. */
    String release();

    /** Random bytes that the job's PEs know, and nobody else. */
    byte[] secret();

    /** Random and unique to the job, but not secret: for names that others can see. */
    String jobName();

    /** The lowest PE on {@code pe}'s host. */
    int host(int pe);

    String hostName(int pe);

    long processId(int pe);

    /** Whether {@code pe} is a thread of this process, as in an embedded job. */
    boolean inThisProcess(int pe);

    /** This PE's symmetric memory. Every PE's has the same size. Its descriptor is open until all transports are. */
    SharedMemory symmetricMemory();

    /** The name of a PE's symmetric memory, as {@code /proc} shows it. */
    static String memoryName(String jobName, int pe) {
        return "jshmem-" + jobName + "-" + pe;
    }

    /** Collective, and only during {@link TransportProvider#open}: every PE's contribution, in PE order. */
    List<byte[]> allGather(byte[] contribution);

    Receiver receiver();

    /** Fails the job. The reason completes the sentence "PE n ...". */
    void peerFailed(int pe, String reason);
}
