package dev.jshmem.benchmarks.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Every reading of a suite, in the order of the rounds, and the statistics over them. */
final class Results {
    private final Map<Row, Map<Side, List<Reading>>> readings = new HashMap<>();

    void add(Row row, Side side, Reading reading) {
        readings.computeIfAbsent(row, _ -> new LinkedHashMap<>())
                .computeIfAbsent(side, _ -> new ArrayList<>())
                .add(reading);
    }

    Unit unit(Row row) {
        return sides(row).values().iterator().next().getFirst().unit();
    }

    OptionalDouble median(Row row, Side side) {
        return median(rounds(row, side).stream().mapToDouble(Reading::value));
    }

    OptionalDouble allocatedBytes(Row row) {
        return median(rounds(row, Side.OURS).stream().flatMapToDouble(reading -> reading.allocatedBytes().stream()));
    }

    /** The peer with the best median. */
    Optional<Side> bestPeer(Row row) {
        return sides(row).keySet().stream()
                .filter(side -> side.role() == Side.Role.PEER)
                .reduce((best, next) -> unit(row)
                                        .advantage(
                                                median(row, next).orElseThrow(),
                                                median(row, best).orElseThrow())
                                > 1
                        ? next
                        : best);
    }

    /** The median of each round's ratio to the best peer, in which the machine's drift between rounds cancels. It is for equal work. */
    OptionalDouble ratio(Row row) {
        List<Reading> ours = rounds(row, Side.OURS);
        List<Reading> theirs = bestPeer(row).map(peer -> rounds(row, peer)).orElse(List.of());
        return median(IntStream.range(0, Math.min(ours.size(), theirs.size()))
                .mapToDouble(round -> row.work()
                        * unit(row)
                                .advantage(
                                        ours.get(round).value(),
                                        theirs.get(round).value())));
    }

    /** Over the rows that compare speed on the same work. An early row would count its operation twice. */
    OptionalDouble geometricMean(List<Row> rows) {
        return rows.stream()
                .filter(row -> unit(row) != Unit.MEMORY && row.work() == 1 && !row.isEarly())
                .flatMapToDouble(row -> ratio(row).stream())
                .map(Math::log)
                .average()
                .stream()
                .map(Math::exp)
                .findAny();
    }

    private Map<Side, List<Reading>> sides(Row row) {
        return readings.getOrDefault(row, Map.of());
    }

    private List<Reading> rounds(Row row, Side side) {
        return sides(row).getOrDefault(side, List.of());
    }

    static OptionalDouble median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int count = sorted.length;
        return count == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
    }
}
