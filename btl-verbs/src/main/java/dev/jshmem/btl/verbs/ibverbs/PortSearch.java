package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Adapter;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.PortAddress.Kind;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Looks through the host's devices for the ports that can be used, and opens one. */
public final class PortSearch {
    private static final String NO_SHARED_QUEUES = "has no shared receive queues";
    private static final int EOPNOTSUPP = 95;
    private static final int MAX_READS = 16;
    private static final int MAX_MESSAGE_BYTES = 1 << 30;

    /** An address vector has one byte for the index. */
    private static final int MAX_GIDS = 256;

    private final Libibverbs verbs;
    private final VerbsSettings settings;
    private final Arena arena;
    private final Map<String, Long> contexts = new HashMap<>();
    private final List<Port> ports = new ArrayList<>();

    /** Why active ports cannot be used, which a user should hear of. */
    private final List<String> defects = new ArrayList<>();

    /** Why others are as good as absent. */
    private final List<String> absences = new ArrayList<>();

    private PortSearch(Libibverbs verbs, VerbsSettings settings, Arena arena) {
        this.verbs = verbs;
        this.settings = settings;
        this.arena = arena;
    }

    /** Makes room for this many shared receives, or for as many as the adapter takes. */
    public static Device open(Libibverbs verbs, VerbsSettings settings, PortChoice choice, int receives)
            throws UnusableDeviceException {
        try (Arena arena = Arena.ofConfined()) {
            PortSearch search = new PortSearch(verbs, settings, arena);
            try {
                search.listDevices();
                List<Port> usable = search.allowedPorts();
                Port port = choice.among(usable);
                boolean first = port.equals(PortChoice.FIRST.among(usable));
                long context = Objects.requireNonNull(
                        search.contexts.remove(port.adapter().name()));
                try {
                    return new NativeDevice(verbs, context, port, first, receives, settings);
                } catch (ErrnoException e) {
                    // The kernel may count shared receive queues that the library's driver cannot make.
                    throw e.errno() == EOPNOTSUPP && e.getMessage().startsWith("ibv_create_srq")
                            ? UnusableDeviceException.broken(
                                    lacking(port.adapter().name(), NO_SHARED_QUEUES))
                            : UnusableDeviceException.notSetUp(port.toString(), LockedMemory.explain(e));
                }
            } finally {
                for (long context : search.contexts.values()) {
                    verbs.attempt("ibv_close_device", context);
                }
            }
        }
    }

    private List<Port> allowedPorts() throws UnusableDeviceException {
        List<Port> allowed = ports.stream()
                .filter(port -> settings.allows(port.adapter().name(), port.number())
                        && (settings.gidIndex == VerbsSettings.ANY || settings.gidIndex == port.gidIndex()))
                .toList();
        if (!allowed.isEmpty()) {
            return allowed;
        } else if (!defects.isEmpty()) {
            throw UnusableDeviceException.broken(defects.getFirst());
        } else if (!ports.isEmpty()) {
            throw UnusableDeviceException.broken("no RDMA device was found: none matches btl_verbs_device,"
                    + " btl_verbs_port and btl_verbs_gid_index. Active are " + ports);
        }
        throw Libibverbs.noDevice(
                absences.isEmpty()
                        ? "libibverbs lists none. Install its drivers (on Debian, ibverbs-providers), and check /dev/infiniband"
                        : String.join("; ", absences) + ". See ibv_devinfo");
    }

    private void listDevices() {
        long list;
        try {
            list = verbs.create("ibv_get_device_list", 0);
        } catch (ErrnoException e) {
            if (e.errno() != Errno.ENOSYS) {
                absences.add(e.getMessage());
            }
            return;
        }
        long device;
        for (int number = 0; (device = Memory.getLong(list + (long) number * Long.BYTES)) != 0; number++) {
            String name = Memory.ALL.getString(verbs.create("ibv_get_device_name", device));
            try {
                listPorts(name, number, device);
            } catch (ErrnoException e) {
                absences.add(name + ": " + e.getMessage());
            }
        }
        verbs.attempt("ibv_free_device_list", list);
    }

