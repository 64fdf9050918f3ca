package dev.jshmem.btl;

import dev.jshmem.mca.Parameters;

/**
 * What a PE knows before it has heard from any other.
 *
 * @param launchName the same on all PEs, and different from that of any other job that runs now. It is no secret
 * @param oneHost whether all PEs are taken to be on this host. If that proves wrong, the offer is withdrawn and asked
 *     for again
 * @param memoryDescriptor of the file that will be this PE's symmetric memory. It has no size yet
 * @param memoryToken a random part of that file's name, as in {@link #memoryName}
 */
public record OfferContext(
        int pe,
        int size,
        String hostName,
        String launchName,
        Parameters parameters,
        boolean oneHost,
        int memoryDescriptor,
        long memoryToken) {

    /** The name of a PE's symmetric memory, as {@code /proc} shows it. */
    public static String memoryName(long memoryToken, int pe) {
        return "jshmem-" + Long.toHexString(memoryToken) + "-" + pe;
    }
}
