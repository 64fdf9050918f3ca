package dev.jshmem.btl.ofi;

import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TrialPartners;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.nic.NicOffer;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.ofi.fabric.FabricHardware;
import dev.jshmem.btl.ofi.fabric.FabricSearch;
import dev.jshmem.btl.ofi.fabric.Libfabric;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.mca.Parameter;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The part of libfabric in its offer: one endpoint, and then the transport on it. */
final class OfiPorts implements NicOffer.Ports<OfiAddress> {
    private static final NicOffer.Wording WORDING = new NicOffer.Wording(
            "ofi",
            "libfabric",
            "does not use libfabric",
            "without libfabric",
            List.of(Parameter.BTL, Parameter.BTL_OFI_PROVIDER, Parameter.BTL_OFI_DEVICE));

    private final OfferContext offer;
    private final OfiSettings settings;
    private final boolean requested;
    private FabricSearch.@Nullable Opened opened;
    private @Nullable OfiTransport transport;

    /** @param requested whether any provider will do */
    OfiPorts(OfferContext offer, boolean requested) {
        this.offer = offer;
        this.requested = requested;
        settings = OfiSettings.of(offer.pe(), offer.parameters());
    }

    TransportOffer offer(boolean demanded) {
        return new NicOffer<>(WORDING, this, settings.trialSeconds(), requested, demanded);
    }

    /** Opens the host's first port, closes it, and returns its description. */
    String probe() throws UnusableDeviceException {
        FabricSearch.Opened first = search(null);
        first.endpoint().close();
        return first.endpoint().port.toString();
    }

    @Override
    public void open(boolean first) throws UnusableDeviceException {
        opened = search(first ? null : offer);
    }

    @Override
    public byte[] address() {
        return opened == null
                ? new byte[0]
                : OfiAddress.of(opened.endpoint(), opened.first()).encode();
    }

    @Override
    public OfiAddress decode(byte[] address) {
        return OfiAddress.decode(address);
    }

    @Override
    public boolean isFirst(OfiAddress address) {
        return address.first();
    }

    @Override
    public PathTrial.Attempt prepare(
            TransportContext context, SortedMap<Integer, OfiAddress> addresses, BitSet unreached)
            throws UnusableDeviceException {
        FabricSearch.Opened own = opened;
        try {
            return own == null ? PathTrial.NOTHING_TO_TRY : connect(context, own, addresses, unreached);
        } finally {
            context.shareProblem(""); // a barrier: some providers drop what comes from an address that they do not know
        }
    }

    @Override
    public Optional<Transport> endTrial(TransportContext context, SortedMap<Integer, OfiAddress> addresses) {
        if (transport != null) {
            transport.endTrial();
        }
        return Optional.ofNullable(transport);
    }

    @Override
    public void close() {
        if (transport != null) {
            transport.close();
        } else if (opened != null) {
            opened.endpoint().close();
        }
        transport = null;
        opened = null;
    }

    /** @param placed the PE whose place decides, or null for the host's first port */
    private FabricSearch.Opened search(@Nullable OfferContext placed) throws UnusableDeviceException {
        Libfabric library = library();
        return FabricSearch.open(
                library,
                new FabricSearch.Wish(settings.provider(), settings.devices(), requested, offer.oneHost()),
                placed == null ? null : NicLocality.of(placed),
                offer.size(),
                OfiTransport.maxCompletions(offer.size()));
    }

    private Libfabric library() throws UnusableDeviceException {
        if (!requested && !FabricHardware.isPresent("/sys")) {
            throw UnusableDeviceException.absent("no EFA, Slingshot or Omni-Path adapter was found. To use another of"
                    + " libfabric's providers, name ofi in btl");
        } else if (!settings.devices().isEmpty()) {
            for (Libfabric.StandIn standIn :
                    ServiceLoader.load(Libfabric.StandIn.class, Libfabric.class.getClassLoader())) {
                if (settings.devices().contains(standIn.name())) {
                    return standIn.load();
                }
            }
        }
        return Libfabric.load(offer.launchName(), offer.size());
    }

    private PathTrial.Attempt connect(
            TransportContext context,
            FabricSearch.Opened own,
            SortedMap<Integer, OfiAddress> addresses,
            BitSet unreached)
            throws UnusableDeviceException {
        OfiAddress ownAddress = OfiAddress.of(own.endpoint(), own.first());
        SortedMap<Integer, Integer> adapters = new TreeMap<>();
        Map<Integer, byte[]> names = new TreeMap<>();
        int maxMessageBytes = Integer.MAX_VALUE;
        for (Map.Entry<Integer, OfiAddress> entry : addresses.entrySet()) {
            OfiAddress address = entry.getValue();
            int pe = entry.getKey();
            adapters.put(pe, address.adapter());
            maxMessageBytes = Math.min(maxMessageBytes, address.maxMessageBytes());
            if (unreached.get(pe)) {
                Optional<String> conflict = conflict(context, ownAddress, pe, address);
                if (conflict.isPresent()) {
                    return PathTrial.failed(
                            PathTrial.cannotReach(context, own.endpoint().port.toString(), pe) + conflict.get());
                }
                names.put(pe, address.name());
            }
        }
        if (names.isEmpty()) {
            return PathTrial.NOTHING_TO_TRY;
        }
        try {
            transport = new OfiTransport(context, settings, own.endpoint(), names, maxMessageBytes);
        } catch (ErrnoException e) {
            throw UnusableDeviceException.notSetUp(own.endpoint().port.toString(), LockedMemory.explain(e));
        }
        SortedSet<Integer> partners = TrialPartners.of(context.pe(), adapters, context::host);
        partners.retainAll(names.keySet());
        return partners.isEmpty() ? PathTrial.NOTHING_TO_TRY : transport.beginTrial(partners);
    }

    /** Why the two endpoints cannot be used together, whatever the network. */
    private static Optional<String> conflict(TransportContext context, OfiAddress own, int pe, OfiAddress other) {
        if (!own.matches(other)) {
            return Optional.of("that PE has the provider " + other.provider()
                    + (own.provider().equals(other.provider()) ? " with another protocol or kind of address" : "")
                    + ". Use one release of libfabric and one FI_PROVIDER on every host");
        } else if (own.provider().equals("shm") && context.inThisProcess(pe)) {
            return Optional.of("this provider can crash between the endpoints of one process. Start the PEs with"
                    + " oshrun, or choose another with FI_PROVIDER");
        }
        return Optional.empty();
    }
}