    private void listPorts(String name, int adapterNumber, long device) {
        long context = verbs.create("ibv_open_device", device);
        contexts.put(name, context);
        Struct limits = Struct.allocate(Abi.DEVICE_ATTR, arena);
        verbs.require("ibv_query_device", context, limits.address());
        Adapter adapter = new Adapter(name, adapterNumber, limits.getInt("max_qp"), limits.getInt("max_srq_wr"));
        int reads =
                Math.min(MAX_READS, Math.min(limits.getInt("max_qp_rd_atom"), limits.getInt("max_qp_init_rd_atom")));
        Optional<String> lack = lack(new Struct(Abi.DEVICE, device).getInt("transport_type"), limits, reads);
        for (int number = 1; number <= limits.getInt("phys_port_cnt"); number++) {
            Struct port = Struct.allocate(Abi.PORT_ATTR, arena);
            verbs.require("ibv_query_port", context, number, port.address());
            if (port.getInt("state") != Abi.IBV_PORT_ACTIVE) {
                absences.add("port " + number + " of " + name + " is not active");
            } else if (lack.isPresent()) {
                reject(name, number, lacking(name, lack.get()));
            } else {
                listGids(adapter, context, number, port, reads);
            }
        }
    }

    private static Optional<String> lack(int transport, Struct limits, int reads) {
        if (transport != Abi.IBV_TRANSPORT_IB && transport != Abi.IBV_TRANSPORT_IWARP) {
            return Optional.of("has no reliable connections"); // such as EFA and usNIC
        } else if (limits.getInt("max_srq") == 0) {
            return Optional.of(NO_SHARED_QUEUES);
        } else if (transport == Abi.IBV_TRANSPORT_IWARP) {
            return Optional.of("is an iWARP device and has no datagrams");
        }
        return reads == 0 ? Optional.of("has no RDMA READ") : Optional.empty();
    }

    private static String lacking(String adapter, String lack) {
        return adapter + " " + lack + ", which JShmem needs";
    }

    private void listGids(Adapter adapter, long context, int number, Struct port, int reads) {
        boolean ethernet = port.getInt("link_layer") == Abi.IBV_LINK_LAYER_ETHERNET;
        PartitionKey key;
        try {
            key = PartitionKey.choose(verbs, context, number, port, settings.pkeyIndex);
        } catch (UnusableDeviceException e) {
            reject(adapter.name(), number, adapter.name() + ":" + number + " " + e.getMessage());
            return;
        }
        Struct gid = Struct.allocate(Abi.GID_ENTRY, arena);
        int entries = ethernet ? Math.min(MAX_GIDS, port.getInt("gid_tbl_len")) : 1;
        for (int index = 0; index < entries; index++) {
            // It fails for an empty entry.
            if (verbs.attempt(Libibverbs.QUERY_GID, context, number, index, gid.address(), 0, Abi.GID_ENTRY.byteSize())
                    == 0) {
                PortAddress address = new PortAddress(
                        kind(ethernet, port, gid),
                        port.getInt("lid"),
                        gid.get("gid.global.subnet_prefix"),
                        gid.get("gid.global.interface_id"),
                        key.value(),
                        port.getInt("active_mtu"),
                        reads,
                        (int) Math.min(MAX_MESSAGE_BYTES, port.get("max_msg_sz")));
                ports.add(new Port(adapter, number, index, key.index(), port.getInt("sm_lid"), address));
            }
        }
    }

    private static Kind kind(boolean ethernet, Struct port, Struct gid) {
        if (ethernet) {
            return gid.getInt("gid_type") == Abi.IBV_GID_TYPE_ROCE_V2 ? Kind.ROCE_V2 : Kind.ROCE_V1;
        }
        return (port.getInt("flags") & Abi.IBV_QPF_GRH_REQUIRED) != 0 ? Kind.INFINIBAND_WITH_GRH : Kind.INFINIBAND;
    }

    /** A port that the settings leave out is not the reason why none can be used. */
    private void reject(String name, int number, String why) {
        (settings.allows(name, number) ? defects : absences).add(why);
    }
}
