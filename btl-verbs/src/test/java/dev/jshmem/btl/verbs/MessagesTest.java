package dev.jshmem.btl.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.packet.ReplyOverflow;
import dev.jshmem.btl.verbs.device.Device;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Connections and messages, on the model. */
@Timeout(180)
class MessagesTest {
    private final Fabric fabric = new Fabric();

    @Test
    void connectsOnFirstUseAndToNobodyElse() {
        try (VerbsEndpoint.Job job = job(3, Map.of())) {
            assertEquals(Map.of(), fabric.reliable);
            job.pe(0).roundTrip(2);
            assertEquals(
                    List.of(1L, 0L, 1L),
                    job.pes().stream().map(pe -> pe.counter("connections")).toList());
        }
    }

    @Test
    void bothEndsMayStartAtOnceOnALossyFabric() {
        fabric.faults = 0.4;
        int size = 8;
        try (VerbsEndpoint.Job job = job(size, Map.of())) {
            for (VerbsEndpoint pe : job.pes()) {
                for (int step = 1; step < size; step++) {
                    pe.send((pe.pe() + step) % size, 0, 0);
                }
            }
            job.pes().forEach(pe -> pe.await(() -> pe.replies.get() == size - 1));
            assertEquals(size * (size - 1), fabric.reliable.size());
        }
    }

    @Test
    void aGreetingWithoutTheSecretIsIgnored() {
        try (VerbsEndpoint.Job job = job(2, Map.of())) {
            byte[] forged = ByteBuffer.allocate(48)
                    .putInt(0)
                    .putInt(1)
                    .putInt(99)
                    .putInt(0) // the first stage
                    .array();
            synchronized (fabric) {
                fabric.datagrams.values().forEach(datagrams -> datagrams.receive(forged));
            }
            job.pes().forEach(pe -> pe.await(() -> pe.counter("datagrams.rejected") == 1));
            assertEquals(Map.of(), fabric.reliable);
            job.pe(0).roundTrip(1);
        }
    }

    @Test
    void aPeerThatNeverAnswersFailsWithTheWayOut() {
        fabric.faults = 1;
        try (VerbsEndpoint.Job job = job(2, Map.of("btl_verbs_connect_timeout", "1"))) {
            PeFailedException failure =
                    assertThrows(PeFailedException.class, () -> job.pe(0).roundTrip(1));
            assertTrue(
                    failure.getMessage().matches("PE 1 .*btl_verbs_connect_timeout, 1 s.*\\^verbs."),
                    failure.getMessage());
        }
    }

    @Test
    void aPeerThatDiesIsNoticedWithNothingInFlightAndWhatIsSentToItIsDiscarded() {
        try (VerbsEndpoint.Job job = job(2, Map.of())) {
            VerbsEndpoint survivor = job.pe(0);
            survivor.roundTrip(1);
            job.pe(1).stop();
            PeFailedException failure = assertThrows(PeFailedException.class, () -> survivor.await(() -> false));
            assertEquals(1, failure.pe());
            assertTrue(
                    failure.getMessage().contains("sign of life ended with IBV_WC_RETRY_EXC_ERR"),
                    failure.getMessage());
            for (int i = 0; i < 1000; i++) {
                assertTrue(survivor.trySend(1, VerbsPackets.FORMAT.maxPayloadBytes(), 0));
            }
        }
    }

    @Test
    void aPeerThatLeavesAfterTheFinalizeHasNotFailed() {
        try (VerbsEndpoint.Job job = job(2, Map.of())) {
            job.pe(0).roundTrip(1);
            job.pe(0).transport.expectDepartures();
            job.pe(1).stop();
            job.pe(0).send(1, 0, 0);
            job.pe(0).await(() -> {
                job.pe(0).trySend(1, 0, 0); // one of them is signalled
                synchronized (fabric) {
                    return fabric.reliable.isEmpty();
                }
            });
            assertNull(job.pe(0).failure.get());
        }
    }

    @Test
    void smallMessagesGoInlineAndFewAreSignalled() {
        try (VerbsEndpoint.Job job = job(2, Map.of())) {
            int rounds = 5 * Device.QUEUE_DEPTH;
            for (int i = 0; i < rounds; i++) {
                job.pe(0).roundTrip(1);
            }
            assertEquals(rounds, job.pe(0).counter("inline"));
            assertTrue(job.pe(0).counter("signalled") < rounds / 4);
        }
    }

    @Test
    void aStreamIsPackedAndItsTailLeavesWithNoPush() {
        try (VerbsEndpoint.Job job = job(2, Map.of())) {
            job.pe(0).roundTrip(1);
            fabric.pause(true);
            for (int i = 0; i < 1000; i++) {
                job.pe(0).send(1, 0, 0);
            }
            fabric.pause(false);
            job.pe(0).await(() -> job.pe(0).replies.get() == 1001);
            assertTrue(job.pe(0).counter("sends") < 100);
        }
    }

    @Test
    void pesThatAreAllFullStillAnswerTheirWholeWindows() {
        int size = 6;
        int requests = ReplyOverflow.WINDOW_BYTES / Transport.replyCost(VerbsPackets.FORMAT.maxPayloadBytes());
        try (VerbsEndpoint.Job job = job(size, Map.of())) {
            VerbsEndpoint hub = job.pe(0);
            List<VerbsEndpoint> others = job.pes().subList(1, size);
            others.forEach(pe -> pe.roundTrip(0));
            fabric.pause(true);
            long flood = 0;
            for (VerbsEndpoint pe : others) {
                for (int i = 0; i < requests; i++) {
                    pe.send(0, 0, VerbsPackets.FORMAT.maxPayloadBytes());
                }
                while (hub.trySend(pe.pe(), VerbsPackets.FORMAT.maxPayloadBytes(), 0)) {
                    flood++;
                }
            }
            assertFalse(hub.trySend(size - 1, VerbsPackets.FORMAT.maxPayloadBytes(), 0));
            fabric.pause(false);
            long expected = flood;
            hub.await(() -> hub.replies.get() == expected);
            others.forEach(pe -> pe.await(() -> pe.replies.get() == 1 + requests));
            assertTrue(hub.counter("overflows") > 0);
        }
    }

    @Test
    void peersThatDoNotAnswerLeavePacketsForTheOthers() {
        try (VerbsEndpoint.Job job = job(5, Map.of())) {
            VerbsEndpoint origin = job.pe(0);
            for (int pe = 1; pe <= 3; pe++) {
                origin.roundTrip(pe);
                job.pe(pe).model().stall(true);
                while (origin.trySend(pe, VerbsPackets.FORMAT.maxPayloadBytes(), 0)) {
                    origin.transport.push();
                }
            }
            for (int i = 0; i < VerbsPackets.SEND_BUFFERS; i++) {
                origin.send(4, VerbsPackets.FORMAT.maxPayloadBytes(), 0);
            }
            origin.roundTrip(4);
            assertEquals(VerbsPackets.SEND_BUFFERS + 1, job.pe(4).requests.get());
        }
    }

    private VerbsEndpoint.Job job(int size, Map<String, String> parameters) {
        return VerbsEndpoint.Job.of(size, parameters, fabric);
    }
}
