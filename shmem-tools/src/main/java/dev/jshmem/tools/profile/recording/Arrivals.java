package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Blocking;
import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.SiteKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * How long one PE has spent in barriers and the other collectives that wait for every member. For one thread at a time.
 *
 * <p>To compare PEs it keeps a sample of them: those whose hash ends in enough zeros, and one more zero each time that it
 * is full. So all members keep the same ones, and never have to agree on them. The hash also picks the fewer of them
 * whose line is found, and the one member that finds it.
 */
final class Arrivals {
    private static final int CAPACITY = 512;

    /** Finding a line takes tens of microseconds with cold caches, and holds up the whole team at its next barrier. */
    private static final int LINES_PER_DOUBLING = 32;

    private final List<BarrierTimes.Sample> samples = new ArrayList<>();
    private final Supplier<String> callSite;
    private int zeros;
    private long count;
    private long nanos;

    Arrivals(Supplier<String> callSite) {
        this.callSite = callSite;
    }

    /** Returns the hash. */
    long add(Blocking.Collective collective, long waitedNanos) {
        count++;
        nanos += waitedNanos;
        long hash = mix(mix(collective.team() + 1) + collective.sequence());
        int members = collective.worldPes().length;
        while (members > 1 && samples.size() == CAPACITY && isKept(hash)) {
            zeros++;
            samples.removeIf(sample -> !isKept(sample.barrier()));
        }
        if (members > 1 && isKept(hash)) {
            boolean traces = Long.lowestOneBit(hash) * LINES_PER_DOUBLING * 2 >= count
                    && (hash >>> Integer.SIZE) % members == collective.member();
            String site = traces ? SiteKeys.of(collective.operation(), callSite.get()) : "";
            samples.add(new BarrierTimes.Sample(hash, members, waitedNanos, site));
        }
        return hash;
    }

    BarrierTimes copy() {
        return new BarrierTimes(count, nanos, List.copyOf(samples));
    }

    private boolean isKept(long hash) {
        return Long.numberOfTrailingZeros(hash) >= zeros;
    }

    /** SplitMix64's finalizer. */
    private static long mix(long value) {
        long z = (value ^ value >>> 30) * 0xBF58476D1CE4E5B9L;
        z = (z ^ z >>> 27) * 0x94D049BB133111EBL;
        return z ^ z >>> 31;
    }
}
