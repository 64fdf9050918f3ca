package dev.jshmem.tools.diagnosis;

import dev.jshmem.spml.Routes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How a host's first PE reaches every other PE.
 *
 * @param within the routes to its own host's PEs
 * @param between those to the other hosts
 */
record HostRoutes(List<Route> within, List<Route> between) implements Serializable {
    static final String SHARED_MEMORY = "vader";
    static final String VERBS = "verbs";
    static final String OFI = "ofi";
    static final String TCP = "tcp";

    /**
     * @param bulkCopy what moves long transfers, such as {@code cma}, or {@link Routes#SEND}
     * @param hosts those that it leads to
     * @param example the route to one PE there, in the words of {@code spml_verbose}
     */
    record Route(String transport, String bulkCopy, BitSet hosts, String example) implements Serializable {}

    static HostRoutes of(Routes routes, JobLayout layout, int ownHost) {
        int me = layout.firstPe(ownHost);
        Map<String, Route> within = new LinkedHashMap<>();
        Map<String, Route> between = new LinkedHashMap<>();
        for (int host = 0; host < layout.hosts(); host++) {
            for (int pe : layout.pes(host)) {
                if (pe != me) {
                    (host == ownHost ? within : between)
                            .computeIfAbsent(routes.transport(pe), transport -> route(routes, transport, me, pe))
                            .hosts()
                            .set(host);
                }
            }
        }
        return new HostRoutes(new ArrayList<>(within.values()), new ArrayList<>(between.values()));
    }

    boolean uses(String transport) {
        return has(within, transport) || has(between, transport);
    }

    static boolean has(List<Route> routes, String transport) {
        return routes.stream().anyMatch(route -> route.transport().equals(transport));
    }

    private static Route route(Routes routes, String transport, int me, int pe) {
        return new Route(
                transport, routes.bulkCopy(pe), new BitSet(), "PE " + me + " to PE " + pe + ": " + routes.describe(pe));
    }
}
