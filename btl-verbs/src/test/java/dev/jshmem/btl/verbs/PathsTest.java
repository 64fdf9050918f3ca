package dev.jshmem.btl.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.btl.verbs.ModelPort.Gid;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Connections between ports that differ, and their cost to an adapter, on the model. */
@Timeout(180)
class PathsTest {
    private final Fabric fabric = new Fabric();
    private final ModelPort near = ModelPort.infiniband(fabric, "one");
    private final ModelPort far = ModelPort.infiniband(fabric, "one");

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true"})
    void aRoutingHeaderIsSentIfEitherPortRequiresIt(boolean here, boolean there) {
        near.grhRequired = here;
        far.grhRequired = there;
        exchangeFullPackets(near, far);
    }

    @Test
    void limitedMembersOfTheDefaultPartitionMeetInTheirOwn() {
        near.keys = List.of(0x7fff, 0x8012);
        far.keys = List.of(0x7fff, 0, 0x8012);
        exchangeFullPackets(near, far);
    }

    @Test
    void roceTakesTheSmallerMtuAndEachEndsOwnGidIndex() {
        ModelPort jumbo = ModelPort.roce(fabric, "one");
        ModelPort plain = ModelPort.roce(fabric, "one");
        plain.mtu = 3;
        plain.gids = plain.gids.reversed();
        exchangeFullPackets(jumbo, plain);
    }

    @Test
    void onlyPortsOfOneFabricReachEachOther() {
        far.gids = List.of(Gid.of("fe800000000000010000000000000002", false));
        ModelPort ipv6 = ModelPort.roce(fabric, "one");
        ipv6.gids = List.of(Gid.of("20010db8000000000000000000000001", true));
        try (VerbsEndpoint.Job job = job(near, far, ModelPort.roce(fabric, "one"), ipv6)) {
            for (VerbsEndpoint pe : job.pes()) {
                job.pes().forEach(peer -> assertFalse(pe.transport.reaches(peer.pe())));
            }
        }
    }

    @Test
    void anAdapterWithNoQueuePairLeftIsNamedAsTheCause() {
        try (VerbsEndpoint.Job job = VerbsEndpoint.Job.of(3, Map.of(), fabric)) {
            job.pe(0).roundTrip(1);
            job.pe(0).model().adapter.maxQueuePairs = 2;
            String message = failureOfAFirstContact(job);
            assertTrue(message.matches(".*model has no queue pair left .*fewer PEs on each host.*\\^verbs."), message);
            assertFalse(message.contains("ulimit"), message);
        }
    }

    @Test
    void aLackOfLockedMemoryIsNotBlamedOnQueuePairs() {
        try (VerbsEndpoint.Job job = VerbsEndpoint.Job.of(3, Map.of(), fabric)) {
            job.pe(0).model().lockLimitBytes = 0;
            String message = failureOfAFirstContact(job);
            assertTrue(message.contains("ulimit -l") && !message.contains("no queue pair left"), message);
        }
    }

    @Test
    void aDeadPeerIsFoundAmongMoreThanAreProbedAtOnce() {
        fabric.faults = 0;
        int size = 19;
        try (VerbsEndpoint.Job job = VerbsEndpoint.Job.of(size, Map.of(), fabric)) {
            VerbsEndpoint hub = job.pe(0);
            for (int pe = 1; pe < size; pe++) {
                hub.roundTrip(pe);
            }
            job.pe(size - 1).stop();
            assertEquals(
                    size - 1,
                    assertThrows(PeFailedException.class, () -> hub.await(() -> false))
                            .pe());
        }
    }

    private static String failureOfAFirstContact(VerbsEndpoint.Job job) {
        return assertThrows(PeFailedException.class, () -> job.pe(0).roundTrip(2))
                .getMessage();
    }

    private void exchangeFullPackets(ModelPort one, ModelPort other) {
        try (VerbsEndpoint.Job job = job(one, other)) {
            job.pe(0).send(1, VerbsPackets.FORMAT.maxPayloadBytes(), VerbsPackets.FORMAT.maxPayloadBytes());
            job.pe(0).roundTrip(1);
            assertEquals(2, job.pe(0).replies.get());
        }
    }

    private VerbsEndpoint.Job job(ModelPort... ports) {
        List<ModelLibrary> libraries = Arrays.stream(ports)
                .map(port -> new ModelLibrary(fabric, List.of(new ModelAdapter("model", port))))
                .toList();
        return VerbsEndpoint.Job.of(ports.length, Map.of("btl_verbs_connect_timeout", "30"), libraries::get);
    }
}
