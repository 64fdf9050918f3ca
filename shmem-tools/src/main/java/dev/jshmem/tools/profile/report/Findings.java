package dev.jshmem.tools.profile.report;

import static dev.jshmem.tools.profile.report.Wording.percent;
import static dev.jshmem.tools.profile.report.Wording.plural;
import static dev.jshmem.tools.profile.report.Wording.time;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.TrafficSums;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Picks the few things that a user should look at first.
 *
 * <p>What slows one PE down makes the others wait. So a cause, such as small transfers, weighs as much as it costs the PE
 * that it costs most, while {@linkplain WaitFindings mere waiting} weighs less than its share.
 */
final class Findings {
    /** Less than this is nothing to tune, however short the job: a JVM's start varies by more. */
    static final long MIN_NANOS = 25_000_000;

    static final double MIN_SHARE = 0.1;

    /** For what is only estimated, or may well be needed. */
    static final double MIN_DOUBTFUL_SHARE = 0.25;

    static final long MIN_SMALL_TRANSFERS = 1000;

    private static final int MAX_FINDINGS = 5;

    /** A line that costs this many times less than the largest of its method is left out of their finding. */
    private static final int NEGLIGIBLE = 20;

    /** For puts, gets and atomics. */
    static final List<String> SMALL_TRANSFER_ADVICE = List.of(
            "Use scatter, or one put for a whole range.",
            "Use gather, or one getInto for a whole range. If the loop polls, use waitUntil.",
            "Use scatterAdd or a mailbox, or add up locally first. If the loop polls, use waitUntil.");

    private final JobProfile job;
    private final List<Finding> found = new ArrayList<>();

    /** The sites whose waits a finding has explained. */
    private final Set<String> explained = new HashSet<>();

    private Findings(JobProfile job) {
        this.job = job;
    }

    static List<Finding> of(JobProfile job) {
        return new Findings(job).find();
    }

    private List<Finding> find() {
        Map<String, List<SmallLine>> byMethod = new TreeMap<>();
        for (SmallLine line : SmallLine.of(job)) {
            byMethod.computeIfAbsent(line.method(), _ -> new ArrayList<>()).add(line);
        }
        byMethod.values().forEach(this::smallTransfers);
        collections();
        WaitFindings waits = new WaitFindings(job, found);
        for (Map.Entry<String, Tally> site : job.sites) {
            if (site.getValue().sum >= MIN_NANOS
                    && SiteKeys.isTraced(site.getKey())
                    && !explained.contains(SiteKeys.site(site.getKey()))) {
                waits.consider(site.getKey());
            }
        }
        found.sort((a, b) -> Double.compare(b.weight(), a.weight()));
        return List.copyOf(found.subList(0, Math.min(MAX_FINDINGS, found.size())));
    }

    /** For the lines of one method, the largest first. A loop's time may be spread over several. */
    private void smallTransfers(List<SmallLine> ofMethod) {
        SmallLine largest = ofMethod.getFirst();
        List<SmallLine> lines = ofMethod.stream()
                .filter(line -> line.nanos() >= largest.nanos() / NEGLIGIBLE)
                .toList();
        Tally all = new Tally();
        lines.forEach(line -> all.add(line.transfers()));
        PeShares shares = new PeShares(job, pe -> cost(pe.main(), lines), pe -> cost(pe.others(), lines));
        double most = shares.of(shares.most);
        if (all.count < MIN_SMALL_TRANSFERS || most < MIN_DOUBTFUL_SHARE || shares.nanos() < MIN_NANOS) {
            return;
        }
        List<Integer> kinds = lines.stream().map(SmallLine::kind).distinct().toList();
        Set<String> sites =
                lines.stream().map(line -> SiteKeys.site(line.key())).collect(Collectors.toSet());
        String name =
                kinds.stream().map(kind -> TrafficSums.NAMES.get(kind) + "s").collect(Collectors.joining(" and "));
        String what = all.most <= Long.BYTES ? "single " + name : name + " of at most " + Wording.bytes(all.most);
        String where = SiteKeys.line(largest.key())
                + (sites.size() == 1 ? "" : " and " + plural(sites.size() - 1, "more line") + " of its method");
        found.add(new Finding(
                "smallTransfers",
                SiteKeys.site(largest.key()),
                "About " + Wording.roughly(all.count) + " " + what + " at " + where + " take an estimated "
                        + shares.describe() + ".",
                SMALL_TRANSFER_ADVICE.get(largest.kind()),
                most));
        explained.addAll(sites);
    }

    private static long cost(ThreadTimes times, List<SmallLine> lines) {
        long nanos = 0;
        // A put with signal is of two kinds, but waits only once.
        Set<String> keys = new HashSet<>();
        for (SmallLine line : lines) {
            nanos += Tally.sumOf(times.smallTransfers().get(line.kind()), line.key());
            nanos += keys.add(line.key()) ? Tally.sumOf(times.sites(), line.key()) : 0;
        }
        return nanos;
    }

    private void collections() {
        PeShares shares = new PeShares(job, pe -> pe.collections().sum, _ -> 0);
        PeProfile worst = job.pes.get(shares.most);
        if (shares.of(shares.most) >= MIN_SHARE && worst.collections().sum >= MIN_NANOS) {
            String whom = job.identity.embedded() ? "the JVM" : "PE " + shares.most;
            found.add(new Finding(
                    "collections",
                    "",
                    "Garbage collection stops " + whom + " for " + percent(shares.of(shares.most)) + " of its time: "
                            + time(worst.collections().sum) + " in " + plural(worst.collections().count, "pause") + ".",
                    "Reuse the arrays of the main loop, or give the JVM more heap with -Xms and -Xmx.",
                    shares.of(shares.most)));
        }
    }
}
