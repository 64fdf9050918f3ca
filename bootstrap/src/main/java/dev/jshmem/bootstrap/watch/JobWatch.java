package dev.jshmem.bootstrap.watch;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Decides, for every kind of job, when its long waits are reported and when its time is up. One thread calls
 * {@link #check} a few times a second, and prints what it answers.
 */
public final class JobWatch {
    /** The exit status of a job whose time ran out: ETIMEDOUT, as under Open MPI. */
    public static final int TIMEOUT_STATUS = 110;

    /** A job that was suspended as a whole looks stalled until every PE has been heard again, which takes less. */
    private static final long CONFIRMATION_NANOS = 750_000_000;

    /** What the caller is to do. */
    public enum Answer {
        GO_ON,
        /** Print who waits for what, and go on. It comes once for each stall. */
        REPORT,
        /** Print the same, and end the job. */
        TIME_IS_UP
    }

    private enum Stall {
        NONE,
        SUSPECTED,
        REPORTED
    }

    private final long reportSeconds;
    private final long limitSeconds;
    private final LongSupplier nanoClock;
    private long startNanos;
    private Stall stall = Stall.NONE;
    private long suspectedNanos;
    private String heading = "";

    /** Starts the clock. A time of 0 turns the reports or the limit off. */
    public JobWatch(long reportSeconds, long limitSeconds) {
        this(reportSeconds, limitSeconds, System::nanoTime);
    }

    JobWatch(long reportSeconds, long limitSeconds, LongSupplier nanoClock) {
        this.reportSeconds = reportSeconds;
        this.limitSeconds = limitSeconds;
        this.nanoClock = nanoClock;
        startNanos = nanoClock.getAsLong();
    }

    /** Counts the time limit from now, for a job that has been held back so far. */
    public void restartClock() {
        startNanos = nanoClock.getAsLong();
    }

    /** Takes how long each PE has waited. */
    public Answer check(List<PeWait> pes) {
        long now = nanoClock.getAsLong();
        if (limitSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(now - startNanos) >= limitSeconds) {
            heading = "the job's time limit of " + limitSeconds + " s has run out.";
            return Answer.TIME_IS_UP;
        }
        if (!allWait(pes)) {
            stall = Stall.NONE;
        } else if (stall == Stall.NONE) {
            stall = Stall.SUSPECTED;
            suspectedNanos = now;
        } else if (stall == Stall.SUSPECTED && now - suspectedNanos >= CONFIRMATION_NANOS) {
            stall = Stall.REPORTED;
            heading = pes.stream().allMatch(PeWait::hasJoined)
                    ? stallHeading()
                    : "init has lasted " + reportSeconds
                            + " s, since it waits for every PE to call it. The job goes on.";
            return Answer.REPORT;
        }
        return Answer.GO_ON;
    }

    /** Whether the stall that was last reported still lasted at the last check. */
    public boolean isStalled() {
        return stall == Stall.REPORTED;
    }

    /** The first line of the text for the last answer other than {@link Answer#GO_ON}. */
    public String heading() {
        return heading;
    }

    /** The first line of a report that all PEs have joined and wait, also if another PE's watch found that. */
    public String stallHeading() {
        return "every PE has waited for " + reportSeconds + " s or more. This may be a deadlock; the job goes on.";
    }

    /** Whether some PE has waited for long, and every other that has joined has too, or has been silent as long. */
    private boolean allWait(List<PeWait> pes) {
        boolean anyWaits = false;
        for (PeWait pe : pes) {
            if (pe.hasJoined() && isLong(pe.waitedMillis())) {
                anyWaits = true;
            } else if (pe.hasJoined() && !isLong(pe.silentMillis())) {
                return false;
            }
        }
        return anyWaits;
    }

    private boolean isLong(long millis) {
        return reportSeconds > 0 && TimeUnit.MILLISECONDS.toSeconds(millis) >= reportSeconds;
    }
}
