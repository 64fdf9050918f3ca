package dev.jshmem.btl.verbs;

import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TrialPartners;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.NicOffer;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.PortOpener.OpenPort;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.mca.Parameter;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The part of verbs in its offer: one port, and then the transport on it. */
final class VerbsPorts implements NicOffer.Ports<VerbsAddress> {
    private static final NicOffer.Wording WORDING = new NicOffer.Wording(
            "verbs", "RDMA", "uses TCP and not RDMA", "over TCP", List.of(Parameter.BTL, Parameter.BTL_VERBS_DEVICE));

    private final PortOpener opener;
    private @Nullable OpenPort port;
    private @Nullable VerbsTransport transport;

    private VerbsPorts(PortOpener opener) {
        this.opener = opener;
    }

    static TransportOffer offer(PortOpener opener, boolean demanded) {
        return new NicOffer<>(WORDING, new VerbsPorts(opener), opener.settings().trialSeconds, demanded, demanded);
    }

    @Override
    public void open(boolean first) throws UnusableDeviceException {
        port = opener.open(first);
    }

    @Override
    public byte[] address() {
        return port == null ? new byte[0] : port.address().encode();
    }

    @Override
    public VerbsAddress decode(byte[] address) {
        return VerbsAddress.decode(address);
    }

    @Override
    public boolean isFirst(VerbsAddress address) {
        return address.firstPort();
    }

    @Override
    public boolean shareFabric(VerbsAddress one, VerbsAddress other) {
        return one.port().sharesFabricWith(other.port());
    }

    @Override
    public PathTrial.Attempt prepare(
            TransportContext context, SortedMap<Integer, VerbsAddress> addresses, BitSet unreached)
            throws UnusableDeviceException {
        OpenPort open = port;
        if (open == null) {
            return PathTrial.NOTHING_TO_TRY;
        }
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
                return PathTrial.failed(
                        PathTrial.cannotReach(context, open.device().name(), pe) + conflict.get());
            }
        }
        if (peers.isEmpty()) {
            return PathTrial.NOTHING_TO_TRY;
        }
        try {
            transport = new VerbsTransport(context, opener.settings(), open.device(), open.datagrams(), addresses);
        } catch (ErrnoException e) {
            throw UnusableDeviceException.notSetUp(open.device().name(), LockedMemory.explain(e));
        }
        SortedSet<Integer> partners = TrialPartners.of(context.pe(), fabric, context::host);
        partners.removeIf(pe -> !unreached.get(pe));
        return partners.isEmpty() ? PathTrial.NOTHING_TO_TRY : transport.beginTrial(context, partners);
    }

    @Override
    public Optional<Transport> endTrial(TransportContext context, SortedMap<Integer, VerbsAddress> addresses) {
        if (context.pe() == 0) {
            QueuePairForecast.warning(context, addresses).ifPresent(NicOffer::note);
        }
        if (transport != null) {
            transport.endTrial();
        }
        return Optional.ofNullable(transport);
    }

    @Override
    public void close() {
        if (transport != null) {
            transport.close();
        } else if (port != null) {
            port.device().close();
        }
        transport = null;
        port = null;
    }
}
