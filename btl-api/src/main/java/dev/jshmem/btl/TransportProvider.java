package dev.jshmem.btl;

import dev.jshmem.mca.Parameters;
import java.util.List;

/** Opens one kind of transport. Found by {@code ServiceLoader} at every start, so it should load nothing until asked. */
public interface TransportProvider {
    /** What {@code --mca btl} calls it, the usual name first. */
    List<String> names();

    /** Where several transports reach a peer, the highest priority wins. */
    int priority();

    /** Whether the user has set parameters of this transport, which even a job of one PE should then check. */
    default boolean isConfigured(Parameters parameters) {
        return false;
    }

    /**
     * Tries, outside any job, whether the transport works on this machine, for {@code oshmem_info}. It leaves nothing
     * open, and reports an obstacle instead of throwing.
     *
     * @return the transport itself under its usual name, then any optional mechanisms; empty if it cannot tell
     */
    default List<Availability> probe(Parameters parameters) {
        return List.of();
    }

    /**
     * Gets an address for this PE's card. It is not collective. A job on one host asks for the best transport alone,
     * and for the others only if that leaves PEs unconnected.
     *
     * <p>A bad parameter is thrown here. If the transport is unusable, the offer has an empty address and keeps the
     * reason for {@link TransportOffer#open}, since the job may never need it.
     *
     * @param requested whether the user asked for it by name, in which case being unusable is an error with a remedy
     */
    TransportOffer offer(OfferContext context, boolean requested);
}
