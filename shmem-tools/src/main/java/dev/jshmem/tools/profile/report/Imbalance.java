package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Tally;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares the PEs' {@link BarrierTimes}. The member that spent the least time in a barrier came last, and what the others
 * spent beyond that, they spent waiting for it. This needs no clock that hosts share.
 */
final class Imbalance {
    /** Of all barriers for which every member has a sample, or of those of one line. */
    static final class Lateness {
        long compared;

        /** The time in them, of all members. */
        long nanos;

        /** The part of it that was spent waiting for the last. */
        long lateNanos;

        /** The PEs that took part in any of them. */
        final BitSet members = new BitSet();

        private final Map<Integer, Tally> byLastPe = new TreeMap<>();

        /** How often a PE came last, and how long the others waited for it in all. */
        Tally causedBy(int pe) {
            return byLastPe.getOrDefault(pe, new Tally());
        }

        /** The PE that the others waited for the longest. */
        int worstPe() {
            int worst = 0;
            for (Map.Entry<Integer, Tally> pe : byLastPe.entrySet()) {
                worst = pe.getValue().sum > causedBy(worst).sum ? pe.getKey() : worst;
            }
            return worst;
        }

        private void add(Barrier barrier) {
            long late = barrier.nanos - barrier.samples * barrier.leastNanos;
            compared++;
            members.or(barrier.pes);
            nanos += barrier.nanos;
            lateNanos += late;
            byLastPe.computeIfAbsent(barrier.last, _ -> new Tally()).add(late);
        }
    }

    private static final class Barrier {
        final BitSet pes = new BitSet();
        int members;
        int samples;
        long nanos;
        long leastNanos = Long.MAX_VALUE;
        int last;
        String site = "";
    }

    final Lateness overall = new Lateness();

    private final Map<String, Lateness> bySite = new HashMap<>();
    private final Map<Long, Barrier> barriers = new HashMap<>();
    private final Set<String> operations = new HashSet<>(List.of("barrier", "sync"));

    Imbalance(List<BarrierTimes> pes) {
        for (int pe = 0; pe < pes.size(); pe++) {
            for (BarrierTimes.Sample sample : pes.get(pe).samples()) {
                Barrier barrier = barriers.computeIfAbsent(sample.barrier(), _ -> new Barrier());
                barrier.members = sample.members();
                barrier.samples++;
                barrier.pes.set(pe);
                barrier.nanos += sample.nanos();
                barrier.site = sample.site().isEmpty() ? barrier.site : sample.site();
                if (sample.nanos() < barrier.leastNanos) {
                    barrier.leastNanos = sample.nanos();
                    barrier.last = pe;
                }
            }
        }
        barriers.values().removeIf(barrier -> barrier.samples != barrier.members);
        for (Barrier barrier : barriers.values()) {
            overall.add(barrier);
            bySite.computeIfAbsent(barrier.site, _ -> new Lateness()).add(barrier);
            if (!barrier.site.isEmpty()) {
                operations.add(SiteKeys.operation(barrier.site));
            }
        }
    }

    /** Whether an operation is known to wait for every member. */
    boolean waitsForAll(String operation) {
        return operations.contains(operation);
    }

    @Nullable
    Lateness at(String site) {
        return bySite.get(site);
    }

    /** The PE that a wait was for, if that is known: a transfer's target, or the last to reach a barrier. */
    int awaitedPe(Stretch wait) {
        Barrier barrier = wait.barrier == Stretch.NO_BARRIER ? null : barriers.get(wait.barrier);
        return barrier == null ? wait.peer : barrier.last;
    }
}
