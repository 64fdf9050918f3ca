package dev.jshmem.tools.profile.report;

/** Numbers and names as the summary and the findings show them. */
final class Wording {
    private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    private static final String[] TIME_UNITS = {"ns", "us", "ms", "s"};
    private static final String[] LARGE_NUMBERS = {"thousand", "million", "billion", "trillion"};

    private Wording() {}

    /** A name must not send control codes to the terminal, or turn the text around. */
    static String printable(String name) {
        StringBuilder safe = new StringBuilder(name);
        for (int i = 0; i < safe.length(); i++) {
            char c = safe.charAt(i);
            if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                safe.setCharAt(i, '?');
            }
        }
        return safe.toString();
    }

    static String plural(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as "2.0 million", for a count that comes from samples. */
    static String roughly(long count) {
        return count < 1000 ? Long.toString(count) : scaled(count / 1000.0, 1000, LARGE_NUMBERS, 0);
    }

    static double share(long part, long whole) {
        return Math.clamp((double) part / Math.max(1, whole), 0, 1);
    }

    static String percent(long part, long whole) {
        return percent(share(part, whole));
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    static String time(long nanos) {
        return scaled((double) nanos, 1000, TIME_UNITS, 1);
    }

    static String bytes(long bytes) {
        return scaled((double) bytes, 1024, BYTE_UNITS, 1);
    }

    private static String scaled(double amount, int step, String[] units, int firstWithTenths) {
        double value = amount;
        int unit = 0;
        for (; value >= step && unit < units.length - 1; unit++) {
            value /= step;
        }
        long tenths = Math.round(value * 10);
        boolean whole = unit < firstWithTenths || value >= 100;
        return (whole ? Long.toString(Math.round(value)) : tenths / 10 + "." + tenths % 10) + " " + units[unit];
    }
}
