package dev.jshmem.tools.profile.data;

import dev.jshmem.tool.Traffic;
import java.util.List;

/** Operations and bytes by kind, whatever their target. The kinds are the ordinals of {@link Traffic}, and one more. */
public final class TrafficSums {
    /** The kind of reductions and scans of numbers. */
    public static final int REDUCTION = Grid.KINDS;

    /** What the reports call each kind. */
    public static final List<String> NAMES = List.of("put", "get", "atomic", "collective", "reduction");

    private final long[] sums = new long[2 * NAMES.size()];

    public void add(int kind, long operations, long bytes) {
        sums[2 * kind] += operations;
        sums[2 * kind + 1] += bytes;
    }

    public void add(TrafficSums other) {
        Grid.addTo(sums, other.sums);
    }

    public void subtract(TrafficSums other) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] -= other.sums[i];
        }
    }

    public long operations(int kind) {
        return sums[2 * kind];
    }

    public long bytes(int kind) {
        return sums[2 * kind + 1];
    }

    /** Of all kinds. */
    public long bytes() {
        long bytes = 0;
        for (int kind = 0; kind < NAMES.size(); kind++) {
            bytes += bytes(kind);
        }
        return bytes;
    }

    void write(ProfileWriter out) {
        out.numbers(sums);
    }

    static TrafficSums read(ProfileReader in) {
        TrafficSums read = new TrafficSums();
        Grid.addTo(read.sums, in.numbers());
        return read;
    }
}
