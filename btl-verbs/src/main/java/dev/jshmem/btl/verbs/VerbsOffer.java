package dev.jshmem.btl.verbs;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.PathTrial.Problem;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TrialPartners;
import dev.jshmem.btl.verbs.PortOpener.OpenPort;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.LockedMemory;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.UnusableDeviceException;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.PortChoice;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open port, or the reason why this PE has none. The job uses its ports only after a trial. If that fails with the PEs
 * spread over each host's ports, which may be on separate networks, it is tried again with each host's first port.
 */
final class VerbsOffer implements TransportOffer {
    /** In place of an address: the host has a port that cannot be used, and the lowest such PE will say why. */
    private static final int COMPLAINT_BYTES = 1;

    private final VerbsSettings settings;
    private final boolean demanded;
    private @Nullable PortOpener opener;
    private @Nullable OpenPort port;
    private @Nullable VerbsTransport transport;
    private @Nullable UnusableDeviceException obstacle;
    private boolean passed;

    VerbsOffer(PortOpener opener, boolean demanded) {
        this.opener = opener;
        this.demanded = demanded;
        settings = opener.settings();
        try {
            port = opener.openNearest();
        } catch (UnusableDeviceException e) {
            obstacle = e;
        }
    }

    /** For a host without the library or a device. */
    VerbsOffer(UnusableDeviceException obstacle, VerbsSettings settings, boolean demanded) {
        this.obstacle = obstacle;
        this.settings = settings;
        this.demanded = demanded;
    }

