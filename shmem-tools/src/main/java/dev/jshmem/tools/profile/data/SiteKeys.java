package dev.jshmem.tools.profile.data;

import java.util.Map;

/** An operation and the line that called it, as one text: "barrier Solver.step(Solver.java:41)". */
public final class SiteKeys {
    // These stand in place of a line.
    public static final String UNTRACED = "short waits that were not traced";
    public static final String FURTHER = "further sites";

    private static final int MAX_SITES = 200;
    private static final int MAX_SITE_CHARS = 200;

    private SiteKeys() {}

    public static String of(String operation, String site) {
        return operation + " " + site.substring(0, Math.min(site.length(), MAX_SITE_CHARS));
    }

    public static String operation(String key) {
        return key.substring(0, key.indexOf(' '));
    }

    public static String site(String key) {
        return key.substring(key.indexOf(' ') + 1);
    }

    /** Whether it stands for one place in the program. */
    public static boolean isTraced(String key) {
        return !site(key).equals(UNTRACED) && !site(key).equals(FURTHER);
    }

    /** The site without its class and method: "Solver.java:41". */
    public static String line(String key) {
        String site = site(key);
        int open = site.indexOf('(');
        // A class that was compiled without its source's name is known only by its method.
        boolean hasFile = open >= 0 && site.endsWith(")") && !site.startsWith("(null:", open);
        return hasFile ? site.substring(open + 1, site.length() - 1) : site;
    }

    /** The tally of a key. Those past the limit are lumped together, so that the time still adds up. */
    public static Tally tally(Map<String, Tally> sites, String key) {
        return Tally.of(sites, sites.size() < MAX_SITES || sites.containsKey(key) ? key : of(operation(key), FURTHER));
    }
}
