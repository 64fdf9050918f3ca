package dev.jshmem.runtime.job;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.mca.Parameters;
import dev.jshmem.runtime.job.CountingLauncher.Protocol;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.peers.PeDescription;
import dev.jshmem.spml.peers.TransportChoice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Counts what a whole init and finalize ask of the launcher. The PEs are threads that claim to be on several hosts, and
 * really connect: by shared memory within a host, and by TCP on loopback between hosts.
 */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StartupRequestsTest {
    private static final long SPAN_BYTES = 1L << 30;

    /** A card and the status of shared memory, then a barrier in finalize. */
    @ParameterizedTest
    @CsvSource({"8, 4", "64, 8", "512, 64"})
    void underPmi1APeGetsOneValueForEachPeer(int size, int perHost) throws InterruptedException {
        CountingLauncher launcher = run(Protocol.PMI_1, size, perHost, false, "");
        assertEquals(List.of(1), distinct(launcher, pe -> pe.puts));
        assertEquals(List.of(3), distinct(launcher, pe -> pe.barriers));
        assertEquals(List.of(size - 1 + 1), distinct(launcher, pe -> pe.gets));
    }

    /** The first PE reads all cards, and the last one all status words. Each fetches the other's table. */
    @ParameterizedTest
    @ValueSource(ints = {64, 512})
    void underPmixAllButTwoPesFetchInBulk(int size) throws InterruptedException {
        CountingLauncher launcher = run(Protocol.PMIX, size, size / 8, false, "");
        assertEquals(List.of(2, 3), distinct(launcher, pe -> pe.puts));
        assertEquals(List.of(5), distinct(launcher, pe -> pe.barriers));
        assertEquals(List.of(2, size), distinct(launcher, pe -> pe.gets));
        assertEquals(
                4 * size - 4,
                Arrays.stream(launcher.requests).mapToInt(pe -> pe.gets).sum());
    }

    @Test
    void underPmixASmallJobSavesTheSecondFences() throws InterruptedException {
        CountingLauncher launcher = run(Protocol.PMIX, 8, 4, false, "");
        assertEquals(List.of(2), distinct(launcher, pe -> pe.puts));
        assertEquals(List.of(3), distinct(launcher, pe -> pe.barriers));
        assertEquals(List.of(2 * 7), distinct(launcher, pe -> pe.gets));
    }

    /** A PE puts one card for each exchange. Only a launcher that wrongly promises one host costs a second. */
    @ParameterizedTest
    @CsvSource({"4, true, '', 1", "4, false, '', 1", "4, true, tcp, 1", "2, true, '', 2", "2, true, tcp, 2"})
    void theExchangesOfFourPes(int perHost, boolean saysOneHost, String btl, int cards) throws InterruptedException {
        assertEquals(List.of(cards), distinct(run(Protocol.PMI_1, 4, perHost, saysOneHost, btl), pe -> pe.puts));
    }

    private static List<Integer> distinct(CountingLauncher launcher, ToIntFunction<CountingLauncher.Requests> count) {
        return Arrays.stream(launcher.requests)
                .mapToInt(count)
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }

    private static CountingLauncher run(Protocol protocol, int size, int perHost, boolean saysOneHost, String btl)
            throws InterruptedException {
        CountingLauncher launcher = new CountingLauncher(protocol, size);
        Map<String, String> settings = Map.of(
                "btl", btl.isEmpty() ? "^verbs" : btl,
                "btl_tcp_if_include", "lo",
                "btl_vader_single_copy_mechanism", "none");
        Parameters parameters = Parameters.resolve(settings, new Properties(), Map.of());
        Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
        List<Thread> threads = new ArrayList<>();
        for (int number = 0; number < size; number++) {
            int pe = number;
            threads.add(Thread.ofPlatform().daemon().start(() -> {
                try {
                    initAndFinalize(launcher.connect(pe, saysOneHost), parameters, perHost);
                } catch (IOException | RuntimeException | Error e) {
                    failures.add(e);
                    launcher.kill();
                }
            }));
        }
        for (Thread thread : threads) {
            while (failures.isEmpty() && thread.isAlive()) {
                thread.join(100);
            }
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(failures.peek());
        }
        return launcher;
    }

    private static void initAndFinalize(Bootstrap bootstrap, Parameters parameters, int perHost) {
        int me = bootstrap.pe();
        PeDescription real = PeDescription.ofThisPe(parameters);
        PeDescription own = new PeDescription(
                real.settings(),
                real.bootId(),
                "node" + me / perHost,
                real.processId(),
                real.processToken(),
                real.cpus(),
                real.cgroups(),
                SPAN_BYTES,
                real.addressBudgetBytes());
        List<TransportChoice> transports = TransportChoice.parse(me, parameters);
        Spml spml = Spml.open(bootstrap, parameters, transports, own);
        Pe pe = Pe.init(new Lifecycle(bootstrap, Map.of()), bootstrap, spml, parameters, true);
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            boolean shares = peer / perHost == me / perHost && transports.size() > 1;
            if (peer != me) {
                assertEquals(shares ? "vader" : "tcp", spml.routes().transport(peer));
            }
        }
        assertEquals(null, pe.finish());
    }
}
