package dev.jshmem.spml.peers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.EmbeddedGroup;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.linux.Cgroups;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork;
import dev.jshmem.spml.Spml;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CardExchangeTest {
    private static final Parameters DEFAULTS = Parameters.resolve(Map.of(), new Properties(), Map.of());

    private final EmbeddedGroup group = new EmbeddedGroup(2);
    private final Useless useless = new Useless();

    @ParameterizedTest
    @EnumSource
    void aHostThatItsBestTransportConnectsOffersNoOther(SimulatedNetwork.Kind kind) {
        assertEquals("simulated", connect(new SimulatedNetwork(kind, 2, 0), useless));
        assertEquals(0, useless.offers.get());
    }

    @Test
    void aSecondExchangeOffersTheRestIfTheBestFails() {
        assertEquals("simulated", connect(useless, new SimulatedNetwork(SimulatedNetwork.Kind.STREAM, 2, 0)));
        assertEquals(2, useless.offers.get());
        assertEquals(2, useless.ended.get());
    }

    /** The first release's card starts with its version alone, and has another layout after it. */
    @Test
    void anotherReleaseIsRefusedByName() throws IOException {
        ByteArrayOutputStream card = new ByteArrayOutputStream();
        new DataOutputStream(card).writeUTF(Version.current());
        Thread.ofPlatform().daemon().start(() -> group.member(1).allGather(card.toByteArray()));
        ShmemException refusal = assertThrows(ShmemException.class, () -> open(group.member(0), useless));
        assertEquals(
                "PE 0: init: PE 1 runs JShmem " + Version.current() + " and this PE runs " + Version.current()
                        + " (card 2). Use one release on every host.",
                refusal.getMessage());
        assertEquals(1, useless.ended.get());
    }

    /** PE 0 with a long name, 512 CPUs, three limits, RDMA, and as many TCP addresses as it may list. */
    @Test
    void aLargeHostsCardFitsOneValueOfPmi1() {
        BitSet cpus = new BitSet();
        cpus.set(0, 512);
        PeDescription description = new PeDescription(
                "", "b".repeat(12), "h".repeat(64), 1, 2, cpus, Collections.nCopies(3, new Cgroups.Group(3, 4)), 5, 6);
        List<byte[]> addresses = List.of(new byte[41], new byte[31], new byte[150]);
        byte[] encoded = new Card(description, new byte[Roster.RANDOM_BYTES], false, false, addresses).encode();
        assertTrue(encoded.length <= 600, encoded.length + " bytes");
        assertEquals(description, Card.decode(encoded).description());
    }

    /** Returns the transport between two PEs. */
    private String connect(TransportProvider... providers) {
        List<CompletableFuture<Spml>> started = IntStream.range(0, 2)
                .mapToObj(pe -> CompletableFuture.supplyAsync(
                        () -> open(group.member(pe), providers),
                        Thread.ofPlatform().daemon()::start))
                .toList();
        List<Spml> pes = started.stream().map(SimulatedJob::join).toList();
        String transport = pes.get(0).routes().transport(1);
        pes.forEach(Spml::close);
        return transport;
    }

    private static Spml open(Bootstrap bootstrap, TransportProvider... providers) {
        List<TransportChoice> choices = List.of(providers).stream()
                .map(provider -> new TransportChoice(provider, false))
                .toList();
        return Spml.open(bootstrap, DEFAULTS, choices, PeDescription.ofThisPe(DEFAULTS));
    }

    /** A transport that reaches nobody. */
    private static final class Useless implements TransportProvider, TransportOffer {
        final AtomicInteger offers = new AtomicInteger();
        final AtomicInteger ended = new AtomicInteger();

        @Override
        public List<String> names() {
            return List.of("useless");
        }

        @Override
        public int priority() {
            return 0;
        }

        @Override
        public TransportOffer offer(OfferContext context, boolean requested) {
            offers.incrementAndGet();
            return this;
        }

        @Override
        public byte[] address() {
            return new byte[0];
        }

        @Override
        public Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached) {
            withdraw();
            return Optional.empty();
        }

        @Override
        public void withdraw() {
            ended.incrementAndGet();
        }
    }
}
