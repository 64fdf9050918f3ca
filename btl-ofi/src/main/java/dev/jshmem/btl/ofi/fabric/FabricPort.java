package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_BUS_PCI;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_LOCAL_COMM;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ORDER_SAW;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_COMM;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.Memory;
import java.util.List;
import java.util.Locale;

/**
 * One answer of {@code fi_getinfo}: a provider on an adapter, and what it demands.
 *
 * @param provider with its layers, such as "tcp;ofi_rxm"
 * @param domain the library's name for the adapter
 * @param slot the directory of its PCI slot below sysfs, or empty
 * @param protocol tells apart the kinds of endpoint that one provider has
 * @param order the {@code FI_ORDER_*} bits
 * @param mrMode the {@code FI_MR_*} bits
 * @param maxMessageBytes the most that one request may move, and at most 1 GiB
 * @param injectBytes the most that a send may hold to need no completion
 */
public record FabricPort(
        String provider,
        String domain,
        String slot,
        int protocol,
        boolean reachesOtherHosts,
        int addressFormat,
        long order,
        int mrMode,
        int keyBytes,
        int maxMessageBytes,
        int injectBytes,
        int maxReceives) {

    /** The networks that verbs serves badly or not at all. */
    public static final List<String> DEFAULT_PROVIDERS = List.of("efa", "cxi", "opx", "psm2");

    static FabricPort of(Struct info) {
        Struct domain = info.follow("domain_attr", FabricAbi.DOMAIN_ATTR);
        Struct endpoint = info.follow("ep_attr", FabricAbi.EP_ATTR);
        return new FabricPort(
                providerOf(info),
                text(domain.get("name")),
                info.get("nic") == 0 ? "" : slot(info.follow("nic", FabricAbi.NIC)),
                endpoint.getInt("protocol"),
                (info.get("caps") & (FI_LOCAL_COMM | FI_REMOTE_COMM)) != FI_LOCAL_COMM,
                info.getInt("addr_format"),
                info.follow("tx_attr", FabricAbi.TX_ATTR).get("msg_order")
                        & info.follow("rx_attr", FabricAbi.RX_ATTR).get("msg_order"),
                domain.getInt("mr_mode"),
                size(domain.get("mr_key_size")),
                size(endpoint.get("max_msg_size")),
                size(info.follow("tx_attr", FabricAbi.TX_ATTR).get("inject_size")),
                size(info.follow("rx_attr", FabricAbi.RX_ATTR).get("size")));
    }

    static String providerOf(Struct info) {
        return text(info.follow("fabric_attr", FabricAbi.FABRIC_ATTR).get("prov_name"));
    }

    /** The provider without its layers. */
    public String core() {
        return provider.split(";", 2)[0];
    }

    public boolean demands(int mrBit) {
        return (mrMode & mrBit) != 0;
    }

    /** Whether the adapter itself writes and reads memory. If not, the threads that call the library may do it. */
    public boolean isOffloaded() {
        return core().equals("cxi") || core().equals("verbs");
    }

    /**
     * Whether a message finds the data of an earlier write in place. The bit only promises the order in which they
     * leave, so it counts where both travel on one connection.
     */
    public boolean sendsFollowWrites() {
        return (order & FI_ORDER_SAW) != 0 && isConnected();
    }

    /** Whether the provider keeps a connection to each peer, which ends with the peer. */
    public boolean isConnected() {
        return core().equals("tcp") || core().equals("net") || core().equals("verbs");
    }

    /**
     * Whether an arrival makes the completion queue's descriptor readable, and {@code fi_trywait} resets it. Others give a
     * descriptor too, but psm2's signals nothing until someone polls, and efa's stays readable.
     */
    boolean hasUsableEvents() {
        return isConnected() || core().equals("cxi");
    }

    /** Whether an access with a closed key is known to fail. It crashes opx's target, and shm and rxd lose it or hang. */
    public boolean refusesClosedKeys() {
        return isConnected() || List.of("efa", "cxi", "psm2", "sockets").contains(core());
    }

    @Override
    public String toString() {
        return provider + " on " + domain;
    }

    private static String slot(Struct nic) {
        Struct bus = nic.follow("bus_attr", FabricAbi.BUS_ATTR);
        if (bus.address() != 0 && bus.get("bus_type") == FI_BUS_PCI) {
            return String.format(
                    Locale.ROOT,
                    "bus/pci/devices/%04x:%02x:%02x.%x",
                    bus.get("attr.pci.domain_id"),
                    bus.get("attr.pci.bus_id"),
                    bus.get("attr.pci.device_id"),
                    bus.get("attr.pci.function_id"));
        }
        Struct device = nic.follow("device_attr", FabricAbi.DEVICE_ATTR);
        String name = device.address() == 0 ? "" : text(device.get("name"));
        return name.isEmpty() ? "" : "class/infiniband/" + name + "/device";
    }

    /** From a {@code size_t}, in which all bits set means no limit. */
    private static int size(long value) {
        return (int) (value < 0 ? 1 << 30 : Math.min(value, 1 << 30));
    }

    private static String text(long address) {
        return address == 0 ? "" : Memory.ALL.getString(address);
    }
}
