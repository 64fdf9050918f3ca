package dev.jshmem.tools.profile.report;

import static dev.jshmem.tools.profile.report.Wording.percent;
import static dev.jshmem.tools.profile.report.Wording.plural;
import static dev.jshmem.tools.profile.report.Wording.time;

import dev.jshmem.tools.profile.data.LockTimes;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.TrafficSums;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says why much time is spent waiting at a line. */
final class WaitFindings {
    /** Waiting is often only the effect of what another finding names. */
    private static final double WEIGHT_OF_WAITING = 0.5;

    /** A PE that causes this much of the waiting at a barrier is the one to look at. */
    private static final double MIN_BLAME = 0.7;

    // A PE's extra work in a phase explains the waiting at a line if it is between these multiples of it.
    private static final double MIN_FIT = 0.5;
    private static final double MAX_FIT = 1.25;

    /** Small transfers are what a quiet waits for if they are this part of all. */
    private static final double MIN_SHARE_OF_SMALL = 0.9;

    private static final String OVERLAP =
            "Start transfers earlier in their Nbi form and compute meanwhile, or move less data.";

    private final JobProfile job;
    private final List<Finding> found;

    WaitFindings(JobProfile job, List<Finding> found) {
        this.job = job;
        this.found = found;
    }

    /** Adds a finding if the waits of this site are worth one. */
    void consider(String key) {
        String operation = SiteKeys.operation(key);
        // Threads that serve requests are meant to wait for them.
        boolean idles = operation.contains("aitUntil") || operation.equals("finish");
        PeShares shares = new PeShares(
                job,
                pe -> LineWaits.ofMainThread(pe, key),
                pe -> idles ? 0 : Tally.sumOf(pe.others().sites(), key));
        if (shares.mean() < Findings.MIN_SHARE || shares.meanNanos() < Findings.MIN_NANOS) {
            return;
        }
        Imbalance.Lateness lateness = job.imbalance.at(key);
        LineWaits line = new LineWaits(job, key);
        int cause = line.cause();
        if (operation.equals("lock")) {
            lock(key, shares);
        } else if (cause != LineWaits.NOBODY && !isMostlyLast(cause, lateness)) {
            heldUp(key, shares, line, cause);
        } else if (lateness != null && (cause != LineWaits.NOBODY || 2 * lateness.lateNanos > lateness.nanos)) {
            imbalance(key, shares, line, lateness);
        } else if (shares.mean() >= Findings.MIN_DOUBTFUL_SHARE) {
            waiting(key, shares, lateness != null);
        }
    }

    private void lock(String key, PeShares shares) {
        LockTimes all = new LockTimes();
        int holder = 0;
        for (int pe = 0; pe < job.pes.size(); pe++) {
            LockTimes own = job.pes.get(pe).locks();
            all.add(own);
            holder = own.held.sum > job.pes.get(holder).locks().held.sum ? pe : holder;
        }
        Tally held = all.held;
        String holding = all.isOfOneLock()
                ? " It was held " + plural(held.count, "time") + ", for " + time(held.sum / held.count)
                        + " on average, " + percent(job.pes.get(holder).locks().held.sum, held.sum) + " of that by PE "
                        + holder + "."
                : "";
        found.add(new Finding(
                "lock",
                SiteKeys.site(key),
                "Waiting for the lock at " + SiteKeys.line(key) + " takes " + shares.describe() + "." + holding,
                "Do less while holding it, give each part of the data its own lock, or use an atomic.",
                shares.of(shares.most)));
    }

    /** Whether the barriers that were compared show that a PE is the cause, and is so in most of them. */
    private static boolean isMostlyLast(int pe, Imbalance.@Nullable Lateness lateness) {
        return lateness != null
                && lateness.worstPe() == pe
                && lateness.causedBy(pe).sum >= MIN_BLAME * lateness.lateNanos
                && 2 * lateness.causedBy(pe).count > lateness.compared;
    }

    /** For a cause that only the PEs' times at the line show. */
    private void heldUp(String key, PeShares shares, LineWaits line, int pe) {
        String text = "PE " + pe + " holds up " + calls(key) + ", where the others wait for "
                + percent(shares.meanWithout(pe)) + " of their time, and it for " + percent(shares.of(pe))
                + " of its own.";
        add("imbalance", key, text, lessWork(pe, line), shares);
    }

    private void imbalance(String key, PeShares shares, LineWaits line, Imbalance.Lateness lateness) {
        int worst = lateness.worstPe();
        Tally caused = lateness.causedBy(worst);
        String text;
        String advice;
        if (caused.sum >= MIN_BLAME * lateness.lateNanos && line.leadOver(worst) > 0) {
            text = "PE " + worst + " is last at "
                    + (lateness.compared == 1
                            ? "the " + SiteKeys.operation(key) + " at " + SiteKeys.line(key)
                            : percent(caused.count, lateness.compared) + " of " + calls(key))
                    + ", where the others wait for " + percent(shares.meanWithout(worst)) + " of their time.";
            advice = lessWork(worst, line);
        } else {
            text = "Waiting for the last PE at " + calls(key) + " takes " + percent(shares.mean())
                    + " of the PEs' time. Which is last varies"
                    + (line.leadOver(worst) < 0
                            ? "."
                            : ": PE " + worst + " causes " + percent(caused.sum, lateness.lateNanos) + " of it.");
            advice = "Even out the work of each step, or meet less often.";
        }
        add("imbalance", key, text, advice, shares);
    }

