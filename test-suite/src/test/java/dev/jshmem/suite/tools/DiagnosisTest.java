package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import dev.jshmem.suite.harness.Hosts;
import dev.jshmem.suite.harness.Launcher;
import dev.jshmem.tools.diagnosis.Diagnosis;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The diagnosis as a whole job, on one host and on hosts that are namespaces. */
class DiagnosisTest {
    private static final List<String> PROGRAM = List.of("-cp", ".", Diagnosis.class.getName());
    private static final String FIGURES = ": [\\d.]+ [num]?s, [\\d.]+ [kMG]B/s";

    @Test
    void oneHostWithLoweredLimits() {
        String lowered =
                "ulimit -v 8388608 && exec taskset -c " + Machine.allowedCpus().nextSetBit(0) + " \"$@\"";
        Map<String, String> noCopy = Map.of("btl_vader_single_copy_mechanism", "none");
        String report = report(Launcher.oshrun("sh", "-c", lowered, "sh").command(2, noCopy, PROGRAM));
        assertLines(
                report,
                "JShmem .*: 2 PEs on 1 host, started by oshrun itself",
                "within .*: vader",
                "PE 0 to PE 1: vader .*not cma: btl_vader_single_copy_mechanism is none.*",
                ".*: address space is limited to 8 GiB\\..* Set ulimit -v to unlimited\\.",
                ".*: neither CMA nor knem is used.*",
                ".*: 2 PEs may run only on CPU \\d+, so they take turns.*",
                "vader within .*" + FIGURES,
                "The job works\\. \\d limits will hurt\\.");
    }

    @Test
    void twoHostsWithALimitOnOneAndASlowLink() {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(0, "tc qdisc add dev eth0 root tbf rate 80mbit burst 64kb latency 50ms");
            String onBeta = "ulimit -n 36; ulimit -f 4194304; set -- " + String.join(" ", hosts.enter(1)) + " \"$@\"";
            String wrapper = "if [ $PMI_RANK -ge 2 ]; then " + onBeta + "; fi; exec \"$@\"";
            String report = report(Hosts.hydra(hosts, wrapper).command(4, Map.of("btl", "^verbs"), PROGRAM));
            assertLines(
                    report,
                    "JShmem .*: 4 PEs on 2 hosts, started through PMI-1 on a descriptor",
                    "alpha: PEs 0-1",
                    "beta: PEs 2-3",
                    "within alpha,beta: vader",
                    "among alpha,beta: tcp",
                    "PE 0 to PE 2: tcp .*10\\.77\\.0\\.2.*",
                    "alpha,beta: not verbs: \\w+_MCA_btl is '\\^verbs', which leaves it out\\.",
                    "beta: open files are limited to 36, .*ulimit -Hn.*",
                    "beta: file size is limited to .*",
                    "vader within alpha" + FIGURES,
                    "vader within beta" + FIGURES);
            // Load can only lower the figure, and the shaper's 10 MB/s is far below anything unshaped.
            Matcher rate = Pattern.compile("tcp from alpha to beta: .*, ([\\d.]+) ([kM])B/s")
                    .matcher(report);
            assertTrue(rate.find() && (rate.group(2).equals("k") || Double.parseDouble(rate.group(1)) < 12), report);
            assertFalse(report.contains("sample"), report);
        }
    }

    @Test
    void moreHostsThanOnePeGathersFrom() {
        try (Namespaces hosts = Hosts.create()) {
            String wrapper = "exec unshare --uts sh -c 'hostname n0$PMI_RANK && exec \"$@\"' sh \"$@\"";
            assertLines(
                    report(Hosts.hydra(hosts, wrapper).command(5, Map.of(), PROGRAM)),
                    "among n\\[00-04]: tcp",
                    "n\\[00-04]: not verbs: .+",
                    "tcp between hosts, the median of 10" + FIGURES);
        }
    }

    @Test
    void aJobThatCannotConnectFailsAfterNamingItsHosts() {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(1, "ip link set eth0 down");
            Launch.Result result =
                    run(Hosts.hidingKills(hosts).command(2, Map.of("btl_tcp_connect_timeout", "1"), PROGRAM));
            assertNotEquals(0, result.status(), result.toString());
            assertLines(result.out(), "beta: PE 1");
            assertTrue(result.err().contains("cannot be reached from PE"), result.toString());
            assertFalse(result.out().contains("The job works"), result.toString());
        }
    }

    @Test
    void anArgumentIsRefused() {
        Launch.Result result = Launch.oshjava(Diagnosis.class.getName(), "-np").run();
        assertEquals(2, result.status());
        assertTrue(result.err().contains("takes no arguments, but got '-np'"), result.toString());
    }

    private static String report(List<String> words) {
        Launch.Result result = run(words);
        assertEquals(0, result.status(), result.toString());
        return result.out();
    }

    private static Launch.Result run(List<String> words) {
        return Launch.command(Path.of(words.getFirst()), words.stream().skip(1).toArray(String[]::new))
                .run();
    }

    private static void assertLines(String report, String... patterns) {
        for (String pattern : patterns) {
            assertTrue(report.lines().anyMatch(line -> line.strip().matches(pattern)), pattern + " in\n" + report);
        }
    }
}
