package dev.jshmem.tools.diagnosis;

import dev.jshmem.tools.diagnosis.SpeedTrial.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The measurements: a few of a kind one by one, and many by their median and their worst. */
final class SpeedReport {
    private static final int MAX_LISTED = 6;
    private static final int WORST_LISTED = 2;

    private final JobLayout layout;
    private final List<Result> results;

    SpeedReport(JobLayout layout, List<Result> results) {
        this.layout = layout;
        this.results = results;
    }

    String text() {
        Map<String, List<Result>> byKind = new LinkedHashMap<>();
        for (Result result : results) {
            String kind = result.transport() + (isWithin(result) ? " within a host" : " between hosts");
            byKind.computeIfAbsent(kind, _ -> new ArrayList<>()).add(result);
        }
        List<String> lines = new ArrayList<>();
        byKind.forEach((kind, ofKind) -> lines.addAll(
                ofKind.size() <= MAX_LISTED ? ofKind.stream().map(this::line).toList() : summary(kind, ofKind)));
        long pairs = layout.hosts() * (layout.hosts() - 1L) / 2;
        long measured = results.stream().filter(result -> !isWithin(result)).count();
        if (measured < pairs) {
            lines.add("This is a sample of " + measured + " of the " + pairs + " pairs of hosts. Each host met up to "
                    + Pairing.MAX_ROUNDS + " others.");
        }
        return Section.of(
                "Speed: half a round trip of 8 bytes, and puts of " + Amounts.bytes(SpeedTrial.PUT_BYTES)
                        + ", with all hosts measuring at once",
                lines);
    }

    private List<String> summary(String kind, List<Result> ofKind) {
        List<Result> byLatency =
                sorted(ofKind, Comparator.comparingDouble(Result::latencyNanos).reversed());
        List<Result> byRate = sorted(ofKind, Comparator.comparingDouble(Result::bytesPerSecond));
        int middle = ofKind.size() / 2;
        List<String> lines = new ArrayList<>();
        lines.add(kind + ", the median of " + ofKind.size() + ": "
                + figures(
                        byLatency.get(middle).latencyNanos(), byRate.get(middle).bytesPerSecond()));
        byLatency.stream().limit(WORST_LISTED).forEach(result -> lines.add("  highest latency: " + line(result)));
        byRate.stream().limit(WORST_LISTED).forEach(result -> lines.add("  lowest bandwidth: " + line(result)));
        return lines;
    }

    private String line(Result result) {
        String host = layout.name(result.host());
        return result.transport()
                + (isWithin(result) ? " within " + host : " from " + host + " to " + layout.name(result.otherHost()))
                + ": " + figures(result.latencyNanos(), result.bytesPerSecond());
    }

    private static String figures(double latencyNanos, double bytesPerSecond) {
        return Amounts.time(latencyNanos) + ", " + Amounts.rate(bytesPerSecond);
    }

    private static List<Result> sorted(List<Result> results, Comparator<Result> order) {
        return results.stream().sorted(order).toList();
    }

    private static boolean isWithin(Result result) {
        return result.host() == result.otherHost();
    }
}
