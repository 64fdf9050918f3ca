package dev.jshmem.oshrun.options;

/**
 * How PEs are spread over hosts.
 *
 * @param stated whether any option chose the policy
 * @param file the rankfile, or the file of a sequence, or empty
 * @param pesPerHost the N of {@code -N} or {@code ppr:N:node}, or 0
 * @param wraps whether PEs beyond that many on each host start again at the first, as with MPICH's {@code -ppn}
 * @param cyclic whether consecutive PEs go to different hosts. If not, each host's PEs are consecutive
 */
public record MappingSpec(
        Policy policy,
        boolean stated,
        String file,
        int pesPerHost,
        boolean wraps,
        boolean cyclic,
        boolean avoidsThisHost,
        boolean keepsWithinSlots) {
    /** What decides how many PEs each host gets. */
    public enum Policy {
        /** The slots of one host after another. */
        FILL,
        /** As evenly as the slots allow. */
        SPREAD,
        /** One PE for each entry of the hostfile, in its order. */
        SEQUENCE,
        RANKFILE
    }

    /** The same, with {@code --map-by node}. */
    public MappingSpec byNode() {
        return new MappingSpec(Policy.SPREAD, true, file, pesPerHost, wraps, true, avoidsThisHost, keepsWithinSlots);
    }
}
