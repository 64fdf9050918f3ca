package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import dev.jshmem.suite.harness.Hosts;
import dev.jshmem.suite.harness.Launcher;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TCP on networks that lose packets, go down or lead nowhere, and with peers that pause or die. */
class NetworkTest {
    private static final Map<String, String> IMPATIENT = Map.of("btl_tcp_timeout", "3");

    @Test
    void packetLossChangesNoResult() {
        try (Namespaces hosts = Hosts.create()) {
            for (int host = 0; host < 2; host++) {
                // Small packets, or the whole job would be a few dozen.
                hosts.shell(host, "ip link set eth0 gso_max_segs 1;" + drop("numgen random mod 100 lt 5"));
            }
            assertPasses(run(hosts, Map.of(), "true", "exchange"));
            assertTrue(hosts.shell(0, "nft list ruleset").matches("(?s).*packets [1-9].*"), "nothing was lost");
        }
    }

    @Test
    void aPausedPeerIsNotDeadEvenWithItsWindowFull() {
        try (Namespaces hosts = Hosts.create()) {
            assertPasses(run(hosts, IMPATIENT, "kill -STOP $PEER; (sleep 10; kill -CONT $PEER) &", "flood"));
        }
    }

    @Test
    void aKilledPeerFailsTheJob() {
        try (Namespaces hosts = Hosts.create()) {
            assertFails(run(hosts, Map.of(), "kill -KILL $PEER", "idle"), "PE 1 on beta ended without finalizing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "flood"})
    void aCutLinkFailsTheJob(String action) {
        try (Namespaces hosts = Hosts.create()) {
            assertFails(run(hosts, IMPATIENT, "sleep 0.3; ip link set eth0 down", action), "has not answered");
        }
    }

    @Test
    void aDeadAddressFallsBackOnIpv6() {
        try (Namespaces hosts = Hosts.create()) {
            for (int host = 0; host < 2; host++) {
                hosts.shell(
                        host, "ip addr add fd77::" + (host + 1) + "/64 dev eth0 nodad;" + drop("meta nfproto ipv4"));
            }
            Launch.Result result = run(hosts, Map.of(), "true", "exchange");
            assertPasses(result);
            assertTrue(result.out().contains("fallbacks 1"), result.toString());
        }
    }

    @Test
    void withNoAddressLeftTheErrorNamesThePeAndTheAddress() {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(0, drop("meta l4proto tcp"));
            assertFails(
                    run(hosts, Map.of("btl_tcp_connect_timeout", "1", "btl_tcp_timeout", "3"), "true", "exchange"),
                    "PE . on \\w+ cannot be reached from PE . on \\w+\\. Tried 10\\.77\\.0\\..:\\d+: no answer in 1 s");
        }
    }

    @Test
    void aRingAndABarrierOpenFewConnections() {
        int pes = 32;
        Shmem.run(pes, Map.of("btl", "tcp,self"), shmem -> {
            SymmetricLongs inbox = shmem.allocateLongs(1);
            inbox.put(0, shmem.myPe() + 1L, (shmem.myPe() + 1) % pes);
            assertEquals((shmem.myPe() + pes - 1) % pes + 1, inbox.waitUntil(0, Cmp.NE, 0));
            shmem.barrierAll();
            long connections = shmem.counters().get("tcp.connections");
            // Five rounds of the barrier, two neighbours in the ring, and three in the tree of notices.
            assertTrue(connections >= 5 && connections <= 10, connections + " connections");
        });
    }

    static String drop(String match) {
        return "nft 'add table inet t; add chain inet t c { type filter hook input priority 0; };"
                + " add rule inet t c iifname eth0 " + match + " counter drop'";
    }

    private static Launch.Result run(Namespaces hosts, Map<String, String> parameters, String script, String action) {
        return run(Hosts.hidingKills(hosts), parameters, script, action);
    }

    static Launch.Result run(Launcher launcher, Map<String, String> parameters, String script, String action) {
        List<String> program =
                List.of("-cp", System.getProperty("java.class.path"), NetworkScenario.class.getName(), script, action);
        List<String> words = launcher.command(2, parameters, program);
        return Launch.command(Path.of(words.getFirst()), words.stream().skip(1).toArray(String[]::new))
                .run();
    }

    static void assertPasses(Launch.Result result) {
        assertEquals(0, result.status(), result.toString());
        assertEquals(
                2, result.out().lines().filter(line -> line.startsWith("PASS")).count(), result.toString());
    }

    static void assertFails(Launch.Result result, String pattern) {
        assertNotEquals(0, result.status(), result.toString());
        assertTrue(result.out().matches("(?s).*PeFailedException: [^\n]*" + pattern + ".*"), result.toString());
    }
}
