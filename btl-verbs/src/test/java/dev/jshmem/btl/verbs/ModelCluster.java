package dev.jshmem.btl.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportOffer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;

/** Hosts with model adapters, whose PEs start as in a job: they offer ports, exchange addresses and hold the trial. */
final class ModelCluster implements AutoCloseable {
    /** The messages of the PEs whose init has failed. */
    final List<String> refusals = new CopyOnWriteArrayList<>();

    /** Runs on a PE's thread, with the number of collectives behind it: before it opens, and after each of them. */
    BiConsumer<VerbsEndpoint, Integer> atEachStep = (_, _) -> {};

    private final Fabric fabric;
    private final List<List<ModelAdapter>> hosts = new ArrayList<>();
    private final List<Integer> hostOfPe = new ArrayList<>();
    private final List<Pe> pes = new ArrayList<>();
    private final Phaser barrier = new Phaser();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private String[] problems;

    ModelCluster(Fabric fabric) {
        this.fabric = fabric;
    }

    /** Each port gets an adapter of its own, named mlx5_0 and so on. */
    List<ModelAdapter> addHost(int peCount, ModelPort... ports) {
        List<ModelAdapter> adapters = new ArrayList<>();
        Arrays.stream(ports).forEach(port -> adapters.add(new ModelAdapter("mlx5_" + adapters.size(), port)));
        for (int i = 0; i < peCount; i++) {
            hostOfPe.add(hosts.size());
        }
        hosts.add(adapters);
        return adapters;
    }

    void start(Map<String, String> parameters, boolean demanded) {
        int size = hostOfPe.size();
        problems = new String[size];
        barrier.bulkRegister(size);
        for (int pe = 0; pe < size; pe++) {
            pes.add(new Pe(pe, parameters));
        }
        List<TransportOffer> offers =
                pes.stream().map(pe -> VerbsPorts.offer(pe.opener, demanded)).toList();
        List<byte[]> addresses = offers.stream().map(TransportOffer::address).toList();
        PrintStream real = System.err;
        System.setErr(new PrintStream(printed, true, UTF_8));
        try {
            pes.stream()
                    .map(pe -> CompletableFuture.runAsync(
                            () -> pe.open(offers.get(pe.pe()), addresses),
                            Thread.ofPlatform().daemon()::start))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            System.setErr(real);
        }
    }

    VerbsEndpoint pe(int number) {
        return pes.get(number);
    }

    List<String> notes() {
        return printed.toString(UTF_8).lines().toList();
    }

    /** For each PE, the adapter that it uses, or "-". */
    String adapters() {
        return String.join(
                " ",
                pes.stream()
                        .map(pe -> pe.transport == null ? "-" : pe.model().adapter.name)
                        .toList());
    }

    int collectives() {
        return pes.getFirst().collectives;
    }

    /** Every PE that has the transport makes a round trip to each such PE of another host. */
    void talkAllToAll() {
        for (Pe pe : running()) {
            running().stream().filter(peer -> pe.isRemote(peer.pe())).forEach(peer -> pe.roundTrip(peer.pe()));
        }
    }

    @Override
    public void close() {
        running().forEach(pe -> pe.transport.expectDepartures());
        running().forEach(VerbsEndpoint::stop);
        for (Pe pe : pes) {
            if (((ModelLibrary) pe.library).openDevices() != 0) {
                throw new AssertionError("PE " + pe.pe() + " has left a device open");
            }
        }
    }

    private List<Pe> running() {
        return pes.stream().filter(pe -> pe.transport != null).toList();
    }

    private final class Pe extends VerbsEndpoint {
        private int collectives;

        Pe(int number, Map<String, String> parameters) {
            super(number, hostOfPe.size(), parameters, new ModelLibrary(fabric, hosts.get(hostOfPe.get(number))));
        }

        @Override
        public int host(int pe) {
            return hostOfPe.indexOf(hostOfPe.get(pe));
        }

        @Override
        public String hostName(int pe) {
            return Character.toString('a' + hostOfPe.get(pe));
        }

        @Override
        public List<String> shareProblem(String problem) {
            problems[pe()] = problem;
            barrier.arriveAndAwaitAdvance();
            List<String> all = List.of(problems);
            barrier.arriveAndAwaitAdvance();
            atEachStep.accept(this, ++collectives);
            return all.stream().allMatch(String::isEmpty) ? List.of() : all;
        }

        boolean isRemote(int pe) {
            return host(pe) != host(pe());
        }

        void open(TransportOffer offer, List<byte[]> addresses) {
            BitSet unreached = new BitSet();
            for (int pe = 0; pe < size(); pe++) {
                unreached.set(pe, isRemote(pe));
            }
            try {
                atEachStep.accept(this, 0);
                Optional<Transport> opened = offer.open(this, addresses, unreached);
                opened.ifPresent(made -> start((VerbsTransport) made));
            } catch (ShmemException e) {
                refusals.add(e.getMessage());
            }
        }
    }
}
