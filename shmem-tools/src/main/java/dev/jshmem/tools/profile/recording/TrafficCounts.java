package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.PeTraffic;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.TrafficSums;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What some of a PE's threads have sent to whom, from and to which arrays, in which sizes and by which protocols. One
 * thread at a time may add to it, and others may read it meanwhile.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
final class TrafficCounts {
    private final int me;
    private final int pes;

    /** Operations and their bytes, by target and kind. */
    private final long[] byTarget;

    /** Their number by kind and size class. */
    private final long[] sizes = new long[Grid.KINDS * Grid.SIZE_CLASSES];

    /** Their operations and bytes by protocol, then by target. */
    private final Map<String, long[]> protocols = new ConcurrentHashMap<>();

    private final @Nullable TrafficSums[] byArray = new TrafficSums[NamedArrays.NUMBERS];

    // For each one-sided kind: the small transfers so far, and the count at which to trace one.
    private final long[] small = new long[ThreadTimes.ONE_SIDED_KINDS];
    private final long[] traceAt = new long[ThreadTimes.ONE_SIDED_KINDS];
    private final List<SmallTransfers> traces =
            List.of(new SmallTransfers(), new SmallTransfers(), new SmallTransfers());

    private String latestProtocol = "";
    private long[] latestTargets = {};

    TrafficCounts(int me, int pes) {
        this.me = me;
        this.pes = pes;
        byTarget = new long[pes * Grid.KINDS * 2];
        Arrays.fill(traceAt, SmallTransfers.FIRST_GAP);
    }

    /** For an operation of the calling thread, on one of the {@link NamedArrays}. */
    void add(ThreadRecord thread, int array, Traffic kind, int pe, long bytes, String protocol) {
        int index = kind.ordinal();
        addToTarget(kind, pe, 1, bytes, protocol);
        addToArray(thread, array, index, bytes);
        if (bytes <= SmallTransfers.MAX_BYTES && kind != Traffic.COLLECTIVE && ++small[index] == traceAt[index]) {
            // Other threads share their counts, so no one thread's waits can be taken off.
            long waited = thread.isMain ? thread.waitedNanos : 0;
            long most = protocol.equals(Listener.DIRECT) ? SmallTransfers.DIRECT_NANOS : SmallTransfers.MESSAGE_NANOS;
            traceAt[index] = traces.get(index).sample(small[index], System.nanoTime(), waited, bytes, most, pe != me);
        }
    }

    /** {@code kind} is that of {@link TrafficSums}. */
    void addToArray(ThreadRecord thread, int array, int kind, long bytes) {
        TrafficSums sums = byArray[array];
        if (sums == null) {
            sums = new TrafficSums();
            byArray[array] = sums;
        }
        sums.add(kind, 1, bytes);
        thread.traffic.add(kind, 1, bytes);
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // an equal string only takes the long way
    void addToTarget(Traffic kind, int pe, long operations, long bytesEach, String protocol) {
        int at = (pe * Grid.KINDS + kind.ordinal()) * 2;
        byTarget[at] += operations;
        byTarget[at + 1] += operations * bytesEach;
        sizes[kind.ordinal() * Grid.SIZE_CLASSES + Long.SIZE - Long.numberOfLeadingZeros(bytesEach)] += operations;
        if (protocol != latestProtocol) {
            latestTargets = targets(protocol);
            latestProtocol = protocol;
        }
        latestTargets[2 * pe] += operations;
        latestTargets[2 * pe + 1] += operations * bytesEach;
    }

    /** Adds the targets, sizes and protocols of another. */
    void addTargets(TrafficCounts other) {
        Grid.addTo(byTarget, other.byTarget);
        Grid.addTo(sizes, other.sizes);
        for (Map.Entry<String, long[]> protocol : other.protocols.entrySet()) {
            Grid.addTo(targets(protocol.getKey()), protocol.getValue());
        }
    }

    void addTo(TrafficSums sums, int array) {
        TrafficSums own = byArray[array];
        if (own != null) {
            sums.add(own);
        }
    }

    void addSitesTo(List<Map<String, Tally>> byKind) {
        for (int kind = 0; kind < small.length; kind++) {
            traces.get(kind).addTo(byKind.get(kind), small[kind]);
        }
    }

    /** Messages are told apart by the transport that carries them, which {@code transportTo} names. */
    PeTraffic toTraffic(TrafficSums sums, IntFunction<String> transportTo) {
        Grid grid = new Grid(pes);
        long[] row = new long[grid.rowLength()];
        for (Traffic kind : Traffic.values()) {
            for (int pe = 0; pe < pes; pe++) {
                int from = (pe * Grid.KINDS + kind.ordinal()) * 2;
                if (byTarget[from] > 0) {
                    row[grid.index(kind, pe / grid.groupSize(), Grid.OPERATIONS)] += byTarget[from];
                    row[grid.index(kind, pe / grid.groupSize(), Grid.BYTES)] += byTarget[from + 1];
                }
            }
        }
        Map<String, Tally> shares = new TreeMap<>();
        for (Map.Entry<String, long[]> protocol : protocols.entrySet()) {
            String name = protocol.getKey();
            long[] targets = protocol.getValue();
            for (int pe = 0; pe < pes; pe++) {
                if (targets[2 * pe] > 0) {
                    Tally.of(shares, name.equals("send") ? "send/" + transportTo.apply(pe) : name)
                            .add(targets[2 * pe], targets[2 * pe + 1], 0);
                }
            }
        }
        return new PeTraffic(sums, row, sizes, shares);
    }

    private long[] targets(String protocol) {
        long[] targets = protocols.get(protocol);
        if (targets == null) {
            targets = new long[2 * pes];
            protocols.put(protocol, targets);
        }
        return targets;
    }
}
