package dev.jshmem.spml;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Channels;
import dev.jshmem.spml.lazy.LazyScheduler;
import dev.jshmem.spml.memory.RegionTable;
import dev.jshmem.spml.memory.SymmetricMemory;
import dev.jshmem.spml.peers.CardExchange;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.peers.PeDescription;
import dev.jshmem.spml.peers.Roster;
import dev.jshmem.spml.peers.TransportChoice;
import dev.jshmem.spml.progress.Progress;
import dev.jshmem.spml.progress.ProgressAgent;
import dev.jshmem.spml.progress.StackRoom;
import dev.jshmem.spml.progress.Waiter;
import dev.jshmem.spml.send.MessageProtocol;
import dev.jshmem.spml.send.Notices;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One PE's end of the job's memory, assembled. */
public final class Spml {
    private final Bootstrap bootstrap;
    private final Roster roster;
    private final Links links;
    private final Health health;
    private final Waiter waiter;
    private final RegionTable regions;
    private final MessageProtocol messages;
    private final SharedMemory file;
    private final SymmetricMemory memory;
    private final Channels channels;
    private final Routes routes;
    private final @Nullable LazyScheduler lazy;
    private final List<ProgressAgent> agents = new ArrayList<>();

    /** Collective. If it throws, it leaves no thread, mapping or connection behind. */
    public static Spml open(Bootstrap bootstrap, Parameters parameters) {
        List<TransportChoice> transports = TransportChoice.parse(bootstrap.pe(), parameters);
        return open(bootstrap, parameters, transports, PeDescription.ofThisPe(parameters));
    }

    /** The same with given transports, best first, and a given description of this PE. */
    public static Spml open(
            Bootstrap bootstrap, Parameters parameters, List<TransportChoice> transports, PeDescription own) {
        try (CardExchange cards = new CardExchange(bootstrap, parameters, transports, own)) {
            return new Spml(bootstrap, parameters, transports, cards);
        } catch (ErrnoException e) {
            throw new ShmemException(
                    "PE " + bootstrap.pe() + ": init: " + e.getMessage()
                            + ". Check ulimit -v, ulimit -n and vm.max_map_count.",
                    e);
        }
    }

    private Spml(Bootstrap bootstrap, Parameters parameters, List<TransportChoice> transports, CardExchange cards) {
        int me = bootstrap.pe();
        this.bootstrap = bootstrap;
        roster = cards.meet();
        links = new Links(me, roster.size(), transports);
        health = new Health(bootstrap);
        Progress progress = new Progress(me, links, health);
        waiter = new Waiter(progress, health, roster.isCrowded());
        regions = new RegionTable(roster.size(), links, waiter);
        messages = MessageProtocol.create(links, health, progress, regions);
        lazy = parameters.flag(Parameter.SPML_LAZY)
                ? new LazyScheduler(me, parameters.number(Parameter.SPML_LAZY_SEED), waiter, health)
                : null;
        routes = new Routes(links, lazy != null);
        file = cards.takeMemory(roster.spanBytes(), SymmetricMemory.alignment(roster.spanBytes()));
        try {
            links.open(new JobContext(bootstrap, parameters, roster, file, messages.server(), health), cards);
            file.closeDescriptor();
            memory = new SymmetricMemory(file, roster, links, regions, parameters);
            channels = new Channels(
                    links,
                    health,
                    progress,
                    waiter,
                    messages,
                    memory.heapRegion(),
                    parameters.flag(Parameter.SPML_OVERLAP));
            health.beforeThrowing(channels);
            start(progress, parameters.flag(Parameter.SPML_VERBOSE));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public Roster roster() {
        return roster;
    }

    public SymmetricMemory memory() {
        return memory;
    }

    public Routes routes() {
        return routes;
    }

    public Waiter waiter() {
        return waiter;
    }

    public Health health() {
        return health;
    }

    public Notices notices() {
        return messages.notices();
    }

    /** A channel whose fence and quiet need not cover any other's operations. It is {@code internal} if the library's own. */
    public Channel newChannel(boolean internal) {
        return lazy == null ? channels.open() : lazy.decorate(channels.open(), internal);
    }

    /** Completes every channel, as must happen before memory goes away. */
    public void completeAll() {
        if (lazy != null) {
            lazy.releaseAll();
        }
        channels.completeAll();
    }

    /** Reports a nonblocking call of any channel that failed after it had returned, if there is one. */
    public void throwDeferredFailure() {
        channels.throwDeferredFailure();
    }

    public Map<String, Long> counters() {
        Map<String, Long> all = new TreeMap<>();
        messages.counters().addTo(all);
        for (Link link : links.all()) {
            link.addCounters(all);
        }
        if (lazy != null) {
            lazy.addCounters(all);
        }
        return all;
    }

    /** Says that every PE has entered its finalize. */
    public void expectDepartures() {
        for (Link link : links.all()) {
            link.transport.expectDepartures();
        }
    }

    /** Stops serving peers, and lets go of all memory and connections. */
    public void close() {
        bootstrap.setMessenger(null);
        health.markFinalized();
        messages.notices().stalls().stop();
        if (lazy != null) {
            lazy.stop();
        }
        for (ProgressAgent agent : agents) {
            agent.stop();
        }
        regions.withdrawAll();
        for (Link link : links.all()) {
            link.transport.close();
        }
        file.release();
    }

    /** For tests of the protocol's parts. */
    MessageProtocol messages() {
        return messages;
    }

    private void start(Progress progress, boolean verbose) {
        if (verbose) {
            System.err.print(routes.report());
        }
        if (links.sendsEverything() || !links.mapsEveryPeer()) {
            StackRoom.checkEverySize();
            waiter.expectMessages();
        }
        if (lazy != null) {
            lazy.start();
        }
        messages.notices().run(); // its first call allocates, and the first failure may be a full Java heap
        bootstrap.setMessenger(messages.notices());
        for (Link link : links.all()) {
            agents.add(new ProgressAgent(roster.me(), link, progress, health, roster.isCrowded()));
            agents.getLast().start();
        }
    }
}
