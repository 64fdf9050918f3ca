package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.nic.NicLocality.least;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_COMPLETION;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_CONTEXT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_CONTEXT2;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENODATA;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EP_RDM;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ALLOCATED;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_LOCAL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_PROV_KEY;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MSG;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ORDER_SAS;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RMA;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RM_ENABLED;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SOCKADDR_IN;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_THREAD_DOMAIN;

import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks the library for its providers, chooses one and an adapter, and opens an endpoint there. */
public final class FabricSearch {
    /** The least that one request must move, so that a packet is worth its header. */
    public static final int LEAST_MESSAGE_BYTES = 4096;

    private static final int OLDEST_RELEASE = 1 << 16 | 9;

    /** With an older one, EFA leaves the RDMA of its older adapters off. A newer one adds nothing that is used. */
    private static final int API = 1 << 16 | 18;

    /**
     * What the user and the job allow.
     *
     * @param provider its name with or without its layers. Empty for any
     * @param domains empty for any
     * @param anyProvider whether it may be other than the {@link FabricPort#DEFAULT_PROVIDERS}
     */
    public record Wish(String provider, List<String> domains, boolean anyProvider, boolean oneHost) {
        boolean allows(FabricPort port) {
            return (provider.isEmpty() || provider.equals(port.provider()) || provider.equals(port.core()))
                    && (domains.isEmpty() || domains.contains(port.domain()))
                    && (anyProvider || FabricPort.DEFAULT_PROVIDERS.contains(port.core()))
                    && (oneHost || port.reachesOtherHosts())
                    && port.maxMessageBytes() >= LEAST_MESSAGE_BYTES;
        }
    }

    /** An endpoint, and whether the PE would have its port too if the host's PEs were not spread over its ports. */
    public record Opened(FabricEndpoint endpoint, boolean first) {}

    private final Libfabric library;
    private final Wish wish;
    private final int release;
    private final List<Long> toFree = new ArrayList<>();

    /** The answers so far, in the library's order, with the first struct of each. */
    private final Map<FabricPort, Struct> answers = new LinkedHashMap<>();

    private FabricSearch(Libfabric library, Wish wish) {
        this.library = library;
        this.wish = wish;
        release = (int) library.callWith(library.find("fi_version"));
    }

    /**
     * Opens the best port that the wish allows.
     *
     * @param locality null for the port that all PEs of the host would take
     * @param completions the most requests that will be under way, receives included
     */
    public static Opened open(Libfabric library, Wish wish, @Nullable NicLocality locality, int peers, int completions)
            throws UnusableDeviceException {
        FabricSearch search = new FabricSearch(library, wish);
        String subject = "libfabric";
        try (var _ = new SignalGuard()) {
            List<FabricPort> ports = search.bestPorts();
            FabricPort port = locality == null || ports.getFirst().slot().isEmpty()
                    ? ports.getFirst()
                    : locality.nearest(ports, FabricPort::slot);
            if (!port.equals(ports.getFirst())) {
                try {
                    return new Opened(search.openOn(port, peers, completions), false);
                } catch (ErrnoException e) {
                    // Providers also list adapters that are not set up. The first one may do.
                }
            }
            subject = ports.getFirst().toString();
            return new Opened(search.openOn(ports.getFirst(), peers, completions), true);
        } catch (ErrnoException e) {
            throw UnusableDeviceException.notSetUp(
                    subject, LockedMemory.explain(e) + ". " + search.seen() + ". FI_LOG_LEVEL=warn may say more");
        } finally {
            search.toFree.forEach(info -> library.callWith(library.find("fi_freeinfo"), info));
        }
    }

    private FabricEndpoint openOn(FabricPort port, int peers, int completions) {
        return new FabricEndpoint(library, Objects.requireNonNull(answers.get(port)), port, peers, completions);
    }

