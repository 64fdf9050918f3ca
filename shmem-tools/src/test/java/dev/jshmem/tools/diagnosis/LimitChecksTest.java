package dev.jshmem.tools.diagnosis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.diagnosis.HostRoutes.Route;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a host of 64 CPUs, in a job of 100 such hosts. */
class LimitChecksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp   | files     | 6367        | of 6400 over TCP needs about 6368. Raise the hard limit, ulimit -Hn
            tcp   | files     | 6368        |
            verbs | files     | 1024        |
            verbs | files     | 128         | the launcher of 64 PEs needs about 224
            ofi   | locked    | 65536       | locked memory is limited to 64 KiB
            verbs | locked    | 65536       | locked memory is limited to 64 KiB
            tcp   | locked    | 65536       |
            tcp   | processes | 4096        | 64 PEs alone need about 2240. Raise ulimit -u to 4480
            tcp   | processes | 4480        |
            tcp   | addresses | 68719476736 | a heap stays below 512 MiB. Set ulimit -v
            tcp   | file      | 1073741824  | file size is limited to 1 GiB
            tcp   | memory    | 8589934592  | memory to 8 GiB, which is 128 MiB each
            tcp   | memory    | 17179869184 |
            tcp   | quota     | 63          | the time of 63 CPUs
            tcp   | quota     | 64          |
            """)
    void aLimitIsReportedOnlyIfItHurts(String network, String limit, long value, String expected) {
        Map<String, Long> limits = Map.of(limit, value);
        assertProblem(expected, problems(List.of(pe(limits, 0b01), pe(limits, 0b10)), "cma", network, ""));
    }

    @Test
    void lostKernelCopiesComeWithTheirRemedy() {
        List<PeFacts> pes = List.of(pe(Map.of(), 0b11), pe(Map.of(), 0b11));
        assertProblem("CMA: the scope is 2.", problems(pes, "send", "tcp", "the scope is 2."));
        assertProblem("The route within the host gives the reason", problems(pes, "send", "tcp", ""));
        assertProblem(null, problems(pes, "knem", "tcp", "the scope is 2."));
    }

    @Test
    void pesThatOutnumberTheirCpusAreFoundAmongOthers() {
        assertProblem("2 PEs may run only on CPU 2,", bound(0b1111, 0b100, 0b100));
        assertProblem("3 PEs may run only on CPUs 0-1,", bound(0b11, 0b01, 0b10, 0b1100));
        assertProblem(null, bound(0b01, 0b10, 0b1111, 0b1111));
    }

    private static List<String> bound(long... masks) {
        return problems(
                Arrays.stream(masks).mapToObj(mask -> pe(Map.of(), mask)).toList(), "cma", "tcp", "");
    }

    private static List<String> problems(List<PeFacts> pes, String copy, String network, String obstacleToCma) {
        HostRoutes routes = new HostRoutes(
                List.of(new Route("vader", copy, new BitSet(), "")),
                List.of(new Route(network, network, new BitSet(), "")));
        return new LimitChecks(pes, 64, 6400, routes, obstacleToCma).problems();
    }

    private static PeFacts pe(Map<String, Long> limits, long cpuMask) {
        long none = Long.MAX_VALUE;
        return new PeFacts(
                "25",
                "Linux",
                64,
                BitSet.valueOf(new long[] {cpuMask}),
                false,
                limits.getOrDefault("files", none),
                limits.getOrDefault("processes", none),
                limits.getOrDefault("locked", none),
                limits.getOrDefault("addresses", none),
                limits.getOrDefault("file", none),
                limits.getOrDefault("memory", none),
                limits.getOrDefault("quota", none));
    }

    private static void assertProblem(String expected, List<String> problems) {
        assertEquals(expected == null ? 0 : 1, problems.size(), problems.toString());
        assertTrue(expected == null || problems.getFirst().contains(expected), problems.toString());
    }
}
