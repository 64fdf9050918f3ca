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

    /** How a message names a PE, as in "PE 3 on node7". */
    default String who(int pe) {
        return "PE " + pe + " on " + hostName(pe);
    }

    long processId(int pe);

    /** Whether {@code pe} is a thread of this process, as in an embedded job. */
    boolean inThisProcess(int pe);

    /** This PE's symmetric memory. Every PE's has the same size. Its descriptor is open until all transports are. */
    SharedMemory symmetricMemory();

    /**
     * Collective, and only during {@link TransportOffer#open}: tells all PEs of this one's problem, unless the text is
     * empty. With no problem anywhere it costs about as much as a barrier, and it serves as one. The calling thread is
     * blocked meanwhile, so another must serve any peer that still needs this PE.
     *
     * @return an empty list if no PE has a problem. Else every PE's text in PE order, empty for a PE that has none.
     *     Each element that is read is a request to the launcher, so read few of them, or on one PE only
     */
    List<String> shareProblem(String problem);

    Receiver receiver();

    /** Whether the job has failed, for any reason. */
    boolean hasFailed();

    /** Fails the job. The reason completes the sentence "PE n ...". */
    void peerFailed(int pe, String reason);
}
