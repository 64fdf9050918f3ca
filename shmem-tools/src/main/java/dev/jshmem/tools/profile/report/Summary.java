package dev.jshmem.tools.profile.report;

import static dev.jshmem.tools.profile.report.Wording.bytes;
import static dev.jshmem.tools.profile.report.Wording.percent;
import static dev.jshmem.tools.profile.report.Wording.plural;
import static dev.jshmem.tools.profile.report.Wording.time;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The few lines for the terminal. */
final class Summary {
    private static final int SITES = 3;
    private static final int PHASES = 5;
    private static final int ARRAYS = 3;
    private static final int LABEL_WIDTH = 12;

    private final JobProfile job;
    private final StringBuilder text = new StringBuilder();

    private Summary(JobProfile job) {
        this.job = job;
    }

    static String of(JobProfile job) {
        return new Summary(job).write();
    }

    private String write() {
        long longest = 0;
        for (PeProfile pe : job.pes) {
            longest = Math.max(longest, pe.main().nanos());
        }
        text.append("profile: " + Wording.printable(job.program) + ": " + plural(job.pes.size(), "PE") + " on "
                + plural(job.hosts.size(), "host") + ", " + time(longest) + "\n");
        if (job.isPartial()) {
            line("partial", job.endedBecause);
            PartialNotes.of(job).forEach(note -> line("", note));
        }
        for (Finding finding : job.findings) {
            line("finding", finding.text());
            line("", finding.advice());
        }
        // The cause of a failure must stay in sight.
        if (!job.isPartial()) {
            traffic();
            waits();
            phases();
            arrays();
            imbalance();
        }
        return text.toString();
    }

    private void traffic() {
        for (int kind = 0; kind < TrafficSums.NAMES.size(); kind++) {
            if (job.traffic.operations(kind) > 0) {
                line(
                        TrafficSums.NAMES.get(kind),
                        plural(job.traffic.operations(kind), "operation") + ", " + bytes(job.traffic.bytes(kind)));
            }
        }
        long total = Tally.total(job.protocols).sum;
        if (total > 0) {
            StringJoiner shares = new StringJoiner(", ", "", " of the bytes");
            for (Map.Entry<String, Tally> protocol : Tally.largestFirst(job.protocols)) {
                shares.add(protocol.getKey() + " " + percent(protocol.getValue().sum, total));
            }
            line("protocols", shares.toString());
        }
    }

    private void waits() {
        JobProfile.Threads main = job.mainThreads;
        JobProfile.Threads others = job.otherThreads;
        long waited = main.waitNanos + others.waitNanos;
        String shares = others.waitNanos == 0
                ? " of the PEs' time"
                : " of the main threads' time and " + percent(others.waitNanos, others.nanos) + " of that of "
                        + plural(others.count, "other thread");
        line("waiting", time(waited) + " in all, " + percent(main.waitNanos, main.nanos) + shares);
        for (Map.Entry<String, Tally> site : job.sites.subList(0, Math.min(SITES, job.sites.size()))) {
            line(
                    "",
                    percent(site.getValue().sum, waited) + " in " + SiteKeys.operation(site.getKey()) + ", "
                            + SiteKeys.site(site.getKey()));
        }
    }

    private void phases() {
        List<Map.Entry<String, Usage>> longest = new ArrayList<>(job.phases.entrySet());
        longest.sort((a, b) -> Long.compare(b.getValue().time.sum, a.getValue().time.sum));
        for (int i = 0; i < Math.min(PHASES, longest.size()); i++) {
            Usage phase = longest.get(i).getValue();
            line(
                    i == 0 ? "phases" : "",
                    percent(job.share(phase)) + (JobProfile.isOfOtherThreads(phase) ? " of other threads' time" : "")
                            + " in " + longest.get(i).getKey() + ", " + percent(phase.waits.sum, phase.time.sum)
                            + " of that waiting, " + bytes(phase.traffic.bytes()) + " moved");
        }
    }

    private void arrays() {
        List<Map.Entry<String, Usage>> busiest = job.busiestArrays();
        for (int i = 0; i < Math.min(ARRAYS, busiest.size()); i++) {
            Usage array = busiest.get(i).getValue();
            line(
                    i == 0 ? "arrays" : "",
                    busiest.get(i).getKey() + ": " + bytes(array.traffic.bytes()) + " moved, "
                            + time(array.waits.sum + array.time.sum) + " of waiting");
        }
    }

    private void imbalance() {
        long[] caused = new long[job.pes.size()];
        for (Map.Entry<String, Tally> site : job.sites) {
            if (isFoundUneven(site.getKey())) {
                LineWaits line = new LineWaits(job, site.getKey());
                int cause = line.cause();
                if (cause != LineWaits.NOBODY) {
                    caused[cause] += line.causedBy(cause);
                }
            }
        }
        int cause = 0;
        long inBarriers = 0;
        for (int pe = 0; pe < caused.length; pe++) {
            cause = caused[pe] > caused[cause] ? pe : cause;
            inBarriers += job.pes.get(pe).barriers().nanos();
        }
        Imbalance.Lateness all = job.imbalance.overall;
        if (caused[cause] > 0) {
            line(
                    "imbalance",
                    "at least " + percent(caused[cause], inBarriers)
                            + " of the time in barriers was spent waiting for PE " + cause);
        } else if (all.lateNanos > 0) {
            int worst = all.worstPe();
            // The barriers that were compared may have missed the waits that matter.
            boolean waitsLong = job.pes.get(worst).barriers().nanos() > inBarriers / job.pes.size();
            String blame = ", " + percent(all.causedBy(worst).sum, all.lateNanos) + " of that for PE " + worst;
            line(
                    "imbalance",
                    percent(all.lateNanos, all.nanos) + " of the time in barriers was spent waiting for the last PE"
                            + (waitsLong ? "" : blame));
        }
    }

    private boolean isFoundUneven(String key) {
        return job.findings.stream()
                .anyMatch(finding ->
                        finding.kind().equals("imbalance") && finding.site().equals(SiteKeys.site(key)));
    }

    private void line(String label, String content) {
        text.append("  " + label + " ".repeat(LABEL_WIDTH - label.length()) + Wording.printable(content) + "\n");
    }
}
