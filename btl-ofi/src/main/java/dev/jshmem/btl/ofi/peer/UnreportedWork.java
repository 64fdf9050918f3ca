package dev.jshmem.btl.ofi.peer;

/**
 * Guesses from the length of a poll that the provider has served a peer's write or read, for which it reports nothing. A
 * target that took itself for idle would sleep between the pieces, and its peer would pay for each wake-up.
 */
final class UnreportedWork {
    /** A wait for a reply ends before this many empty polls, and so never reads the clock. */
    static final int UNTIMED_POLLS = 32;

    /** Longer than an empty poll with cold caches. */
    static final long LEAST_NANOS = 15_000;

    private int emptyPolls;

    /** What an empty poll takes, which grows with the provider's connections: the recent minimum. */
    private long emptyNanos;

    boolean timesNextPoll() {
        return emptyPolls == UNTIMED_POLLS;
    }

    void onUntimedPoll(int completions) {
        emptyPolls = completions > 0 ? 0 : emptyPolls + 1;
    }

    /** Returns whether the poll seems to have moved data. */
    boolean onTimedPoll(int completions, long nanos) {
        if (completions > 0) {
            emptyPolls = 0;
            return false;
        }
        emptyNanos = Math.min(nanos, emptyNanos + emptyNanos / 16 + 16);
        return nanos > LEAST_NANOS + 2 * emptyNanos;
    }
}
