package dev.jshmem.tools.profile.report;

/**
 * One thing that costs a job much of its time.
 *
 * @param kind for programs that read the JSON
 * @param site as in the table of call sites, or empty
 * @param text what was seen
 * @param advice what to try
 * @param weight what findings are ordered by
 */
record Finding(String kind, String site, String text, String advice, double weight) {}
