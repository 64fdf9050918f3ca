package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.PeTimeline;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The PEs' profiles, and their sums. */
public final class JobProfile {
    /** The time of the main threads of all PEs, or of all their other threads. */
    static final class Threads {
        long count;
        long nanos;
        long waitNanos;
    }

    final ProfiledJob identity;
    final String program;

    /** Why the job did not finalize. It is empty if it did. */
    final String endedBecause;

    final List<PeProfile> pes;
    final Grid grid;

    /** A row of the {@link Grid} for each group of PEs. */
    final long[][] rows;

    final TrafficSums traffic = new TrafficSums();
    final long[] sizes = new long[Grid.KINDS * Grid.SIZE_CLASSES];
    final Map<String, Tally> protocols = new TreeMap<>();
    final Map<String, Tally> operations = new TreeMap<>();
    final Map<String, Usage> phases = new TreeMap<>();
    final Map<String, Usage> arrays = new TreeMap<>();
    final Threads mainThreads = new Threads();
    final Threads otherThreads = new Threads();

    /** Of the hosts that are known: how many PEs each has. */
    final Map<String, Integer> hosts = new HashMap<>();

    /** The longest first. */
    final List<Map.Entry<String, Tally>> sites;

    /** For each one-sided kind. See {@link ThreadTimes#smallTransfers}. */
    final List<Map<String, Tally>> smallTransfers = List.of(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());

    final Imbalance imbalance;

    /** When the first PE began to record, and when the last one ended, on PE 0's clock. */
    long startNanos = Long.MAX_VALUE;

    long endNanos = Long.MIN_VALUE;

    /** The most important first. */
    final List<Finding> findings;

    /** At least one of the PEs must not be missing. */
    public JobProfile(ProfiledJob identity, List<PeProfile> pes, String endedBecause) {
        this.identity = identity;
        this.pes = pes;
        this.endedBecause = endedBecause;
        program = (identity.embedded() ? "A job embedded in " : "") + identity.program();
        grid = new Grid(pes.size());
        rows = new long[grid.side()][grid.rowLength()];
        Map<String, Tally> allSites = new TreeMap<>();
        List<BarrierTimes> barriers = new ArrayList<>();
        for (int pe = 0; pe < pes.size(); pe++) {
            PeProfile profile = pes.get(pe);
            barriers.add(profile.barriers());
            if (profile.state() != PeProfile.State.MISSING) {
                add(profile, rows[pe / grid.groupSize()]);
                add(profile.main(), mainThreads, allSites);
                add(profile.others(), otherThreads, allSites);
            }
        }
        Map<String, Tally> longest = new TreeMap<>();
        for (Map.Entry<String, Tally> site : Tally.largestFirst(allSites)) {
            SiteKeys.tally(longest, site.getKey()).add(site.getValue());
        }
        sites = Tally.largestFirst(longest);
        imbalance = new Imbalance(barriers);
        findings = Findings.of(this);
    }

    boolean isPartial() {
        return !endedBecause.isEmpty();
    }

    BitSet pesIn(PeProfile.State state) {
        BitSet found = new BitSet();
        for (int pe = 0; pe < pes.size(); pe++) {
            found.set(pe, pes.get(pe).state() == state);
        }
        return found;
    }

    /** What one PE has of a phase, which may be nothing. */
    Usage phaseOn(int pe, String phase) {
        Usage usage = pes.get(pe).phases().get(phase);
        return usage == null ? new Usage() : usage;
    }

    /** The PE that worked longest in a phase, apart from its waits. */
    int busiestPe(String phase) {
        int busiest = 0;
        for (int pe = 1; pe < pes.size(); pe++) {
            busiest = phaseOn(pe, phase).workNanos() > phaseOn(busiest, phase).workNanos() ? pe : busiest;
        }
        return busiest;
    }

    /** Whether a phase is mostly other threads' than the main ones', so that its share is of their time. */
    static boolean isOfOtherThreads(Usage phase) {
        return 2 * phase.otherThreadNanos > phase.time.sum;
    }

    double share(Usage phase) {
        return isOfOtherThreads(phase)
                ? Wording.share(phase.otherThreadNanos, otherThreads.nanos)
                : Wording.share(phase.time.sum - phase.otherThreadNanos, mainThreads.nanos);
    }

    /** By the time spent waiting on them, and then by their bytes. */
    List<Map.Entry<String, Usage>> busiestArrays() {
        List<Map.Entry<String, Usage>> sorted = new ArrayList<>(arrays.entrySet());
        sorted.sort((a, b) -> {
            Usage first = a.getValue();
            Usage second = b.getValue();
            int byTime = Long.compare(second.waits.sum + second.time.sum, first.waits.sum + first.time.sum);
            return byTime != 0 ? byTime : Long.compare(second.traffic.bytes(), first.traffic.bytes());
        });
        return sorted;
    }

    boolean hasTimeline(int pe) {
        return pes.get(pe).state() != PeProfile.State.MISSING && pe % PeTimeline.step(pes.size()) == 0;
    }

    private void add(PeProfile profile, long[] row) {
        hosts.put(profile.host(), hosts.getOrDefault(profile.host(), 0) + 1);
        Grid.addTo(row, profile.traffic().row());
        Grid.addTo(sizes, profile.traffic().sizes());
        traffic.add(profile.traffic().sums());
        Tally.addAll(protocols, profile.traffic().protocols());
        Usage.addAll(phases, profile.phases(), Usage.FURTHER_PHASES);
        Usage.addAll(arrays, profile.arrays(), Usage.FURTHER_ARRAYS);
        startNanos = Math.min(startNanos, profile.timeline().start());
        endNanos = Math.max(endNanos, profile.timeline().end());
    }

    private void add(ThreadTimes times, Threads threads, Map<String, Tally> allSites) {
        threads.count += times.threads();
        threads.nanos += times.nanos();
        threads.waitNanos += times.waitNanos();
        Tally.addAll(operations, times.operations());
        Tally.addAll(allSites, times.sites());
        for (int kind = 0; kind < smallTransfers.size(); kind++) {
            for (Map.Entry<String, Tally> site :
                    times.smallTransfers().get(kind).entrySet()) {
                SiteKeys.tally(smallTransfers.get(kind), site.getKey()).add(site.getValue());
            }
        }
    }
}
