package dev.jshmem.tools.profile;

import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The PEs' profiles, and their sums. */
final class JobProfile {
    private static final int MAX_PROGRAM_CHARS = 300;
    private static final int MAX_SITES = 200;

    final String program;
    final List<String> hosts = new ArrayList<>();
    final List<PeProfile> pes;
    final Grid grid;

    /** A row of the {@link Grid} for each group of PEs. */
    final long[][] rows;

    final long[] sizes = new long[Grid.KINDS * TrafficCounts.SIZE_CLASSES];
    final Map<String, Tally> protocols = new TreeMap<>();
    final Map<String, Tally> operations = new TreeMap<>();
    final Map<String, Tally> phases = new TreeMap<>();
    final Map<String, Tally> phaseWaits = new TreeMap<>();
    final Map<String, Tally> arrays = new TreeMap<>();

    /** The longest first. */
    final List<Map.Entry<String, Tally>> sites;

    final Imbalance imbalance;

    JobProfile(ToolHost host, List<PeProfile> pes) {
        this.pes = pes;
        String command = System.getProperty("sun.java.command", "a Java program");
        program = (host.isEmbedded() ? "A job embedded in " : "")
                + (command.length() > MAX_PROGRAM_CHARS ? command.substring(0, MAX_PROGRAM_CHARS) + "..." : command);
        grid = new Grid(pes.size());
        rows = new long[grid.side()][grid.rowLength()];
        Map<String, Tally> allSites = new TreeMap<>();
        for (int pe = 0; pe < pes.size(); pe++) {
            PeProfile profile = pes.get(pe);
            hosts.add(host.hostName(pe));
            TrafficCounts.addTo(rows[pe / grid.groupSize()], profile.row());
            TrafficCounts.addTo(sizes, profile.sizes());
            Tally.addAll(protocols, profile.protocols());
            Tally.addAll(operations, profile.operations());
            Tally.addAll(phases, profile.phases(), PhaseTimes.OVERFLOW);
            Tally.addAll(phaseWaits, profile.phaseWaits(), PhaseTimes.OVERFLOW);
            Tally.addAll(arrays, profile.arrays(), ArrayWaits.OVERFLOW);
            Tally.addAll(allSites, profile.sites());
        }
        sites = longest(allSites);
        imbalance = new Imbalance(pes);
    }

    /** The operations or bytes of one kind in a row. */
    long sum(long[] row, Traffic kind, int measure) {
        long sum = 0;
        for (int column = 0; column < grid.side(); column++) {
            sum += row[grid.index(kind, column, measure)];
        }
        return sum;
    }

    long total(Traffic kind, int measure) {
        long total = 0;
        for (long[] row : rows) {
            total += sum(row, kind, measure);
        }
        return total;
    }

    /** Those past the limit are lumped together, so that the time still adds up. */
    private static List<Map.Entry<String, Tally>> longest(Map<String, Tally> sites) {
        Map<String, Tally> kept = new TreeMap<>();
        for (Map.Entry<String, Tally> site : Tally.largestFirst(sites)) {
            String key = site.getKey();
            Tally.of(
                            kept,
                            kept.size() < MAX_SITES
                                    ? key
                                    : WaitTimes.key(WaitTimes.operationOf(key), WaitTimes.OVERFLOW))
                    .add(site.getValue());
        }
        return Tally.largestFirst(kept);
    }
}
