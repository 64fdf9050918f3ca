package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.Struct;
import dev.jshmem.btl.verbs.device.UnusableDeviceException;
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

/** Looks through the host's devices for the port to use. */
public final class PortSearch {
    private static final int MAX_READS = 16;
    private static final int MAX_MESSAGE_BYTES = 1 << 30;

    /** An address vector has one byte for the index. */
    private static final int MAX_GIDS = 256;

    private final Libibverbs verbs;
    private final Arena arena;
    private final Map<String, Long> contexts = new HashMap<>();
    private final List<Port> ports = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();

    private PortSearch(Libibverbs verbs, Arena arena) {
        this.verbs = verbs;
        this.arena = arena;
    }

    public static Device open(VerbsSettings settings) throws UnusableDeviceException {
        Libibverbs verbs = new Libibverbs();
        try (Arena arena = Arena.ofConfined()) {
            PortSearch search = new PortSearch(verbs, arena);
            try {
                search.listDevices();
                Port port = Port.choose(search.ports, settings);
                if (port == null) {
                    throw UnusableDeviceException.absent(search.whyNone());
                }
                long context = Objects.requireNonNull(search.contexts.remove(port.device()));
                return new NativeDevice(verbs, context, port, settings);
            } finally {
                for (long context : search.contexts.values()) {
                    verbs.attempt("ibv_close_device", context);
                }
            }
        }
    }

    private String whyNone() {
        if (!ports.isEmpty()) {
            return "none matches btl_verbs_device, btl_verbs_port and btl_verbs_gid_index. Active are " + ports;
        }
        return obstacles.isEmpty()
                ? "libibverbs lists none. Install its drivers (on Debian, ibverbs-providers), and check /dev/infiniband"
                : String.join("; ", obstacles) + ". See ibv_devinfo";
    }

    private void listDevices() {
        long list;
        try {
            list = verbs.create("ibv_get_device_list", 0);
        } catch (ErrnoException e) {
            if (e.errno() != Errno.ENOSYS) {
                obstacles.add(e.getMessage());
            }
            return;
        }
        for (long entry = list; Memory.getLong(entry) != 0; entry += Long.BYTES) {
            long device = Memory.getLong(entry);
            String name = Memory.ALL.getString(verbs.create("ibv_get_device_name", device));
            try {
                listPorts(name, device);
            } catch (ErrnoException e) {
                obstacles.add(name + ": " + e.getMessage());
            }
        }
        verbs.attempt("ibv_free_device_list", list);
    }

    private void listPorts(String name, long device) {
        if (new Struct(Abi.DEVICE, device).getInt("transport_type") != Abi.IBV_TRANSPORT_IB) {
            obstacles.add(name + " is neither InfiniBand nor RoCE");
            return;
        }
        long context = verbs.create("ibv_open_device", device);
        contexts.put(name, context);
        Struct limits = Struct.allocate(Abi.DEVICE_ATTR, arena);
        verbs.require("ibv_query_device", context, limits.address());
        int reads =
                Math.min(MAX_READS, Math.min(limits.getInt("max_qp_rd_atom"), limits.getInt("max_qp_init_rd_atom")));
        if (limits.getInt("max_srq") == 0 || reads == 0) {
            obstacles.add(name + " lacks shared receive queues or RDMA READ");
            return;
        }
        for (int number = 1; number <= limits.getInt("phys_port_cnt"); number++) {
            Struct port = Struct.allocate(Abi.PORT_ATTR, arena);
            verbs.require("ibv_query_port", context, number, port.address());
            if (port.getInt("state") == Abi.IBV_PORT_ACTIVE) {
                listGids(name, context, number, port, reads);
            } else {
                obstacles.add("port " + number + " of " + name + " is not active");
            }
        }
    }

    private void listGids(String name, long context, int number, Struct port, int reads) {
        boolean ethernet = port.getInt("link_layer") == Abi.IBV_LINK_LAYER_ETHERNET;
        Struct gid = Struct.allocate(Abi.GID_ENTRY, arena);
        int entries = ethernet ? Math.min(MAX_GIDS, port.getInt("gid_tbl_len")) : 1;
        for (int index = 0; index < entries; index++) {
            // It fails for an empty entry.
            if (verbs.attempt(Libibverbs.QUERY_GID, context, number, index, gid.address(), 0, Abi.GID_ENTRY.byteSize())
                    == 0) {
                PortAddress address = new PortAddress(
                        ethernet,
                        port.getInt("lid"),
                        gid.get("gid.global.subnet_prefix"),
                        gid.get("gid.global.interface_id"),
                        port.getInt("active_mtu"),
                        reads,
                        (int) Math.min(MAX_MESSAGE_BYTES, port.get("max_msg_sz")));
                ports.add(new Port(name, number, index, gid.getInt("gid_type") == Abi.IBV_GID_TYPE_ROCE_V2, address));
            }
        }
    }
}