    /** One port on each adapter of the best provider. */
    private List<FabricPort> bestPorts() throws UnusableDeviceException {
        if (release < OLDEST_RELEASE) {
            throw UnusableDeviceException.broken(name() + " is too old. Install 1.9 or newer");
        }
        // Packets are put in order here anyway. But a provider does it without a copy, and on EFA the wish leaves out a
        // kind of endpoint that has no reliable large messages.
        List<FabricPort> allowed = allowedPorts(FI_ORDER_SAS);
        allowed = allowed.isEmpty() ? allowedPorts(0) : allowed;
        if (allowed.isEmpty()) {
            throw UnusableDeviceException.broken(name() + " has no " + wanted() + ". " + seen()
                    + ". Name one that has them in FI_PROVIDER or btl_ofi_provider, and its adapters in btl_ofi_device."
                    + " FI_LOG_LEVEL=info says why one is left out");
        }
        FabricPort best = least(allowed, port -> FabricPort.DEFAULT_PROVIDERS.contains(port.core()) ? 0 : 1)
                .getFirst();
        List<FabricPort> alike = allowed.stream()
                .filter(port -> port.provider().equals(best.provider()) && port.protocol() == best.protocol())
                .toList();
        // Loopback leads to no other host, and is closed to the strangers on them.
        alike = least(alike, port -> port.domain().equals("lo") == wish.oneHost() ? 0 : 1);
        // IPv4 if there is any, since an IPv6 address is often valid on its own link only. Peers need the same format.
        int format = least(alike, port -> port.addressFormat() == FI_SOCKADDR_IN ? 0 : 1)
                .getFirst()
                .addressFormat();
        alike = alike.stream().filter(port -> port.addressFormat() == format).toList();
        Map<String, FabricPort> byDomain = new LinkedHashMap<>();
        alike.forEach(port -> byDomain.putIfAbsent(port.domain(), port));
        return List.copyOf(byDomain.values());
    }

    private List<FabricPort> allowedPorts(long order) {
        // The library makes the hints, because they grow from release to release.
        Struct hints = new Struct(FabricAbi.INFO, library.callWith(library.find("fi_dupinfo"), 0));
        toFree.add(hints.address());
        // Not FI_ATOMIC: an adapter's atomics are not atomic against the CPU's, which the target's own PEs use.
        hints.set("caps", FI_MSG | FI_RMA).set("mode", FI_CONTEXT | FI_CONTEXT2);
        // Without the flag, the opx of release 1.17 gives a read no completion.
        hints.follow("tx_attr", FabricAbi.TX_ATTR)
                .set("op_flags", FI_COMPLETION)
                .set("msg_order", order);
        hints.follow("rx_attr", FabricAbi.RX_ATTR).set("msg_order", order);
        hints.follow("ep_attr", FabricAbi.EP_ATTR).set("type", FI_EP_RDM);
        hints.follow("domain_attr", FabricAbi.DOMAIN_ATTR)
                .set("threading", FI_THREAD_DOMAIN)
                .set("resource_mgmt", FI_RM_ENABLED)
                .set("mr_mode", FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT);
        for (Struct info : ask(hints.address())) {
            answers.putIfAbsent(FabricPort.of(info), info);
        }
        return answers.keySet().stream().filter(wish::allows).toList();
    }

    private List<Struct> ask(long hints) {
        try (Arena arena = Arena.ofConfined()) {
            long out = arena.allocate(Long.BYTES, Long.BYTES).address();
            int status =
                    (int) library.callWith(library.find("fi_getinfo"), Math.min(release, API), 0, 0, 0, hints, out);
            if (status == -FI_ENODATA) {
                return List.of();
            }
            library.check("fi_getinfo", status);
            toFree.add(Memory.getLong(out));
            List<Struct> all = new ArrayList<>();
            for (long info = Memory.getLong(out);
                    info != 0;
                    info = all.getLast().get("next")) {
                all.add(new Struct(FabricAbi.INFO, info));
            }
            return all;
        }
    }

    private String name() {
        return "libfabric " + (release >> 16) + "." + (release & 0xffff);
    }

    private String wanted() {
        String provider = !wish.provider().isEmpty()
                ? "provider '" + wish.provider() + "'"
                : wish.anyProvider() ? "provider" : "provider among " + FabricPort.DEFAULT_PROVIDERS;
        return provider + (wish.domains().isEmpty() ? "" : " on " + String.join(" or ", wish.domains()))
                + " with reliable messages and RMA" + (wish.oneHost() ? "" : " between hosts");
    }

    /** The providers that have what is needed, or else all. */
    private String seen() {
        List<String> names = answers.keySet().stream().map(FabricPort::toString).toList();
        if (names.isEmpty()) {
            try (var _ = new SignalGuard()) {
                names = ask(0).stream().map(FabricPort::providerOf).toList();
            } catch (ErrnoException e) {
                // The first failure is the one to report.
            }
        }
        String filter = System.getenv("FI_PROVIDER");
        return (filter == null ? "It offers " : "With FI_PROVIDER='" + filter + "' it offers ")
                + (names.isEmpty()
                        ? "no provider"
                        : String.join(", ", names.stream().distinct().toList()));
    }
}
