package dev.jshmem.btl.verbs;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.QueuePairShortage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Foresees that an adapter has too few queue pairs for all-to-all traffic. Most large jobs have none, so it only warns. */
final class QueuePairForecast {
    private record Place(int host, int adapter) {}

    private QueuePairForecast() {}

    /** About the first such adapter. */
    static Optional<String> warning(TransportContext context, SortedMap<Integer, VerbsAddress> addresses) {
        Map<Integer, Integer> onHost = new HashMap<>();
        Map<Place, Integer> onAdapter = new HashMap<>();
        addresses.forEach((pe, address) -> {
            onHost.merge(context.host(pe), 1, Integer::sum);
            onAdapter.merge(new Place(context.host(pe), address.adapter()), 1, Integer::sum);
        });
        for (Map.Entry<Integer, VerbsAddress> entry : addresses.entrySet()) {
            int pe = entry.getKey();
            VerbsAddress address = entry.getValue();
            int sharing = onAdapter.getOrDefault(new Place(context.host(pe), address.adapter()), 0);
            // The PEs of a host use shared memory among themselves, unless verbs is all that a job on one host has.
            int peers = addresses.size() - (onHost.size() == 1 ? 1 : onHost.getOrDefault(context.host(pe), 0));
            long needed = sharing * (peers + 1L); // and one for datagrams
            if (needed > address.maxQueuePairs()) {
                return Optional.of("the job will fail if every PE talks to every other. The " + sharing
                        + " PEs on the RDMA adapter of " + context.who(pe) + " would need "
                        + needed + " queue pairs, and it has " + address.maxQueuePairs() + ". "
                        + QueuePairShortage.REMEDY + ". Or use --mca btl ^verbs.");
            }
        }
        return Optional.empty();
    }
}
