package dev.jshmem.tools.profile.data;

import java.util.List;
import java.util.Map;

/**
 * Where the time of a PE's main thread has gone, or that of its other threads together. The main thread is the one that
 * called init.
 *
 * @param nanos the threads' time, of which shares are taken. Another thread's runs from its first call to its last
 * @param operations the waits, by operation
 * @param sites the same time by {@link SiteKeys}. The count is of samples
 * @param smallTransfers for puts, gets and atomics, by {@link SiteKeys}: about how many small ones went to other PEs, an
 *     estimate of their time apart from waiting, and the most bytes in one
 */
public record ThreadTimes(
        long threads,
        long nanos,
        Map<String, Tally> operations,
        Map<String, Tally> sites,
        List<Map<String, Tally>> smallTransfers) {
    /** Puts, gets and atomics, which are the first kinds of traffic. */
    public static final int ONE_SIDED_KINDS = 3;

    static final ThreadTimes NONE = new ThreadTimes(0, 0, Map.of(), Map.of(), List.of(Map.of(), Map.of(), Map.of()));

    public long waitNanos() {
        return Tally.total(operations).sum;
    }

    void write(ProfileWriter out) {
        out.number(threads).number(nanos).tallies(operations);
        out.tallies(sites);
        for (Map<String, Tally> ofKind : smallTransfers) {
            out.tallies(ofKind);
        }
    }

    static ThreadTimes read(ProfileReader in) {
        return new ThreadTimes(
                in.number(),
                in.number(),
                in.tallies(),
                in.tallies(),
                List.of(in.tallies(), in.tallies(), in.tallies()));
    }
}