    private static String calls(String key) {
        String operation = SiteKeys.operation(key);
        return (operation.equals("barrier") ? "the barriers" : "the calls of " + operation) + " at "
                + SiteKeys.line(key);
    }

    private String lessWork(int pe, LineWaits line) {
        return extraWork(pe, line) + "Give it less of the work before that line.";
    }

    /** A sentence on the phase in which a PE is behind the others by about as much as they wait at a line, if there is one. */
    private String extraWork(int pe, LineWaits line) {
        // A PE whose record ends early has done less work in it, and would make any other look slow.
        int[] others = IntStream.range(0, job.pes.size())
                .filter(other -> other != pe
                        && job.pes.get(other).state() == job.pes.get(pe).state())
                .toArray();
        String phase = "";
        String outermost = "";
        long most = 0;
        long waited = line.leadOver(pe);
        // An inner phase follows its outer one, and is named in its place unless it explains much less.
        for (String name : job.phases.keySet()) {
            long own = job.phaseOn(pe, name).workNanos();
            long extra = own
                    - (long) Arrays.stream(others)
                            .mapToLong(other -> job.phaseOn(other, name).workNanos())
                            .average()
                            .orElse((double) own);
            if (extra <= MIN_FIT * waited || extra > MAX_FIT * waited || !line.mayFollow(name, pe)) {
                continue;
            }
            if (!phase.isEmpty() && !name.startsWith(outermost + " > ")) {
                return ""; // either could be the cause
            }
            outermost = phase.isEmpty() ? name : outermost;
            if (extra > most * 3 / 4) {
                phase = name;
                most = extra;
            }
        }
        return phase.isEmpty()
                ? ""
                : "It works " + time(most) + " longer than the others in the phase \"" + phase + "\". ";
    }

    private void waiting(String key, PeShares shares, boolean arriveTogether) {
        String operation = SiteKeys.operation(key);
        String text = "Waiting in " + operation + " at " + SiteKeys.line(key) + " takes " + shares.describe() + ".";
        String advice;
        if (arriveTogether) {
            advice =
                    "The PEs arrive together, so the call itself takes the time. Make fewer, or overlap work with a nonblocking one.";
        } else if (operation.equals("quiet")) {
            advice = quietAdvice();
        } else if (operation.startsWith("get") || operation.startsWith("put")) {
            advice = OVERLAP;
        } else if (shares.of(shares.least) < shares.mean() / 2) {
            advice = "PE " + shares.least + " waits least there, so look at what it does meanwhile in the timeline.";
        } else {
            advice = "The timeline shows what the other PEs do meanwhile.";
        }
        add("waiting", key, text, advice, shares);
    }

    /** The Nbi form does not help with small transfers, since each still takes a message. */
    private String quietAdvice() {
        List<SmallLine> small = SmallLine.of(job);
        long count = small.stream().mapToLong(line -> line.transfers().count).sum();
        long all = IntStream.range(0, ThreadTimes.ONE_SIDED_KINDS)
                .mapToLong(job.traffic::operations)
                .sum();
        if (count < Findings.MIN_SMALL_TRANSFERS || count < MIN_SHARE_OF_SMALL * all) {
            return OVERLAP;
        }
        SmallLine most = Collections.max(small, Comparator.comparingLong(line -> line.transfers().count));
        return "Most transfers are small, such as the " + TrafficSums.NAMES.get(most.kind()) + "s at "
                + SiteKeys.line(most.key()) + ". " + Findings.SMALL_TRANSFER_ADVICE.get(most.kind());
    }

    private void add(String kind, String key, String text, String advice, PeShares shares) {
        found.add(new Finding(
                kind,
                SiteKeys.site(key),
                text,
                advice + crowding(shares.most) + compilation(),
                WEIGHT_OF_WAITING * shares.mean()));
    }

    private String compilation() {
        double share = new PeShares(job, PeProfile::compilationNanos, _ -> 0).mean();
        return share < Findings.MIN_DOUBTFUL_SHARE
                ? ""
                : " The JIT compiled for " + percent(share) + " of this run, so a longer one may differ.";
    }

    private String crowding(int pe) {
        PeProfile profile = job.pes.get(pe);
        int neighbours = job.hosts.getOrDefault(profile.host(), 0);
        return profile.hostCpus() == 0 || neighbours <= profile.hostCpus()
                ? ""
                : " Note that " + neighbours + " PEs share " + plural(profile.hostCpus(), "CPU")
                        + ", which alone makes them wait.";
    }
}
