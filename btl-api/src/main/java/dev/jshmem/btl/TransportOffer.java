package dev.jshmem.btl;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A transport that has an address, and does not know its peers yet. It ends by exactly one call of {@link #open} or
 * {@link #withdraw}.
 */
public interface TransportOffer {
    /**
     * What peers must know to reach this PE, or nothing if it cannot use the transport. It goes into the PE's card,
     * which should stay within 600 bytes in all.
     */
    byte[] address();

    /**
     * Collective: all PEs open their offers, best transport first, and each makes the same calls of
     * {@link TransportContext#shareProblem}, even if it has no address or needs no more peers. Unless it returns a
     * transport, it releases what the offer holds, also if it throws.
     *
     * @param addresses every PE's {@link #address}, in PE order
     * @param unreached the peers that no better transport reaches from this PE
     * @return empty if it reaches none of them
     */
    Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached);

    /** Releases what it holds, because the job does not need it or has failed. It is not collective. */
    void withdraw();

    /** After {@link #open}: whether {@code pe}'s host has several PEs, which all map each other. All PEs agree. */
    default boolean mapsHostOf(int pe) {
        return false;
    }

    /**
     * After {@link #open}: whether any PE of the job may have a transport of this kind that
     * {@link OneSided.Capabilities#registersHeap registers the heap}. All PEs agree, also those that have none.
     */
    default boolean anyPeRegistersHeap() {
        return false;
    }
}
