package dev.jshmem.benchmarks.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;

/** A suite's results as a table. */
record Report(Suite suite, Results results) {
    String render(int rounds, boolean markdown) {
        List<Table.Column> columns = new ArrayList<>(
                List.of(Table.left("row"), Table.left("unit"), Table.right("JShmem"), Table.right("peer")));
        suite.columns().forEach(side -> columns.add(Table.right(side.name())));
        columns.addAll(
                List.of(Table.right("ratio"), Table.left("target"), Table.right("B/call"), Table.left("best peer")));
        var table = new Table(columns);
        suite.rows().forEach(row -> table.add(cells(row)));
        return heading(rounds) + "\n\n" + (markdown ? table.markdown() : table.plain()) + mean() + notes();
    }

    String heading(int rounds) {
        return "%s: %d CPUs, median of %d round%s"
                .formatted(suite.title(), Runtime.getRuntime().availableProcessors(), rounds, rounds == 1 ? "" : "s");
    }

    /** A list, with each note once. */
    private String notes() {
        Map<String, StringJoiner> labels = new LinkedHashMap<>();
        suite.rows().stream()
                .filter(row -> !row.note().isEmpty())
                .forEach(row -> labels.computeIfAbsent(row.note(), _ -> new StringJoiner(", "))
                        .add(row.label()));
        var text = new StringBuilder(labels.isEmpty() ? "" : "\n");
        labels.forEach((note, rows) -> text.append("- " + rows + ": " + note + ".\n"));
        return text.toString();
    }

    private List<String> cells(Row row) {
        Optional<Side> peer = results.bestPeer(row);
        List<String> cells = new ArrayList<>(List.of(
                row.label(),
                results.unit(row).symbol,
                figure(results.median(row, Side.OURS)),
                peer.filter(side -> !suite.columns().contains(side))
                        .map(side -> figure(results.median(row, side)))
                        .orElse("")));
        suite.columns().forEach(side -> cells.add(figure(results.median(row, side))));
        cells.addAll(List.of(
                figure(results.ratio(row)),
                row.target().map(target -> verdict(row, target)).orElse(""),
                figure(results.allocatedBytes(row)),
                peer.map(Side::name).orElse("")));
        return cells;
    }

    private String mean() {
        OptionalDouble mean = results.geometricMean(suite.rows());
        if (mean.isEmpty()) {
            return "";
        }
        OptionalDouble target = suite.meanTarget();
        return "\nGeometric mean of the speed ratios: " + figure(mean) + " (above 1, JShmem is faster)"
                + (target.isEmpty() ? "" : "; target " + atLeast(target.getAsDouble(), mean)) + "\n";
    }

    String verdict(Row row, Row.Target target) {
        return switch (target) {
            case Row.Growth _ -> atLeast(1, results.ratio(row));
            case Row.NearFloor(Row.Target other, double nanos) ->
                verdict(row, other) + distanceVerdict(row, Optional.of(Side.FLOOR), "; floor", nanos);
            case Row.NearPeer(double nanos) -> distanceVerdict(row, results.bestPeer(row), "peer", nanos);
            case Row.Limit(double most) ->
                "at most " + figure(OptionalDouble.of(most))
                        + (results.median(row, Side.OURS).orElseThrow() <= most ? " met" : " short");
            case Row.Ratio(double least, boolean allocationFree) ->
                allocationFree && results.allocatedBytes(row).orElse(0) > 0
                        ? figure(OptionalDouble.of(least)) + " short: allocates"
                        : atLeast(least, results.ratio(row));
        };
    }

    private String distanceVerdict(Row row, Optional<Side> side, String name, double nanos) {
        OptionalDouble ours = results.median(row, Side.OURS);
        OptionalDouble theirs = side.map(other -> results.median(row, other)).orElse(OptionalDouble.empty());
        if (ours.isEmpty() || theirs.isEmpty()) {
            return "";
        }
        return name + " + " + figure(OptionalDouble.of(nanos))
                + (ours.getAsDouble() <= theirs.getAsDouble() + nanos ? " met" : " short");
    }

    private static String atLeast(double target, OptionalDouble ratio) {
        String goal = figure(OptionalDouble.of(target));
        return ratio.isEmpty() ? goal : goal + (ratio.getAsDouble() >= target ? " met" : " short");
    }

    /** Three significant digits, or all of a whole part that has more. */
    static String figure(OptionalDouble figure) {
        if (figure.isEmpty() || !Double.isFinite(figure.getAsDouble())) {
            return "";
        }
        BigDecimal value = BigDecimal.valueOf(figure.getAsDouble());
        BigDecimal rounded =
                figure.getAsDouble() >= 100 ? value.setScale(0, RoundingMode.HALF_UP) : value.round(new MathContext(3));
        return rounded.stripTrailingZeros().toPlainString();
    }
}