    @Override
    public byte[] address() {
        return port != null
                ? port.address().encode()
                : new byte[obstacle == null || obstacle.absent ? 0 : COMPLAINT_BYTES];
    }

    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> cards, BitSet unreached) {
        boolean inUse = false;
        try {
            if (obstacle != null) {
                report(context, cards, obstacle);
                obstacle = null;
            }
            SortedMap<Integer, VerbsAddress> addresses = VerbsAddress.decode(cards);
            passed = addresses.size() > 1 && passesTrial(context, addresses, unreached);
            if (passed && transport != null) {
                transport.endTrial();
                inUse = true;
            }
            return Optional.ofNullable(inUse ? transport : null);
        } finally {
            if (!inUse) {
                withdraw();
            }
        }
    }

    @Override
    public boolean anyPeRegistersHeap() {
        return passed;
    }

    @Override
    public void withdraw() {
        if (transport != null) {
            transport.close();
        } else if (port != null) {
            port.device().close();
        }
        transport = null;
        port = null;
    }

    /** The settings that ask for verbs, each with its origin. */
    private static String demand(TransportContext context) {
        Parameters parameters = context.parameters();
        return Stream.of(Parameter.BTL, Parameter.BTL_VERBS_DEVICE)
                .filter(parameters::isSet)
                .map(parameter -> parameter.key() + " (from " + parameters.origin(parameter) + ")")
                .collect(Collectors.joining(" and "));
    }

    private void report(TransportContext context, List<byte[]> cards, UnusableDeviceException reason) {
        if (demanded) {
            throw new ShmemException(
                    who(context, context.pe()) + ": init: verbs was asked for, but " + reason.getMessage()
                            + ". Or leave out " + demand(context) + ", to use the best transport that works.");
        }
        int lowest = 0;
        while (lowest < context.pe() && cards.get(lowest).length != COMPLAINT_BYTES) {
            lowest++;
        }
        if (!reason.absent && lowest == context.pe()) {
            note(who(context, context.pe()) + " uses TCP and not RDMA, since " + reason.getMessage()
                    + ". --mca btl ^verbs leaves RDMA out with no note.");
        }
    }

    /** Collective. */
    private boolean passesTrial(
            TransportContext context, SortedMap<Integer, VerbsAddress> addresses, BitSet unreached) {
        boolean spread = !addresses.values().stream().allMatch(VerbsAddress::firstPort);
        Optional<String> problem = spread ? split(context, addresses) : Optional.empty();
        if (problem.isEmpty()) {
            problem = tryPorts(context, addresses, unreached);
        }
        if (problem.isPresent() && spread) {
            String whenSpread = problem.get();
            addresses = moveToFirstPorts(context);
            problem = tryPorts(context, addresses, unreached);
            if (problem.isEmpty()
                    && context.pe() == 0
                    && split(context, addresses).isEmpty()) {
                note("each host uses only its first RDMA port, since " + whenSpread + ".");
            }
        }
        if (problem.isPresent()) {
            PathTrial.giveUp(context, "verbs", Optional.ofNullable(demanded ? demand(context) : null), problem.get());
        } else if (context.pe() == 0) {
            split(context, addresses).ifPresent(why -> note("some PEs use TCP and not RDMA, since " + why + "."));
            QueuePairForecast.warning(context, addresses).ifPresent(VerbsOffer::note);
        }
        return problem.isEmpty();
    }

    /** Names two PEs on different hosts whose addresses show that they are on different fabrics, if there are any. */
    private static Optional<String> split(TransportContext context, SortedMap<Integer, VerbsAddress> addresses) {
        Map.Entry<Integer, VerbsAddress> first = addresses.firstEntry();
        return addresses.entrySet().stream()
                .filter(other -> context.host(other.getKey()) != context.host(first.getKey())
                        && !other.getValue()
                                .port()
                                .sharesFabricWith(first.getValue().port()))
                .findFirst()
                .map(other -> "the ports of " + who(context, first.getKey()) + " and " + who(context, other.getKey())
                        + " are on different fabrics. Choose ports of one with btl_verbs_device");
    }

    /** Collective. It leaves a transport if this PE has a peer that needs one. */
    private Optional<String> tryPorts(
            TransportContext context, SortedMap<Integer, VerbsAddress> addresses, BitSet unreached) {
        PathTrial.Attempt attempt;
        try {
            if (obstacle != null) {
                throw obstacle;
            }
            attempt = port == null
                    ? new PathTrial.Settled(Optional.empty())
                    : prepare(context, port, addresses, unreached);
        } catch (UnusableDeviceException e) {
            attempt = failed("on " + who(context, context.pe()) + ", " + e.getMessage());
        }
        return PathTrial.run(context, attempt, TimeUnit.SECONDS.toNanos(settings.trialSeconds));
    }

    private PathTrial.Attempt prepare(
            TransportContext context, OpenPort open, SortedMap<Integer, VerbsAddress> addresses, BitSet unreached)
            throws UnusableDeviceException {
        PortAddress own = open.device().address();
        SortedMap<Integer, PortAddress> fabric = new TreeMap<>();
        addresses.forEach((pe, address) -> {
            if (own.sharesFabricWith(address.port())) {
                fabric.put(pe, address.port());
            }
        });
        List<Integer> peers = fabric.keySet().stream().filter(unreached::get).toList();
        // All pairs, since two limited members each reach a full one, and so would pass the trial.
        for (int pe : peers) {
            Optional<String> conflict = own.conflictWith(fabric.getOrDefault(pe, own));
            if (conflict.isPresent()) {
                return failed(PortTrial.cannotReach(context, open.device(), pe) + conflict.get());
            }
        }
        if (peers.isEmpty()) {
            return new PathTrial.Settled(Optional.empty());
        }
        try {
            transport = new VerbsTransport(context, settings, open.device(), open.datagrams(), addresses);
        } catch (ErrnoException e) {
            throw UnusableDeviceException.notSetUp(open.device().name(), LockedMemory.explain(e));
        }
        SortedSet<Integer> partners = TrialPartners.of(context.pe(), fabric, context::host);
        partners.removeIf(pe -> !unreached.get(pe));
        return partners.isEmpty() ? new PathTrial.Settled(Optional.empty()) : transport.beginTrial(context, partners);
    }

    /** Collective: a second exchange of addresses, in the only way that is left by now. */
    private SortedMap<Integer, VerbsAddress> moveToFirstPorts(TransportContext context) {
        if (port != null && opener != null) {
            withdraw();
            try {
                port = opener.open(PortChoice.FIRST);
            } catch (UnusableDeviceException e) {
                obstacle = e;
            }
        }
        List<byte[]> cards = new ArrayList<>();
        for (String text : context.shareProblem(HexFormat.of().formatHex(address()))) {
            cards.add(HexFormat.of().parseHex(text));
        }
        return VerbsAddress.decode(cards);
    }

    private static PathTrial.Attempt failed(String why) {
        return new PathTrial.Settled(Optional.of(new Problem(why, true)));
    }

    private static String who(TransportContext context, int pe) {
        return "PE " + pe + " on " + context.hostName(pe);
    }

    private static void note(String text) {
        System.err.println("JShmem: note: " + text);
    }
}
