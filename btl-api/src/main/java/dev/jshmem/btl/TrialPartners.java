package dev.jshmem.btl;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/**
 * Who tries a path with whom in a {@link PathTrial}. The lowest PE on each port stands for all that share it. Each host
 * tries the next, by pairs that link all their ports, so two networks that only look like one cannot both pass. A PE has
 * at most four partners if the hosts have equally many ports.
 */
public final class TrialPartners {
    private TrialPartners() {}

    /**
     * Both PEs of a pair find each other. In a job on one host, each PE tries the next.
     *
     * @param ports by PE, for the PEs that should reach each other. Those of one host that share a port have equal values
     */
    public static SortedSet<Integer> of(int me, SortedMap<Integer, ?> ports, IntUnaryOperator host) {
        Map<Integer, Map<Object, Integer>> byHost = new LinkedHashMap<>();
        ports.forEach((pe, port) -> byHost.computeIfAbsent(host.applyAsInt(pe), _ -> new LinkedHashMap<>())
                .putIfAbsent(port, pe));
        List<List<Integer>> chain = new ArrayList<>();
        if (byHost.size() == 1) {
            ports.keySet().forEach(pe -> chain.add(List.of(pe)));
        } else {
            byHost.values().forEach(standing -> chain.add(List.copyOf(standing.values())));
        }
        SortedSet<Integer> partners = new TreeSet<>();
        for (int link = 1; link < chain.size(); link++) {
            List<Integer> left = chain.get(link - 1);
            List<Integer> right = chain.get(link);
            // A zigzag: left 0, right 0, left 1, right 1, and so on.
            for (int step = 0; step < 2 * Math.max(left.size(), right.size()) - 1; step++) {
                int one = left.get((step + 1) / 2 % left.size());
                int other = right.get(step / 2 % right.size());
                if (one == me || other == me) {
                    partners.add(one == me ? other : one);
                }
            }
        }
        return partners;
    }
}
