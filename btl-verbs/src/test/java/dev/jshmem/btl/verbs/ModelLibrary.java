package dev.jshmem.btl.verbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One process's libibverbs: it reads and writes C's structs, and hands each call to the model's object. */
final class ModelLibrary implements Libibverbs {
    /** A function's pointer is its place here. */
    private static final List<String> DATA_PATH = List.of(
            "ops.poll_cq",
            "ops.req_notify_cq",
            "ops.post_srq_recv",
            "ops.post_send",
            "ops.post_recv",
            "ibv_get_cq_event",
            "ibv_ack_cq_events");

    private static final int GID_TABLE_LENGTH = 8;

    /** A pointer's target, and the memory behind the pointer. */
    private record Handle(Object target, Arena memory) {}

    private record Registration(ModelDevice device, int key) {}

    private final Fabric fabric;
    private final List<ModelAdapter> adapters;
    private final Map<Long, Handle> handles = new HashMap<>();
    private final Arena names = Arena.ofAuto();
    private ModelDevice inUse;
    private int openDevices;

    ModelLibrary(Fabric fabric, List<ModelAdapter> adapters) {
        this.fabric = fabric;
        this.adapters = adapters;
    }

    /** For a host of its own, with one InfiniBand port. */
    static ModelLibrary withOnePort(Fabric fabric) {
        return new ModelLibrary(fabric, List.of(new ModelAdapter("model", ModelPort.infiniband(fabric, "one"))));
    }

    /** The device that last got a protection domain. */
    ModelDevice inUse() {
        synchronized (fabric) {
            return inUse;
        }
    }

    int openDevices() {
        synchronized (fabric) {
            return openDevices;
        }
    }

    @Override
    public long create(String function, long... a) {
        synchronized (fabric) {
            return switch (function) {
                case "ibv_get_device_list" -> listDevices();
                case "ibv_get_device_name" ->
                    names.allocateFrom(at(a[0], ModelAdapter.class).name).address();
                case "ibv_open_device" -> open(at(a[0], ModelAdapter.class));
                case "ibv_alloc_pd" -> {
                    inUse = device(a[0]);
                    yield pointTo(inUse);
                }
                case "ibv_create_comp_channel" ->
                    pointTo(device(a[0]), Abi.COMP_CHANNEL)
                            .set("fd", device(a[0]).openChannel())
                            .address();
                case "ibv_create_cq" -> {
                    device(a[0]).maxCompletions = (int) a[1];
                    yield pointTo(device(a[0]));
                }
                case "ibv_create_srq" -> {
                    device(a[0]).createSharedQueue(new Struct(Abi.SRQ_INIT_ATTR, a[1]).getInt("attr.max_wr"));
                    yield pointTo(device(a[0]));
                }
                case "ibv_reg_mr" -> {
                    int key = device(a[0]).register(a[1], a[2], (int) a[3]);
                    yield pointTo(new Registration(device(a[0]), key), Abi.MR)
                            .set("lkey", key)
                            .set("rkey", ~key)
                            .address();
                }
                case "ibv_create_qp" -> {
                    ModelQueuePair made = device(a[0]).createQueuePair(new Struct(Abi.QP_INIT_ATTR, a[1]));
                    yield pointTo(made, Abi.QP).set("qp_num", made.number).address();
                }
                case "ibv_create_ah" -> pointTo(ModelPath.of(function, new Struct(Abi.AH_ATTR, a[1]), device(a[0])));
                default -> throw new AssertionError("the model lacks " + function);
            };
        }
    }

    @Override
    public int attempt(String function, long... a) {
        synchronized (fabric) {
            try {
                switch (function) {
                    case "ibv_query_device" -> describe(device(a[0]).adapter, new Struct(Abi.DEVICE_ATTR, a[1]));
                    case "ibv_query_port" -> describe(port(a), new Struct(Abi.PORT_ATTR, a[2]));
                    case QUERY_GID -> describe(entry(port(a).gids, a[2]), new Struct(Abi.GID_ENTRY, a[3]));
                    case "ibv_query_pkey" ->
                        Memory.set(Short.BYTES, a[3], Short.reverseBytes((short) (int) entry(port(a).keys, a[2])));
                    case "ibv_modify_qp" ->
                        at(a[0], ModelQueuePair.class).modify(new Struct(Abi.QP_ATTR, a[1]), (int) a[2]);
                    case "ibv_free_device_list" -> {}
                    default -> destroy(function, handles.remove(a[0]).target);
                }
                return 0;
            } catch (ErrnoException e) {
                return e.errno();
            }
        }
    }

    @Override
    public MemorySegment find(String function) {
        return MemorySegment.ofAddress(DATA_PATH.indexOf(function));
    }

