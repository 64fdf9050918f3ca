package dev.jshmem.tools.profile.data;

import java.util.Map;

/**
 * What one PE has sent and fetched.
 *
 * @param row see {@link Grid}
 * @param sizes operations by kind, then by {@linkplain Grid#SIZE_CLASSES size class}
 */
@SuppressWarnings("ArrayRecordComponent") // never changed, never compared
public record PeTraffic(TrafficSums sums, long[] row, long[] sizes, Map<String, Tally> protocols) {
    static PeTraffic none(Grid grid) {
        return new PeTraffic(
                new TrafficSums(), new long[grid.rowLength()], new long[Grid.KINDS * Grid.SIZE_CLASSES], Map.of());
    }

    void write(ProfileWriter out) {
        sums.write(out);
        out.numbers(row);
        out.numbers(sizes);
        out.tallies(protocols);
    }

    static PeTraffic read(ProfileReader in) {
        return new PeTraffic(TrafficSums.read(in), in.numbers(), in.numbers(), in.tallies());
    }
}
