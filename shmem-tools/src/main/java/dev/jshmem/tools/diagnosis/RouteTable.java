package dev.jshmem.tools.diagnosis;

import dev.jshmem.tools.diagnosis.HostRoutes.Route;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The transport within each host and between each pair of hosts, in a line for each set of hosts that agree. */
final class RouteTable {
    /** Every host of {@code from} reaches every other host of {@code to} by the example's transport. */
    private record Row(BitSet from, BitSet to, Route example) {
        boolean isReverseOfPartOf(Row other) {
            return example.transport().equals(other.example.transport())
                    && from.stream().allMatch(other.to::get)
                    && to.stream().allMatch(other.from::get);
        }
    }

    private record Reach(String transport, BitSet hosts) {}

    private RouteTable() {}

    /** Each line is followed by the full route of one pair of PEs that it covers. */
    static List<String> lines(JobLayout layout, List<HostSurvey> surveys) {
        List<String> lines = new ArrayList<>();
        for (Row row : within(surveys)) {
            add(lines, "within " + layout.names(row.from()), row);
        }
        List<Row> shown = new ArrayList<>();
        for (Row row : between(surveys)) {
            if (shown.stream().noneMatch(row::isReverseOfPartOf)) {
                shown.add(row);
                String from = layout.names(row.from());
                boolean among = row.from().equals(row.to());
                add(lines, among ? "among " + from : "between " + from + " and " + layout.names(row.to()), row);
            }
        }
        return lines;
    }

    private static void add(List<String> lines, String where, Row row) {
        lines.add(where + ": " + row.example().transport());
        lines.add("  " + row.example().example());
    }

    private static List<Row> within(List<HostSurvey> surveys) {
        Map<List<String>, Row> rows = new LinkedHashMap<>();
        for (HostSurvey survey : surveys) {
            for (Route route : survey.routes().within()) {
                rows.computeIfAbsent(
                                List.of(route.transport(), route.bulkCopy()),
                                _ -> new Row(new BitSet(), new BitSet(), route))
                        .from()
                        .set(survey.host());
            }
        }
        return List.copyOf(rows.values());
    }

    /**
     * Hosts that reach each other have equal sets only if each counts itself in. Hosts that reach the same others, but
     * not each other, have equal sets only if none does. So each takes the form that more hosts share.
     */
    private static List<Row> between(List<HostSurvey> surveys) {
        Map<Reach, Integer> sharers = new HashMap<>();
        for (HostSurvey survey : surveys) {
            for (Route route : survey.routes().between()) {
                sharers.merge(others(route), 1, Integer::sum);
                sharers.merge(withOwnHost(route, survey), 1, Integer::sum);
            }
        }
        Map<Reach, Row> rows = new LinkedHashMap<>();
        for (HostSurvey survey : surveys) {
            for (Route route : survey.routes().between()) {
                Reach others = others(route);
                Reach all = withOwnHost(route, survey);
                Reach reach = sharers.getOrDefault(all, 0) > sharers.getOrDefault(others, 0) ? all : others;
                rows.computeIfAbsent(reach, _ -> new Row(new BitSet(), reach.hosts(), route))
                        .from()
                        .set(survey.host());
            }
        }
        return List.copyOf(rows.values());
    }

    private static Reach others(Route route) {
        return new Reach(route.transport(), route.hosts());
    }

    private static Reach withOwnHost(Route route, HostSurvey survey) {
        BitSet hosts = (BitSet) route.hosts().clone();
        hosts.set(survey.host());
        return new Reach(route.transport(), hosts);
    }
}