    @Override
    public int dataPath(MemorySegment function, long a, long b, long c) {
        synchronized (fabric) {
            try {
                switch (DATA_PATH.get((int) function.address())) {
                    case "ops.poll_cq" -> {
                        return device(a).poll(c, (int) b);
                    }
                    case "ops.req_notify_cq" -> device(a).arm();
                    case "ops.post_srq_recv" -> device(a).postReceive(ModelRequest.read(b));
                    case "ops.post_recv" -> at(a, ModelDatagrams.class).postReceive(ModelRequest.read(b));
                    case "ops.post_send" -> post(at(a, ModelQueuePair.class), b);
                    case "ibv_get_cq_event" -> device(a).takeEvent();
                    default -> {}
                }
                return 0;
            } catch (ErrnoException e) {
                return e.errno();
            }
        }
    }

    private void post(ModelQueuePair queuePair, long request) {
        if (queuePair instanceof ModelDatagrams datagrams) {
            Struct to = new Struct(Abi.DATAGRAM_WR, request);
            datagrams.send(
                    ModelRequest.read(request),
                    at(to.get("wr.ud.ah"), ModelPath.class),
                    to.getInt("wr.ud.remote_qpn"),
                    to.getInt("wr.ud.remote_qkey"));
        } else {
            ((ModelReliable) queuePair).post(ModelRequest.read(request));
        }
    }

    private long listDevices() {
        MemorySegment list = names.allocate(ValueLayout.JAVA_LONG, adapters.size() + 1L);
        for (int i = 0; i < adapters.size(); i++) {
            Struct device = pointTo(adapters.get(i), Abi.DEVICE).set("transport_type", adapters.get(i).transport);
            list.setAtIndex(ValueLayout.JAVA_LONG, i, device.address());
        }
        return list.address();
    }

    private long open(ModelAdapter adapter) {
        openDevices++;
        Struct context = pointTo(new ModelDevice(fabric, adapter), Abi.CONTEXT).set("async_fd", -1);
        DATA_PATH.stream()
                .filter(name -> name.startsWith("ops."))
                .forEach(op -> context.set(op, DATA_PATH.indexOf(op)));
        return context.address();
    }

    private void destroy(String function, Object target) {
        switch (function) {
            case "ibv_close_device" -> openDevices--;
            case "ibv_destroy_comp_channel" -> ((ModelDevice) target).closeChannel();
            case "ibv_destroy_qp" -> ((ModelQueuePair) target).destroy();
            case "ibv_dereg_mr" -> ((Registration) target).device.deregister(((Registration) target).key);
            case "ibv_dealloc_pd", "ibv_destroy_cq", "ibv_destroy_srq", "ibv_destroy_ah" -> {}
            default -> throw new AssertionError("the model lacks " + function);
        }
    }

    private static void describe(ModelAdapter adapter, Struct out) {
        out.set("max_qp", adapter.maxQueuePairs)
                .set("max_qp_rd_atom", 16)
                .set("max_qp_init_rd_atom", 16)
                .set("max_srq", adapter.maxSharedQueues)
                .set("max_srq_wr", adapter.maxReceives)
                .set("phys_port_cnt", adapter.ports.size());
    }

    private static void describe(ModelPort port, Struct out) {
        out.set("state", port.active ? Abi.IBV_PORT_ACTIVE : 1)
                .set("active_mtu", port.mtu)
                .set("gid_tbl_len", GID_TABLE_LENGTH)
                .set("max_msg_sz", ModelDevice.MAX_MESSAGE_BYTES)
                .set("pkey_tbl_len", port.keys.size())
                .set("lid", port.lid)
                .set("sm_lid", port.ethernet ? 0 : port.managerLid)
                .set("link_layer", port.ethernet ? Abi.IBV_LINK_LAYER_ETHERNET : 1)
                .set("flags", port.grhRequired ? Abi.IBV_QPF_GRH_REQUIRED : 0);
    }

    private static void describe(ModelPort.Gid gid, Struct out) {
        out.set("gid.global.subnet_prefix", gid.prefix())
                .set("gid.global.interface_id", gid.suffix())
                .set("gid_type", gid.roceV2() ? Abi.IBV_GID_TYPE_ROCE_V2 : 0);
    }

    private static <T> T entry(List<T> table, long index) {
        if (index >= table.size()) {
            throw new ErrnoException("a port's table", Errno.EINVAL);
        }
        return table.get((int) index);
    }

    private ModelPort port(long[] contextAndNumber) {
        return device(contextAndNumber[0]).port("a query", (int) contextAndNumber[1]);
    }

    private ModelDevice device(long pointer) {
        return at(pointer, ModelDevice.class);
    }

    /** The real library would crash. */
    private <T> T at(long pointer, Class<T> type) {
        Handle handle = handles.get(pointer);
        if (handle == null) {
            throw new AssertionError("a " + type.getSimpleName() + " is used after it was destroyed");
        }
        return type.cast(handle.target);
    }

    /** For an object whose members nobody reads. */
    private long pointTo(Object target) {
        return pointTo(target, Abi.SGE).address();
    }

    private Struct pointTo(Object target, StructLayout layout) {
        Arena memory = Arena.ofAuto();
        Struct struct = Struct.allocate(layout, memory);
        handles.put(struct.address(), new Handle(target, memory));
        return struct;
    }
}
