package dev.jshmem.tools.diagnosis;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Asks this host's transports what stands in their way, as {@code oshmem_info} does. */
final class TransportProbes {
    private final List<String> allowed;
    private final Parameters parameters;

    /** Best first. */
    private final List<TransportProvider> providers;

    /** @param allowed the transports that the parameters leave to the job, in the order in which it tries them */
    TransportProbes(List<String> allowed) {
        this(
                allowed,
                Parameters.resolve(Map.of()),
                ServiceLoader.load(TransportProvider.class).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList());
    }

    TransportProbes(List<String> allowed, Parameters parameters, List<TransportProvider> providers) {
        this.allowed = allowed;
        this.parameters = parameters;
        this.providers = providers.stream()
                .sorted(Comparator.comparingInt(TransportProvider::priority).reversed())
                .toList();
    }

    /** A sentence for each transport that ranks above one in use, and could in principle take its place. */
    List<String> reasonsAgainstBetter(HostRoutes routes) {
        List<String> reasons = new ArrayList<>();
        for (int rank = 0; rank < providers.size(); rank++) {
            TransportProvider provider = providers.get(rank);
            List<String> worseInUse = providers.subList(rank + 1, providers.size()).stream()
                    .map(TransportProbes::name)
                    .filter(worse -> name(provider).equals(HostRoutes.SHARED_MEMORY)
                            ? HostRoutes.has(routes.within(), worse)
                            : routes.uses(worse))
                    .toList();
            if (!worseInUse.isEmpty()) {
                reasons.add("not " + name(provider) + ": " + obstacle(provider, worseInUse.getFirst(), routes));
            }
        }
        return reasons;
    }

    /** Why neither knem nor CMA would work here, with the remedy for CMA. Empty if one of them would. */
    String obstacleToCma() {
        List<Availability> copies = providers.stream()
                .filter(provider -> name(provider).equals(HostRoutes.SHARED_MEMORY))
                .flatMap(provider -> provider.probe(parameters).stream().skip(1))
                .toList();
        return copies.isEmpty() || copies.stream().anyMatch(Availability::works)
                ? ""
                : copies.getLast().detail();
    }

    private String obstacle(TransportProvider provider, String inUse, HostRoutes routes) {
        int place = allowed.indexOf(name(provider));
        if (place < 0 || place > allowed.indexOf(inUse)) {
            return parameters.statement(Parameter.BTL) + ", which leaves it out.";
        }
        if (HostRoutes.has(routes.between(), name(provider))) {
            return "it is in use, but does not reach every host. See the other hosts' reasons, and whether they share"
                    + " a fabric.";
        }
        List<Availability> findings = provider.probe(parameters);
        if (!findings.isEmpty() && !findings.getFirst().works()) {
            return findings.getFirst().detail();
        }
        return name(provider).equals(HostRoutes.SHARED_MEMORY)
                ? "the PEs cannot map each other's memory. Run a host's PEs as one user, in one container."
                : "it works on this host alone, but init found no way to the peers. See the other hosts' reasons, and"
                        + " any note on standard error.";
    }

    private static String name(TransportProvider provider) {
        return provider.names().getFirst();
    }
}
