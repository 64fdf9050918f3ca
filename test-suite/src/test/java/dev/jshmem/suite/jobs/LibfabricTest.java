package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Hosts;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on the software providers of the installed libfabric, in network namespaces. */
class LibfabricTest {
    private static final Map<String, String> OFI = Map.of("btl", "ofi,self");
    private static final Map<String, String> PATIENT = Map.of("btl", "ofi,self", "btl_ofi_timeout", "0");

    /** The start of a script. The signal alone returns before the peer's threads have stopped. */
    private static final String PAUSE =
            "kill -STOP $PEER; while grep -qE '^State:.[RSD]' /proc/$PEER/task/*/status; do sleep 0.01; done; ";

    /** The pause leaves a probe unanswered. */
    @ParameterizedTest
    @ValueSource(strings = {"kill -KILL $PEER", "kill -STOP $PEER; sleep 4; kill -KILL $PEER"})
    void aKilledPeerFailsTheJobWithNoHelpFromTheLauncherOrTheTimeout(String script) {
        NetworkTest.assertFails(
                onTwoHosts("true", PATIENT, script, "idle"), "PE 1 on beta is out of reach of PE 0 through tcp");
    }

    /** A close that waited out its time would be cut short by the launcher, with the exception that is behind it. */
    @Test
    void theCloseOfAnExposedArenaNoticesThatThePeerIsGone() {
        NetworkTest.assertFails(
                onTwoHosts("true", PATIENT, PAUSE + "(sleep 1; kill -KILL $PEER) &", "closeArena"),
                "(its connection ended before it confirmed|a check for a sign of life).* PE 0 has closed the arena");
    }

