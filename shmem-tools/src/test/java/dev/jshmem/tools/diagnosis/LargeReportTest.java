package dev.jshmem.tools.diagnosis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.diagnosis.HostRoutes.Route;
import dev.jshmem.tools.diagnosis.SpeedTrial.Result;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The report on made-up surveys of 1,000 hosts. */
class LargeReportTest {
    private static final int HOSTS = 1000;
    private static final int NO_FABRIC = -1;

    private final JobLayout layout = new JobLayout(2 * HOSTS, pe -> pe & ~1, pe -> "n%03d".formatted(pe / 2));

    @Test
    void equalHostsShareALine() {
        assertEquals(List.of("n[000-999]: 2 PEs on each"), layout.lines());
        assertEquals(List.of("within n[000-999]: vader", "among n[000-999]: verbs"), routes(_ -> 0));
    }

    @Test
    void hostsWithoutAFabricStandOut() {
        assertEquals(
                List.of(
                        "within n[000-999]: vader",
                        "between n[000-016],n[018-999] and n017: tcp",
                        "among n[000-016],n[018-999]: verbs"),
                routes(host -> host == 17 ? NO_FABRIC : 0));
        assertEquals(
                List.of(
                        "within n[000-999]: vader",
                        "between n[000-001] and n[000-999]: tcp",
                        "among n[002-999]: verbs"),
                routes(host -> host < 2 ? NO_FABRIC : 0));
    }

    @Test
    void twoFabricsAreJoinedByTcp() {
        assertEquals(
                List.of(
                        "within n[000-999]: vader",
                        "between n[000-399] and n[400-999]: tcp",
                        "among n[000-399]: verbs",
                        "among n[400-999]: verbs"),
                routes(host -> host < 400 ? 0 : 1));
    }

    @Test
    void theReportStaysShortWhenAllHostsDiffer() {
        SurveyReport report = new SurveyReport(layout, surveys(host -> host / 2, host -> "problem " + host));
        assertTrue(report.text().lines().count() < 100, report.text());
        assertTrue(report.text().contains("the JDKs differ (n[000-998]: 25.0.1; n999: 26)"), report.text());
        assertTrue(report.text().contains("and 977 more lines"), report.text());
        assertEquals("The job works. 1001 limits will hurt.\n", report.verdict());
    }

    @Test
    void theSlowestLinksAreNamedAndTheSampleIsStated() {
        List<Result> results = new ArrayList<>();
        for (int host = 0; host < HOSTS; host += 2) {
            results.add(new Result(host, host + 1, "tcp", host == 40 ? 9e5 : 2e4, host == 80 ? 1e7 : 1e9));
        }
        String text = new SpeedReport(layout, results).text();
        assertTrue(text.contains("tcp between hosts, the median of 500: 20 us, 1 GB/s"), text);
        assertTrue(text.contains("highest latency: tcp from n040 to n041: 900 us"), text);
        assertTrue(text.contains("lowest bandwidth: tcp from n080 to n081: 20 us, 10 MB/s"), text);
        assertTrue(text.contains("a sample of 500 of the 499500 pairs"), text);
        assertTrue(text.lines().count() < 10, text);
    }

    private List<String> routes(IntUnaryOperator fabric) {
        return RouteTable.lines(layout, surveys(fabric, _ -> "")).stream()
                .filter(line -> !line.startsWith(" "))
                .toList();
    }

    private static List<HostSurvey> surveys(IntUnaryOperator fabric, IntFunction<String> problem) {
        return IntStream.range(0, HOSTS)
                .mapToObj(host -> new HostSurvey(
                        host,
                        new HostRoutes(List.of(new Route("vader", "cma", new BitSet(), "")), between(host, fabric)),
                        List.of(),
                        List.of(host == HOSTS - 1 ? "26" : "25.0.1"),
                        "Linux",
                        List.of(problem.apply(host))))
                .toList();
    }

    private static List<Route> between(int host, IntUnaryOperator fabric) {
        Map<String, Route> routes = new TreeMap<>();
        int own = fabric.applyAsInt(host);
        for (int other = 0; other < HOSTS; other++) {
            if (other != host) {
                String transport = own != NO_FABRIC && own == fabric.applyAsInt(other) ? "verbs" : "tcp";
                routes.computeIfAbsent(transport, name -> new Route(name, name, new BitSet(), ""))
                        .hosts()
                        .set(other);
            }
        }
        return List.copyOf(routes.values());
    }
}
