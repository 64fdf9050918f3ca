package dev.jshmem.tools.diagnosis;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.spml.peers.Roster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/** The job's hosts, numbered from 0 in the order of their first PEs. */
final class JobLayout {
    private static final int MAX_LISTED_HOSTS = 8;

    private final int[] hostOfPe;
    private final List<String> names = new ArrayList<>();
    private final List<List<Integer>> pes = new ArrayList<>();

    /** Both functions take a PE. */
    JobLayout(int size, IntUnaryOperator firstPeOnHost, IntFunction<String> hostName) {
        hostOfPe = new int[size];
        for (int pe = 0; pe < size; pe++) {
            int first = firstPeOnHost.applyAsInt(pe);
            hostOfPe[pe] = first == pe ? names.size() : hostOfPe[first];
            if (first == pe) {
                names.add(hostName.apply(pe));
                pes.add(new ArrayList<>());
            }
            pes.get(hostOfPe[pe]).add(pe);
        }
    }

    static JobLayout of(Roster roster) {
        return new JobLayout(roster.size(), roster::host, roster::hostName);
    }

    int hosts() {
        return names.size();
    }

    int hostOf(int pe) {
        return hostOfPe[pe];
    }

    List<Integer> pes(int host) {
        return pes.get(host);
    }

    int firstPe(int host) {
        return pes.get(host).getFirst();
    }

    String name(int host) {
        return names.get(host);
    }

    String names(BitSet hosts) {
        return HostSets.name(hosts.stream().mapToObj(names::get).toList());
    }

    String summary() {
        return Amounts.count(hostOfPe.length, "PE") + " on " + Amounts.count(hosts(), "host");
    }

    /** A line for each of a few hosts, or else one for each number of PEs. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        HostGrouping byCount = new HostGrouping(this);
        for (int host = 0; host < hosts(); host++) {
            if (hosts() <= MAX_LISTED_HOSTS) {
                BitSet numbers = new BitSet();
                pes(host).forEach(numbers::set);
                lines.add(name(host) + ": " + PeSets.name(numbers));
            } else {
                byCount.add(host, List.of(Amounts.count(pes(host).size(), "PE") + " on each"));
            }
        }
        lines.addAll(byCount.lines());
        return lines;
    }
}
