package dev.jshmem.btl.ofi.model;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_BUS_PCI;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_COMPLETION;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_DELIVERY_COMPLETE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENABLE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENODATA;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EP_RDM;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_GETWAIT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MSG;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RECV;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RMA;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WAIT_FD;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WRITE;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.ofi.fabric.FabricAbi;
import dev.jshmem.btl.ofi.fabric.Libfabric;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes the place of libfabric for one PE, below all the code that decides: it fills the real structs and tables, and a
 * function's address is its number. It throws an {@link AssertionError} at every breach of what a provider demands.
 */
public final class ModelLibfabric implements Libfabric {
    /** Guards every model of the process. It lists the endpoints, whose place is their name. */
    static final List<ModelEndpoint> NETWORK = new ArrayList<>();

    private static final List<String> FUNCTIONS = new CopyOnWriteArrayList<>();
    private static final ThreadLocal<ModelEndpoint> OPENED_HERE = new ThreadLocal<>();

    /** All providers, on these adapters, when {@code btl_ofi_device} includes "model". */
    public static final class Named implements StandIn {
        @Override
        public String name() {
            return "model";
        }

        @Override
        public Libfabric load() {
            return new ModelLibfabric(
                    1 << 16 | 22, List.of(ModelProvider.values()), List.of("model", "a-rail", "b-rail"));
        }
    }

    private final Arena arena = Arena.ofAuto();
    private final int release;
    private final List<ModelProvider> providers;
    private final List<String> adapters;
    private final AtomicBoolean inCall = new AtomicBoolean();

    /** The open objects and lists by address: a kind, or a region. */
    private final Map<Long, Object> open = new HashMap<>();

    private final Map<Long, ModelProvider> providerOfAnswer = new HashMap<>();
    private ModelEndpoint endpoint;

    /** Adapter n is in PCI slot 0000:0n:00.0. One that is named "broken" cannot be opened. */
    public ModelLibfabric(int release, List<ModelProvider> providers, List<String> adapters) {
        this.release = release;
        this.providers = providers;
        this.adapters = adapters;
    }

    /** The last endpoint that the calling thread has opened, as a PE's thread does at its init. */
    public static ModelEndpoint endpointOfThisThread() {
        return OPENED_HERE.get();
    }

    /** What has been made and not closed or freed. */
    public List<Object> leftOpen() {
        return List.copyOf(open.values());
    }

    static void require(boolean condition, String breach) {
        if (!condition) {
            throw new AssertionError("libfabric's model: " + breach);
        }
    }

    @Override
    public MemorySegment find(String function) {
        synchronized (FUNCTIONS) {
            if (!FUNCTIONS.contains(function)) {
                FUNCTIONS.add(function);
            }
        }
        return MemorySegment.ofAddress(FUNCTIONS.indexOf(function) + 1);
    }

