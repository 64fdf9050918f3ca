package dev.jshmem.tools.profile;

import dev.jshmem.tool.Traffic;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The few lines that PE 0 prints. */
final class Summary {
    private static final int SITES = 3;
    private static final int PHASES = 5;
    private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    private static final String[] TIME_UNITS = {"ns", "us", "ms", "s"};

    private final JobProfile job;
    private final StringBuilder text = new StringBuilder();

    private Summary(JobProfile job) {
        this.job = job;
    }

    static String of(JobProfile job) {
        return new Summary(job).write();
    }

    /** A name must not send control codes to the terminal. */
    static String printable(String name) {
        StringBuilder safe = new StringBuilder(name);
        for (int i = 0; i < safe.length(); i++) {
            if (Character.isISOControl(safe.charAt(i))) {
                safe.setCharAt(i, '?');
            }
        }
        return safe.toString();
    }

    private String write() {
        long longest = 0;
        long recorded = 0;
        for (PeProfile pe : job.pes) {
            longest = Math.max(longest, pe.recordedNanos());
            recorded += pe.recordedNanos();
        }
        text.append("profile: " + printable(job.program) + ": " + plural(job.pes.size(), "PE") + " on "
                + plural(new HashSet<>(job.hosts).size(), "host") + ", " + time(longest) + "\n");
        traffic();
        waits(recorded);
        phases(recorded);
        Imbalance imbalance = job.imbalance;
        if (imbalance.lateNanos > 0) {
            int worst = imbalance.worstPe();
            line(
                    "imbalance",
                    percent(imbalance.lateNanos, imbalance.nanos)
                            + " of the time in barriers was spent waiting for the last PE, "
                            + percent(imbalance.causedNanos[worst], imbalance.lateNanos) + " of that for PE " + worst);
        }
        return text.toString();
    }

    private void traffic() {
        for (Traffic kind : Traffic.values()) {
            long operations = job.total(kind, Grid.OPERATIONS);
            if (operations > 0) {
                line(
                        kind.name().toLowerCase(Locale.ROOT),
                        plural(operations, "operation") + ", " + scaled(job.total(kind, Grid.BYTES), 1024, BYTE_UNITS));
            }
        }
        long bytes = Tally.total(job.protocols).sum;
        if (bytes > 0) {
            StringJoiner shares = new StringJoiner(", ", "", " of the bytes");
            for (Map.Entry<String, Tally> protocol : Tally.largestFirst(job.protocols)) {
                shares.add(protocol.getKey() + " " + percent(protocol.getValue().sum, bytes));
            }
            line("protocols", shares.toString());
        }
    }

    private void waits(long recordedNanos) {
        long waited = Tally.total(job.operations).sum;
        line("waiting", time(waited) + " in all, " + percent(waited, recordedNanos) + " of the PEs' time");
        for (Map.Entry<String, Tally> site : job.sites.subList(0, Math.min(SITES, job.sites.size()))) {
            line(
                    "",
                    percent(site.getValue().sum, waited) + " in " + WaitTimes.operationOf(site.getKey()) + ", "
                            + printable(WaitTimes.siteOf(site.getKey())));
        }
    }

    private void phases(long recordedNanos) {
        List<Map.Entry<String, Tally>> longest = Tally.largestFirst(job.phases);
        for (int i = 0; i < Math.min(PHASES, longest.size()); i++) {
            String name = longest.get(i).getKey();
            long nanos = longest.get(i).getValue().sum;
            line(
                    i == 0 ? "phases" : "",
                    percent(nanos, recordedNanos) + " in " + printable(name) + ", "
                            + percent(Tally.of(job.phaseWaits, name).sum, nanos) + " of that waiting");
        }
    }

    private void line(String label, String content) {
        text.append("  " + label + " ".repeat(12 - label.length()) + content + "\n");
    }

    private static String plural(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String percent(long part, long whole) {
        return Math.round(100.0 * part / Math.max(1, whole)) + "%";
    }

    private static String time(long nanos) {
        return scaled(nanos, 1000, TIME_UNITS);
    }

    private static String scaled(long amount, int step, String[] units) {
        double value = (double) amount;
        int unit = 0;
        for (; value >= step && unit < units.length - 1; unit++) {
            value /= step;
        }
        long tenths = Math.round(value * 10);
        return (unit == 0 || value >= 100 ? Long.toString(Math.round(value)) : tenths / 10 + "." + tenths % 10) + " "
                + units[unit];
    }
}
