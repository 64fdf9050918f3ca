package dev.jshmem.btl.verbs.ibverbs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Which of a host's usable ports one PE takes. */
public final class PortChoice {
    /** The first of the best kind, and so the same for all PEs of a host. */
    public static final PortChoice FIRST = new PortChoice(null, 0);

    private final @Nullable PortTopology topology;
    private final int localRank;

    private PortChoice(@Nullable PortTopology topology, int localRank) {
        this.topology = topology;
        this.localRank = localRank;
    }

    /**
     * Of the best kind, the fastest ports; of those, the nearest; and among those, the PEs of a host take turns.
     *
     * @param localRank the PE's place among those of its host
     */
    public static PortChoice nearest(PortTopology topology, int localRank) {
        return new PortChoice(topology, localRank);
    }

    /** @param usable not empty, in the library's order */
    Port among(List<Port> usable) {
        Map<String, Port> byName = new LinkedHashMap<>();
        for (Port port : least(usable, port -> -port.rank())) {
            byName.putIfAbsent(port.name(), port);
        }
        List<Port> best = new ArrayList<>(byName.values());
        if (topology == null || best.size() == 1) {
            return best.getFirst();
        }
        List<Port> fastest = least(best, port -> -topology.gigabits(port));
        List<Port> connected = fastest.stream()
                .filter(port -> port.equals(fastest.getFirst()) || port.mayReach(fastest.getFirst()))
                .toList();
        List<Port> nearest = least(connected, topology::distance);
        return nearest.get(turn(nearest.size()));
    }

    /**
     * The sum of the rank's digits in base {@code ports}. A plain remainder would give all PEs of a socket one port if
     * ranks alternate between two sockets with two ports each.
     */
    private int turn(int ports) {
        int sum = 0;
        for (int rest = localRank; rest > 0 && ports > 1; rest /= ports) {
            sum += rest % ports;
        }
        return sum % ports;
    }

    private static List<Port> least(List<Port> ports, ToIntFunction<Port> cost) {
        int lowest = cost.applyAsInt(Collections.min(ports, Comparator.comparingInt(cost)));
        return ports.stream().filter(port -> cost.applyAsInt(port) == lowest).toList();
    }
}