    /** For long enough that the tests of the connection fill the window. */
    @Test
    void theCloseOfAnExposedArenaWaitsForAPausedPeer() {
        NetworkTest.assertPasses(onTwoHosts("true", OFI, PAUSE + "(sleep 5; kill -CONT $PEER) &", "closeArena"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "flood"})
    void aCutLinkFailsTheJob(String action) {
        Map<String, String> impatient = Map.of("btl", "ofi,self", "btl_ofi_timeout", "3");
        NetworkTest.assertFails(
                onTwoHosts("true", impatient, "sleep 0.3; ip link set eth0 down", action), "is out of reach of PE");
    }

    /** For longer than a broken connection is given. */
    @Test
    void aPausedPeerIsNotDead() {
        NetworkTest.assertPasses(onTwoHosts("true", OFI, "kill -STOP $PEER; (sleep 9; kill -CONT $PEER) &", "flood"));
    }

    @Test
    void aNetworkThatLeadsNowhereFailsTheTrial() {
        Map<String, String> brief = Map.of("btl", "ofi,self", "btl_ofi_trial_timeout", "1");
        Launch.Result result = onTwoHosts(NetworkTest.drop("meta l4proto tcp"), brief, "true", "exchange");
        assertNotEquals(0, result.status(), result.toString());
        String pattern = "ofi was asked for, but PE . on \\w+ cannot reach PE . on \\w+ through tcp\\S* on eth0: ";
        assertFinds(pattern, result);
    }

    @ParameterizedTest
    @CsvSource({
        "tcp, handlers",
        "shm, handlers",
        "tcp, packing",
        "tcp, loneMessage",
        "shm, loneMessage",
        "tcp, strangers"
    })
    void scenario(String provider, String name) {
        assertEquals(new Launch.Result(0, "", ""), onOneHost(provider, 2, OFI, name));
    }

    @Test
    void unaskedItIsNotLoadedAndSaysNothing() {
        assertEquals(new Launch.Result(0, "", ""), onOneHost("tcp", 2, Map.of("btl", "^vader"), "notLoaded"));
    }

    @Test
    void askedForAndUnusableItNamesTheProvidersThatItSaw() {
        Launch.Result result = onOneHost("tcp", 2, Map.of("btl", "ofi,self", "btl_ofi_provider", "efa"), "nothing");
        assertEquals(1, result.status(), result.toString());
        String pattern =
                "ofi was asked for, but libfabric \\S+ has no provider 'efa' .* With FI_PROVIDER='tcp' it offers tcp";
        assertFinds(pattern, result);
        assertEquals(1, onOneHost("absent", 2, OFI, "nothing").status());
    }

    @ParameterizedTest
    @CsvSource({"/dev/null, 'cannot be loaded, .*libfabric.so.1: file too short'", "LIBRARY, has no fi_getinfo"})
    void aBrokenLibraryIsNamedWithItsFault(String content, String fault, @TempDir Path directory) throws IOException {
        Files.write(
                directory.resolve("libfabric.so.1"),
                Files.readAllBytes(
                        Path.of(content.replace("LIBRARY", System.getProperty("java.home") + "/lib/libsyslookup.so"))));
        Launch.Result result = Launch.job(2, Scenario.class, "nothing")
                .option("--mca", "btl", "ofi,self")
                .environment("LD_LIBRARY_PATH", directory.toString())
                .run();
        assertEquals(1, result.status(), result.toString());
        assertFinds("ofi was asked for, but libfabric.so.1 " + fault, result);
    }

    @Test
    void hostsWithDifferentProvidersAreRefusedWithBoth() {
        try (Namespaces hosts = Hosts.create()) {
            Launcher launcher =
                    Hosts.withLibfabric(Hosts.hydra(hosts, "[ $PMI_RANK = 0 ] || FI_PROVIDER=shm; exec \"$@\""));
            assertFinds(
                    "through tcp\\S* on lo: that PE has the provider shm",
                    NetworkTest.run(launcher, OFI, "true", "exchange"));
        }
    }

    /** With libfabric 2.6 it would crash. */
    @Test
    void shmIsRefusedBetweenTheThreadsOfOneProcess() {
        assertFinds("through shm on shm: this provider can crash", onOneHost("shm", 1, Map.of(), "embedded"));
    }

    /** Release 0.1.0 ignored the name, and ran these. */
    @ParameterizedTest
    @CsvSource({"2, 'ofi,tcp,self'", "1, 'ofi,self'"})
    void aJobThatNeedsNoLibfabricGoesOnWithANote(int pes, String btl) {
        Launch.Result result = onOneHost("absent", pes, Map.of("btl", btl), "nothing");
        assertEquals(0, result.status(), result.toString());
        assertLinesMatch(
                List.of("JShmem: note: PE 0 on \\S+ does not use libfabric, since .* it offers no provider.*"),
                result.err().lines().toList());
    }

    private static void assertFinds(String pattern, Launch.Result result) {
        assertTrue(Pattern.compile(pattern).matcher(result.err()).find(), result.toString());
    }

    private static Launch.Result onTwoHosts(
            String setUp, Map<String, String> parameters, String script, String action) {
        try (Namespaces hosts = Hosts.create()) {
            hosts.shell(0, setUp);
            return NetworkTest.run(Hosts.withLibfabric(Hosts.hidingKills(hosts)), parameters, script, action);
        }
    }

    private static Launch.Result onOneHost(String provider, int pes, Map<String, String> parameters, String name) {
        Launcher launcher = Hosts.libfabric(provider);
        List<String> words = launcher.command(
                pes, parameters, List.of("-cp", System.getProperty("java.class.path"), Scenario.class.getName(), name));
        return Launch.command(Path.of(words.getFirst()), words.stream().skip(1).toArray(String[]::new))
                .run();
    }

    /** Argument: the name of a method. */
    static final class Scenario {
        private final Shmem shmem;
        private final List<Long> handlersBefore;

        private Scenario(Shmem shmem, List<Long> handlersBefore) {
            this.shmem = shmem;
            this.handlersBefore = handlersBefore;
        }

        public static void main(String[] args) {
            List<Long> before = signalHandlers();
            Shmem.run(shmem -> Api.call(new Scenario(shmem, before), args[0]));
            assertEquals(before, signalHandlers(), "the handlers after the finalize");
        }

        void nothing() {
            shmem.barrierAll();
        }

        void embedded() {
            Shmem.run(2, OFI, Shmem::barrierAll);
        }

        void notLoaded() throws IOException {
            shmem.barrierAll();
            assertTrue(shmem.counters().get("tcp.bytes.sent") > 0);
            assertFalse(Files.readString(Path.of("/proc/self/maps")).contains("libfabric.so"));
        }

        void handlers() throws IOException {
            String library = System.getenv().getOrDefault("LD_LIBRARY_PATH", "") + "/libfabric.so";
            assertTrue(Files.readString(Path.of("/proc/self/maps")).contains(library), library);
            assertEquals(handlersBefore, signalHandlers());
        }

        void packing() {
            int puts = 20_000;
            SymmetricLongs words = shmem.allocateLongs(puts);
            long before = shmem.counters().get("ofi.sends");
            for (int word = 0; word < puts && shmem.myPe() == 0; word++) {
                words.put(word, word + 1L, 1);
                if (word % 20 == 19) {
                    shmem.quiet(); // before a full window could make them wait, and pack them that way
                }
            }
            shmem.barrierAll();
            long sends = shmem.counters().get("ofi.sends") - before;
            assertTrue(sends < puts / 4, sends + " sends");
            assertEquals(puts, words.get(puts - 1, 1));
        }

        /** Neither PE calls the library while the put travels, and its progress thread has long been asleep. */
        void loneMessage() throws InterruptedException {
            SymmetricLongs word = shmem.allocateLongs(1);
            for (long round = 1; round <= 4; round++) {
                long value = round;
                Thread.sleep(20);
                if (round % 2 == shmem.myPe()) {
                    word.put(0, round, 1 - shmem.myPe());
                } else {
                    Eventually.holds("the put arrives", () -> word.segment().get(ValueLayout.JAVA_LONG, 0) == value);
                }
            }
        }

        /** Noise to the port on which this PE's provider listens. */
        void strangers() throws IOException {
            String own = "pid=" + ProcessHandle.current().pid() + ",";
            List<String> listening = Launch.command(Path.of("ss"), "-Hltnp")
                    .run()
                    .out()
                    .lines()
                    .filter(line -> line.contains(own))
                    .map(line -> line.split(" +", -1)[3])
                    .toList();
            assertEquals(1, listening.size(), listening::toString);
            assertTrue(listening.getFirst().startsWith("127.0.0.1:"), listening::toString);
            int port = Integer.parseInt(listening.getFirst().split(":", -1)[1]);
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream()
                        .write("GET / HTTP/1.1\r\n\r\n".repeat(8).getBytes(StandardCharsets.UTF_8));
                packing();
            }
        }

        /** Those of the signals that providers take: INT, ILL, ABRT, BUS, SEGV, USR2 and TERM. */
        private static List<Long> signalHandlers() {
            try (Arena arena = Arena.ofConfined()) {
                long action = arena.allocate(32, Long.BYTES).address();
                return LongStream.of(2, 4, 6, 7, 11, 12, 15)
                        .mapToObj(signal -> {
                            assertEquals(0, Syscall.RT_SIGACTION.call(signal, 0, action, Long.BYTES, 0, 0));
                            return Memory.getLong(action);
                        })
                        .toList();
            }
        }
    }
}