    @Override
    public long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        String name = FUNCTIONS.get((int) function.address() - 1);
        require(!inCall.getAndSet(true), "two threads are in one FI_THREAD_DOMAIN, one of them in " + name);
        try {
            synchronized (NETWORK) {
                require(!name.contains(".") || open.containsKey(a), name + " on an object that is not open");
                return dispatch(name, new long[] {a, b, c, d, e, f, g, h, i});
            }
        } finally {
            inCall.set(false);
        }
    }

    private long dispatch(String name, long[] a) {
        return switch (name) {
            case "fi_ops_cq.read" -> endpoint.read(a[1], a[2]);
            case "fi_ops_cq.readerr" -> endpoint.readError(new Struct(FabricAbi.ERROR, a[1]));
            case "fi_ops_fabric.trywait" -> endpoint.tryWait();
            case "fi_ops_msg.recv" -> endpoint.post(new ModelOperation(FI_RECV, endpoint, a[1], a[2], a[3], a[5]), 0);
            case "fi_ops_msg.send" ->
                endpoint.post(new ModelOperation(FI_SEND, endpoint, a[1], a[2], a[3], a[5]), a[4]);
            case "fi_ops_msg.inject" -> inject(a[1], a[2], a[3]);
            case "fi_ops_rma.read" ->
                transfer(new ModelOperation(FI_READ, endpoint, a[1], a[2], a[3], a[7]), a[4], a[5], a[6]);
            case "fi_ops_rma.writemsg" -> write(new Struct(FabricAbi.RMA_MESSAGE, a[1]), a[2]);
            case "fi_version" -> release;
            case "fi_strerror" -> arena.allocateFrom("the model's error").address();
            case "fi_dupinfo" -> list(newInfo().address());
            default ->
                0xbad0bad0L << 32 | Integer.toUnsignedLong(setUp(name, a)); // an int leaves the upper half undefined
        };
    }

    private int setUp(String name, long[] a) {
        switch (name) {
            case "fi_getinfo" -> {
                return getInfo((int) a[0], a[4], a[5]);
            }
            case "fi_freeinfo" -> require(open.remove(a[0]) != null, "a list is freed twice");
            case "fi_fabric" -> create("fabric", FabricAbi.FABRIC, a[1]).set("ops", table(FabricAbi.FABRIC_OPS));
            case "fi_ops_fabric.domain" -> {
                return openDomain(new Struct(FabricAbi.INFO, a[1]), a[2]);
            }
            case "fi_ops_domain.av_open" -> create("av", FabricAbi.AV, a[2]).set("ops", table(FabricAbi.AV_OPS));
            case "fi_ops_domain.cq_open" -> openQueue(new Struct(FabricAbi.CQ_ATTR, a[1]), a[2]);
            case "fi_ops_domain.endpoint" ->
                create("endpoint", FabricAbi.EP, a[2])
                        .set("cm", table(FabricAbi.CM_OPS))
                        .set("msg", table(FabricAbi.MSG_OPS))
                        .set("rma", table(FabricAbi.RMA_OPS));
            case "fi_ops_cm.getname" -> {
                Memory.setLong(a[1], NETWORK.indexOf(endpoint));
                Memory.setLong(a[2], Long.BYTES);
            }
            case "fi_ops_av.insert" -> {
                Memory.setLong(a[3], endpoint.addresses.size());
                endpoint.addresses.add(NETWORK.get((int) Memory.getLong(a[1])));
                return 1;
            }
            case "fi_ops_mr.reg" -> {
                Struct region = create("region", FabricAbi.MR, a[7]);
                open.put(region.address(), endpoint.regions.register(region, a[1], a[2], a[3], a[5]));
            }
            case "fi_ops.bind" -> bind(open.get(a[0]), open.get(a[1]));
            case "fi_ops.control" -> control(open.get(a[0]), (int) a[1], a[2]);
            case "fi_ops.close" -> close(open.remove(a[0]));
            default -> require(false, name + " is not modelled");
        }
        return 0;
    }

    private int getInfo(int api, long hints, long out) {
        if (api > release) {
            return -Errno.ENOSYS;
        }
        long first = 0;
        for (ModelProvider provider : providers.reversed()) {
            for (int adapter = adapters.size() - 1;
                    adapter >= 0 && (hints == 0 || suits(provider, new Struct(FabricAbi.INFO, hints)));
                    adapter--) {
                first = describe(provider, adapter).set("next", first).address();
            }
        }
        Memory.setLong(out, first == 0 ? 0 : list(first));
        return first == 0 ? -FI_ENODATA : 0;
    }

    /** OPX ignores the wish for an order. */
    private static boolean suits(ModelProvider provider, Struct hints) {
        long order = hints.follow("tx_attr", FabricAbi.TX_ATTR).get("msg_order");
        require(hints.follow("tx_attr", FabricAbi.TX_ATTR).get("op_flags") == FI_COMPLETION, "reads need completions");
        return hints.get("caps") == (FI_MSG | FI_RMA)
                && hints.follow("ep_attr", FabricAbi.EP_ATTR).get("type") == FI_EP_RDM
                && (provider.mode & ~hints.get("mode")) == 0
                && (provider.mrMode
                                & ~hints.follow("domain_attr", FabricAbi.DOMAIN_ATTR)
                                        .get("mr_mode"))
                        == 0
                && (provider == ModelProvider.OPX || (order & ~provider.order) == 0);
    }

    private Struct describe(ModelProvider provider, int adapter) {
        Struct info = newInfo().set("caps", FI_MSG | FI_RMA).set("mode", provider.mode);
        providerOfAnswer.put(info.address(), provider);
        info.follow("tx_attr", FabricAbi.TX_ATTR)
                .set("msg_order", provider.order)
                .set("inject_size", provider.injectBytes);
        info.follow("rx_attr", FabricAbi.RX_ATTR)
                .set("msg_order", provider.order)
                .set("size", ModelEndpoint.RECEIVES);
        info.follow("ep_attr", FabricAbi.EP_ATTR).set("max_msg_size", provider.maxMessageBytes);
        info.follow("domain_attr", FabricAbi.DOMAIN_ATTR)
                .set("name", arena.allocateFrom(adapters.get(adapter)).address())
                .set("mr_mode", provider.mrMode)
                .set("mr_key_size", provider.keyBytes);
        info.follow("fabric_attr", FabricAbi.FABRIC_ATTR)
                .set("prov_name", arena.allocateFrom(provider.providerName).address());
        if (provider != ModelProvider.TCP) {
            Struct bus =
                    allocate(FabricAbi.BUS_ATTR).set("bus_type", FI_BUS_PCI).set("attr.pci.bus_id", adapter);
            info.set(
                    "nic",
                    allocate(FabricAbi.NIC).set("bus_attr", bus.address()).address());
        }
        return info;
    }

    private Struct newInfo() {
        return allocate(FabricAbi.INFO)
                .set("tx_attr", allocate(FabricAbi.TX_ATTR).address())
                .set("rx_attr", allocate(FabricAbi.RX_ATTR).address())
                .set("ep_attr", allocate(FabricAbi.EP_ATTR).address())
                .set("domain_attr", allocate(FabricAbi.DOMAIN_ATTR).address())
                .set("fabric_attr", allocate(FabricAbi.FABRIC_ATTR).address());
    }

    private int openDomain(Struct info, long out) {
        long name = info.follow("domain_attr", FabricAbi.DOMAIN_ATTR).get("name");
        if (Memory.ALL.getString(name).equals("broken")) {
            return -FI_ENODATA;
        }
        endpoint = new ModelEndpoint(providerOfAnswer.get(info.address()), Memory.ALL.getString(name));
        NETWORK.add(endpoint);
        OPENED_HERE.set(endpoint);
        create("domain", FabricAbi.DOMAIN, out)
                .set("ops", table(FabricAbi.DOMAIN_OPS))
                .set("mr", table(FabricAbi.MR_OPS));
        return 0;
    }

    private void openQueue(Struct shape, long out) {
        if (shape.get("wait_obj") == FI_WAIT_FD) {
            require(endpoint.provider.hasUsableEvents, "this provider's descriptor does not tell of arrivals");
            endpoint.openWaitDescriptor();
        }
        create("queue", FabricAbi.CQ, out).set("ops", table(FabricAbi.CQ_OPS));
    }

    private void bind(Object object, Object other) {
        if (object instanceof ModelRegions.Region region) {
            require(endpoint.provider.demands(FI_MR_ENDPOINT), "a region is bound with no need");
            require(other.equals("endpoint") && endpoint.enabled, "a region is bound to no enabled endpoint");
            region.bound = true;
        }
    }

    private void control(Object object, int command, long argument) {
        if (command == FI_GETWAIT) {
            Memory.setInt(argument, endpoint.waitDescriptor);
        } else if (command == FI_ENABLE && object instanceof ModelRegions.Region region) {
            endpoint.regions.enable(region);
        } else {
            endpoint.enabled = true;
        }
    }

    private void close(Object object) {
        if (object instanceof ModelRegions.Region region) {
            require(region.bound || !endpoint.uses(region), "a region is closed under a request");
            endpoint.regions.close(region);
        } else if (object.equals("endpoint")) {
            require(
                    !endpoint.provider.demands(FI_MR_ENDPOINT) || endpoint.regions.isEmpty(),
                    "an endpoint is closed before its regions");
            endpoint.enabled = false;
        } else if (object.equals("domain")) {
            require(endpoint.regions.isEmpty() && !open.containsValue("queue"), "a domain is closed while in use");
        } else {
            require(!open.containsValue("endpoint"), "the " + object + " is closed before its endpoint");
            if (object.equals("queue")) {
                endpoint.closeQueue();
            }
        }
    }

    private long inject(long address, long bytes, long peer) {
        require(bytes <= endpoint.provider.injectBytes, bytes + " bytes are over inject_size");
        ModelOperation send = new ModelOperation(FI_SEND, endpoint, address, bytes, 0, 0);
        send.takeData();
        return endpoint.post(send, peer);
    }

    private long write(Struct message, long flags) {
        Struct local = message.follow("msg_iov", FabricAbi.LOCAL_RANGE);
        Struct remote = message.follow("rma_iov", FabricAbi.REMOTE_RANGE);
        require((flags & FI_COMPLETION) != 0 && local.get("iov_len") == remote.get("len"), "a write is malformed");
        long descriptor = Memory.getLong(message.get("desc"));
        ModelOperation write = new ModelOperation(
                FI_WRITE, endpoint, local.get("iov_base"), local.get("iov_len"), descriptor, message.get("context"));
        write.completesOnDelivery = (flags & FI_DELIVERY_COMPLETE) != 0;
        return transfer(write, message.get("addr"), remote.get("addr"), remote.get("key"));
    }

    private long transfer(ModelOperation operation, long peer, long remote, long key) {
        operation.remote = remote;
        operation.key = key;
        return endpoint.post(operation, peer);
    }

    private long list(long first) {
        open.put(first, "list");
        return first;
    }

    private Struct create(String kind, StructLayout layout, long out) {
        Struct object = allocate(layout);
        new Struct(FabricAbi.FID, object.address()).set("ops", table(FabricAbi.OPS));
        open.put(object.address(), kind);
        Memory.setLong(out, object.address());
        return object;
    }

    private long table(StructLayout layout) {
        Struct table = allocate(layout);
        for (MemoryLayout member : layout.memberLayouts()) {
            member.name()
                    .ifPresent(name -> table.set(
                            name, find(layout.name().orElseThrow() + "." + name).address()));
        }
        return table.address();
    }

    private Struct allocate(StructLayout layout) {
        return Struct.allocate(layout, arena);
    }
}
