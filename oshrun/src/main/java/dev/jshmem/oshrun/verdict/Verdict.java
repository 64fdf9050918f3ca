package dev.jshmem.oshrun.verdict;

/**
 * How a job ended.
 *
 * @param status the launcher's exit status
 * @param message the first cause, or empty if there is nothing to say
 */
public record Verdict(int status, String message) {
    public static final Verdict SUCCESS = new Verdict(0, "");

    /** Shells and the JDK report death by signal n as 128 + n. */
    static final int SIGNAL_BASE = 128;
}
