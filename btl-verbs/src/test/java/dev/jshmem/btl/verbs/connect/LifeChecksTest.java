package dev.jshmem.btl.verbs.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifeChecksTest {
    private final List<VerbsConnection> connections = new ArrayList<>();
    private final List<Integer> probed = new ArrayList<>();
    private final LifeChecks checks = new LifeChecks(connections);
    private long nowNanos = System.nanoTime();

    @Test
    void sixteenConnectionsHaveTheirTurnInEachPeriod() {
        connect(40);
        assertEquals(IntStream.range(0, 16).boxed().toList(), after(LifeChecks.PERIOD_NANOS));
        assertEquals(List.of(), after(LifeChecks.PERIOD_NANOS - 1));
        assertEquals(IntStream.range(16, 32).boxed().toList(), after(1));
    }

    @Test
    void aPeerThatWasHeardFromIsLeftAloneOnce() {
        connect(3);
        connections.get(1).heardFrom = true;
        assertEquals(List.of(0, 2), after(LifeChecks.PERIOD_NANOS));
        assertEquals(List.of(1), after(LifeChecks.PERIOD_NANOS), "the others' probes are still on their way");
    }

    private List<Integer> after(long nanos) {
        probed.clear();
        nowNanos += nanos;
        checks.run(nowNanos);
        return probed;
    }

    private void connect(int peers) {
        for (int pe = 0; pe < peers; pe++) {
            VerbsConnection connection = new VerbsConnection(pe);
            connection.queue = new SendQueue(pe, new Recorder(pe, probed), new SendQueue.Totals());
            connection.stage = VerbsConnection.Stage.ESTABLISHED;
            connections.add(connection);
        }
    }

    private record Recorder(int number, List<Integer> posts) implements Device.Reliable {
        @Override
        public int maxInlineBytes() {
            return 0;
        }

        @Override
        public void connect(PortAddress peer, int peerNumber, int firstPacket) {}

        @Override
        public void post(
                long id, int opcode, int flags, long address, int bytes, int localKey, long remote, int remoteKey) {
            posts.add(number);
        }

        @Override
        public void destroy() {}
    }
}
