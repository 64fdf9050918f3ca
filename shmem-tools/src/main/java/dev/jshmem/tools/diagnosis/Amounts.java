package dev.jshmem.tools.diagnosis;

import java.util.List;
import java.util.Locale;

/** Numbers with their units, rounded for the report. */
final class Amounts {
    private static final String UNLIMITED = "unlimited";

    private Amounts() {}

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@link Long#MAX_VALUE} means no limit. */
    static String limit(long number) {
        return number == Long.MAX_VALUE ? UNLIMITED : Long.toString(number);
    }

    /** {@link Long#MAX_VALUE} means no limit. */
    static String bytes(long bytes) {
        return bytes == Long.MAX_VALUE
                ? UNLIMITED
                : scaled((double) bytes, 1024, List.of("B", "KiB", "MiB", "GiB", "TiB"));
    }

    static String time(double nanos) {
        return scaled(nanos, 1000, List.of("ns", "us", "ms", "s"));
    }

    static String rate(double bytesPerSecond) {
        return scaled(bytesPerSecond, 1000, List.of("B/s", "kB/s", "MB/s", "GB/s"));
    }

    private static String scaled(double amount, int step, List<String> units) {
        int unit = 0;
        double value = amount;
        for (; value >= step && unit < units.size() - 1; unit++) {
            value /= step;
        }
        boolean whole = value >= 100 || value == Math.rint(value);
        return String.format(Locale.ROOT, whole ? "%.0f %s" : "%.1f %s", value, units.get(unit));
    }
}
