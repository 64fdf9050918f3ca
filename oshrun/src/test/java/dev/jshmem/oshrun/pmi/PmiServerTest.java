package dev.jshmem.oshrun.pmi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiMessage;
import dev.jshmem.bootstrap.pmi.SocketLineChannel;
import dev.jshmem.oshrun.verdict.Referee;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PmiServerTest {
    private final Referee referee = new Referee(2, "here", 0);
    private final List<Socket> sockets = new ArrayList<>();
    private PmiServer server;

    @BeforeEach
    void start() throws IOException {
        server = new PmiServer(2, referee, null);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void speaksPlainPmi() throws IOException {
        LineChannel zero = pe(0);
        LineChannel one = pe(1);
        assertEquals(1, ask(zero, "cmd=init pmi_version=1 pmi_subversion=1").number("pmi_version"));
        assertEquals(1024, ask(zero, "cmd=get_maxes").number("vallen_max"));
        assertEquals(2, ask(zero, "cmd=get_universe_size").number("size"));
        assertTrue(ask(zero, "value=a=b key=k cmd=put kvsname=jshmem").succeeded());
        assertFalse(ask(zero, "cmd=put key=long value=" + "v".repeat(1025)).succeeded());
        zero.writeLine("cmd=barrier_in");
        assertEquals("barrier_out", ask(one, "cmd=barrier_in").command());
        assertEquals("cmd=barrier_out", zero.readLine());
        assertEquals("a=b", ask(one, "cmd=get kvsname=jshmem key=k").text("value"));
        assertFalse(ask(one, "cmd=get kvsname=jshmem key=long").succeeded());
        assertEquals("finalize_ack", ask(one, "cmd=finalize").command());
    }

    @Test
    void keepsABoundedNumberOfKeys() throws IOException {
        LineChannel zero = pe(0);
        for (int i = 0; i <= KeyValueSpace.KEYS_PER_PE; i++) {
            ask(zero, "cmd=put value=v key=k" + i);
        }
        assertFalse(ask(zero, "cmd=get key=k0").succeeded());
        assertTrue(ask(zero, "cmd=get key=k1").succeeded());
    }

    @Test
    void refusesWhoeverIsNotAFreePeOfThisJob() throws IOException {
        pe(0);
        for (String first : List.of(
                "cmd=abort exitcode=9", "cmd=jshmem_hello secret=wrong rank=1", hello(2), hello(-1), hello(0))) {
            LineChannel stranger = connect();
            assertFalse(ask(stranger, first).succeeded(), first);
            assertThrows(IOException.class, stranger::readLine);
        }
        LineChannel endless = connect();
        assertThrows(IOException.class, () -> ask(endless, "x".repeat(PmiMessage.MAX_LINE_BYTES)));
        pe(1);
        assertFalse(referee.hasDecided());
    }

    @Test
    void silentConnectionsMakeWayForPes() throws IOException {
        LineChannel member = pe(0);
        LineChannel oldest = connect();
        for (int i = 0; i < PmiServer.SPARE_CONNECTIONS + 2; i++) {
            connect();
        }
        assertThrows(IOException.class, oldest::readLine);
        pe(1);
        assertTrue(ask(member, "cmd=get_maxes").succeeded());
    }

    @Test
    void aPeThatBreaksTheProtocolEndsTheJob() throws Exception {
        pe(1).writeLine("cmd=dance");
        assertTrue(referee.await().message().startsWith("PE 1 broke the PMI-1 protocol"));
    }

    private LineChannel pe(int rank) throws IOException {
        LineChannel channel = connect();
        assertEquals(2, ask(channel, hello(rank)).number("size"));
        return channel;
    }

    private String hello(int rank) {
        return "cmd=jshmem_hello secret=" + server.secret() + " rank=" + rank;
    }

    private LineChannel connect() throws IOException {
        sockets.add(new Socket(OshrunProtocol.ADDRESS, server.port()));
        return new SocketLineChannel(sockets.getLast());
    }

    private static PmiMessage ask(LineChannel channel, String line) throws IOException {
        channel.writeLine(line);
        return new PmiMessage(channel.readLine());
    }
}
