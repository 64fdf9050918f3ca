package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import dev.jshmem.suite.harness.Hosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which link a first connection takes, and how long it is tried. */
class DialingTest {
    /** The links are veth pairs, and their speeds are files that stand in for sysfs. */
    @ParameterizedTest
    @CsvSource({"'', eth1", "'eth0,eth1', eth0"})
    void dataTakesTheFastestLinkUnlessTheUserGivesAnOrder(String include, String expected) {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(
                    0,
                    "ip link add eth1 type veth peer name eth1 netns "
                            + hosts.enter(1).get(2));
            for (int host = 0; host < 2; host++) {
                hosts.shell(host, "ip addr add 10.78.0." + (host + 1) + "/24 dev eth1; ip link set eth1 up");
            }
            hosts.shell(0, "until [ $(ip -o link | grep -c 'state UP') = 2 ]; do sleep 0.1; done");
            hosts.shell(1, "until [ $(ip -o link | grep -c 'state UP') = 2 ]; do sleep 0.1; done");
            String withSpeeds = """
                    mount -t tmpfs none /sys/class/net
                    for link in eth0:1000 eth1:100000; do
                        name=${link%:*}
                        mkdir -p /sys/class/net/$name/device
                        echo ${link#*:} >/sys/class/net/$name/speed
                        ip -o link show $name | cut -d: -f1 >/sys/class/net/$name/ifindex
                    done
                    exec "$@"
                    """;
            String wrapper =
                    "set -- unshare --mount sh -ec '" + withSpeeds + "' sh \"$@\"; [ $PMI_RANK = 0 ] || set -- "
                            + String.join(" ", hosts.enter(1)) + " \"$@\"; exec \"$@\"";
            run(Hosts.hydra(hosts, wrapper)
                    .command(
                            2,
                            Map.of("btl_tcp_if_include", include),
                            program(NetworkScenario.class, "true", "exchange")));
            for (String link : List.of("eth0", "eth1")) {
                long received =
                        Long.parseLong(hosts.shell(0, "awk '$1 == \"" + link + ":\" { print $2 }' /proc/net/dev")
                                .strip());
                assertEquals(link.equals(expected), received > 800_000, link + " received " + received);
            }
        }
    }

    @Test
    void aPausedPeerWithAFullAcceptQueueIsDialedAgain(@TempDir Path directory) {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(0, "echo 0 >/proc/sys/net/core/somaxconn"); // a queue of one
            Map<String, String> parameters = Map.of("btl", "tcp,self", "btl_tcp_connect_timeout", "1");
            String output = run(Hosts.hydra(hosts, "exec \"$@\"")
                    .command(8, parameters, program(PausedListener.class, directory.toString())));
            assertEquals("PASS\n", output);
            String overflows = hosts.shell(0, "nstat --ignore --zeros --noupdate TcpExtListenOverflows");
            assertTrue(overflows.matches("(?s).*Overflows +[1-9].*"), overflows);
        }
    }

    private static List<String> program(Class<?> main, String... arguments) {
        return Stream.concat(
                        Stream.of("-cp", System.getProperty("java.class.path"), main.getName()), Stream.of(arguments))
                .toList();
    }

    private static String run(List<String> words) {
        Launch.Result result = Launch.command(
                        Path.of(words.getFirst()), words.stream().skip(1).toArray(String[]::new))
                .run();
        assertEquals(0, result.status(), result.toString());
        return result.out();
    }

    /** The last PE stops for three connect timeouts. Meanwhile all others turn to it, some for the first time. */
    static final class PausedListener {
        private PausedListener() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> run(shmem, Path.of(args[0], "stopped")));
        }

        private static void run(Shmem shmem, Path stopped) throws IOException, InterruptedException {
            int last = shmem.nPes() - 1;
            SymmetricLongs calls = shmem.allocateLongs(1);
            if (shmem.myPe() == last) {
                String pause = "kill -STOP $PPID; touch \"$1\"; sleep 3.5; kill -CONT $PPID";
                new ProcessBuilder("sh", "-c", pause, "sh", stopped.toString())
                        .start()
                        .waitFor();
            } else {
                while (!Files.exists(stopped)) {
                    Thread.sleep(10);
                }
                calls.atomicFetchInc(0, last);
            }
            shmem.barrierAll();
            if (shmem.myPe() == last && calls.getLocal(0) == last) {
                System.out.println("PASS");
            }
        }
    }
}
