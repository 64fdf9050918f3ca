package dev.jshmem.btl.tcp;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.tcp.connect.Unproven;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two real transports on loopback, stepped by one thread, so that the test chooses the order of events. */
class TcpTransportTest {
    private final TcpNode zero = new TcpNode(0, Map.of());
    private final TcpNode one = new TcpNode(1, Map.of("btl_tcp_connect_timeout", "2"));
    private final TcpNode impostor = new TcpNode(1, Map.of());
    private final List<AutoCloseable> opened = new ArrayList<>(List.of(zero, one, impostor));

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void dialsThatCrossEndInOneSocketAndKeepTheOrder() {
        List<Long> words = LongStream.range(0, 30).boxed().toList();
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            try (TcpNode low = new TcpNode(0, Map.of());
                    TcpNode high = new TcpNode(1, Map.of())) {
                low.open(high);
                high.open(low);
                for (long word : words) {
                    low.send(word);
                    high.send(word);
                    (random.nextBoolean() ? low : high).step();
                }
                TcpNode.runUntil(() -> low.received.size() + high.received.size() == 2 * words.size(), low, high);
                for (TcpNode node : List.of(low, high)) {
                    assertEquals(words, node.received, "seed " + seed);
                    TcpNode.runUntil(() -> node.counter("tcp.handshakes.open") == 0, low, high);
                    assertEquals(1, node.counter("tcp.connections"), "seed " + seed);
                }
            }
        }
    }

    @Test
    void pairsShareAMessageUntilSomethingComesBetween() {
        zero.open(one);
        one.open(zero);
        zero.transport.tryAppend(1, 7, 1, 2);
        zero.transport.tryAppend(1, 7, 3, 4);
        zero.transport.tryAppend(1, 8, 5, 6);
        zero.send(9);
        zero.transport.tryAppend(1, 8, 7, 8);
        zero.transport.push();
        zero.transport.tryAppend(1, 8, 9, 10);
        TcpNode.runUntil(() -> one.messages.size() == 5, zero, one);
        assertEquals(
                "[[7, 0, 1, 2, 3, 4], [8, 0, 5, 6], [9], [8, 0, 7, 8], [8, 0, 9, 10]]",
                Arrays.deepToString(one.messages.toArray()));
    }

    /** The receiver reads only when the sender has no room, so runs meet a full socket and partial writes. */
    @Test
    void aFloodOfPairsArrivesWholeAndInOrder() {
        zero.open(one);
        one.open(zero);
        long pairs = 2_000_000;
        int refusals = 0;
        for (long pair = 0; pair < pairs; pair++) {
            for (; !zero.transport.tryAppend(1, 1 + pair / 5_000 % 2, pair, ~pair); refusals++) {
                zero.step();
                one.step();
            }
        }
        zero.send(0);
        TcpNode.runUntil(() -> !one.received.isEmpty() && one.received.getLast() == 0, zero, one);
        long next = 0;
        for (long[] message : one.messages) {
            for (int word = 2; word < message.length; word += 2, next++) {
                assertArrayEquals(
                        new long[] {1 + next / 5_000 % 2, next, ~next},
                        new long[] {message[0], message[word], message[word + 1]});
            }
        }
        assertEquals(pairs, next);
        assertTrue(refusals > 0 && one.messages.size() < pairs / 100, refusals + " " + one.messages.size());
    }

    /** The impostor knows another secret, or says nothing, or is gone. */
    @ParameterizedTest
    @ValueSource(strings = {"wrong", "silent", "gone"})
    void anAddressThatLeadsElsewhereIsPassedOver(String kind) {
        impostor.secret = 2;
        zero.open(impostor, one);
        one.open(zero);
        impostor.open(zero);
        if (kind.equals("gone")) {
            impostor.close();
        }
        zero.send(7);
        TcpNode.runUntil(() -> !one.received.isEmpty(), zero, one, kind.equals("wrong") ? impostor : one);
        assertEquals(List.of(7L), one.received);
        assertEquals(List.of(), impostor.received);
        assertEquals(1, zero.counter("tcp.fallbacks"));
    }

    @Test
    void anotherReleaseIsRefusedByName() {
        one.release = "0.9";
        connect();
        zero.send(7);
        TcpNode.runUntil(() -> !zero.failures.isEmpty(), zero, one);
        String expected = one.endpoint() + ": the listener runs JShmem 0.9 and this PE runs 1.0";
        assertTrue(zero.failures.getFirst().contains(expected), zero.failures.toString());
        assertEquals(List.of(), one.received);
    }

    @Test
    void strangersAreDroppedAndDisturbNothing() throws IOException {
        connect();
        byte[] hugeLength = new byte[200];
        Arrays.fill(hugeLength, (byte) 0x7f);
        byte[] garbage = new byte[1000];
        new Random(1).nextBytes(garbage);
        byte[] falseProof = Unproven.headerWithFalseProof("1.0", 0, 1);
        List<byte[]> speeches = List.of(hugeLength, garbage, falseProof, new byte[3], new byte[0], new byte[0]);
        int strangers = 4 * Unproven.LIMIT;
        for (int stranger = 0; stranger < strangers; stranger++) {
            var socket = new java.net.Socket(
                    InetAddress.ofLiteral("127.0.0.1"), one.endpoint().port());
            opened.add(socket);
            socket.getOutputStream().write(speeches.get(stranger % speeches.size()));
            one.step();
            assertTrue(one.counter("tcp.handshakes.open") <= Unproven.LIMIT + one.size());
        }
        assertEquals(0, one.counter("tcp.connections"));
        zero.send(7);
        TcpNode.runUntil(
                () -> !one.received.isEmpty() && one.counter("tcp.handshakes.dropped") >= strangers, zero, one);
        assertEquals(List.of(7L), one.received);
        assertEquals(List.of(), one.failures);
        assertEquals(0, one.counter("tcp.handshakes.open"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHandshakeThatRunsOutOfHeapIsTriedAgain(boolean atTheDialer) {
        TcpNode listener = new TcpNode(1, Map.of("btl_tcp_connect_timeout", "900")); // or that would end the handshake
        opened.add(listener);
        zero.open(listener);
        listener.open(zero);
        TcpNode full = atTheDialer ? zero : listener;
        full.inHandshake = () -> {
            full.inHandshake = () -> {};
            throw new OutOfMemoryError("planted");
        };
        zero.send(7);
        assertThrows(OutOfMemoryError.class, () -> TcpNode.runUntil(() -> false, zero, listener));
        TcpNode.runUntil(() -> !listener.received.isEmpty() || !zero.failures.isEmpty(), zero, listener);
        assertEquals(List.of(7L), listener.received);
        assertEquals(0, zero.counter("tcp.handshakes.open") + listener.counter("tcp.handshakes.open"));
    }

    /** PE 0 neither pushes nor sleeps, like a progress thread that always finds something to read. */
    @Test
    void aPackedMessageLeavesWhileTheProgressThreadIsBusy() {
        connect();
        zero.send(1);
        TcpNode.runUntil(() -> one.received.size() == 1, zero, one);
        zero.send(2);
        TcpNode.runUntil(
                () -> {
                    zero.received.clear();
                    one.send(0);
                    one.transport.push();
                    zero.transport.progress();
                    return one.received.size() == 2;
                },
                one);
        assertEquals(List.of(1L, 2L), one.received);
    }

    @Test
    void aPortRangeIsKeptTo() {
        int taken = zero.endpoint().port();
        Map<String, String> parameters = Map.of("btl_tcp_port_range", Integer.toString(taken));
        String message = assertThrows(IllegalArgumentException.class, () -> new TcpNode(1, parameters))
                .getMessage();
        assertTrue(message.contains("EADDRINUSE") && message.contains("btl_tcp_port_range"), message);
        zero.close();
        try (TcpNode next = new TcpNode(1, parameters)) {
            assertEquals(taken, next.endpoint().port());
        }
    }

    private void connect() {
        zero.open(one);
        one.open(zero);
    }
}
