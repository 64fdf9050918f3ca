package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_AV_TABLE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_CQ_FORMAT_MSG;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENABLE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_GETWAIT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RECV;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WAIT_FD;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WAIT_NONE;
import static dev.jshmem.btl.ofi.fabric.FabricObjects.function;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.nic.Nic.MemoryRegion;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/**
 * One reliable datagram endpoint, with its domain, its table of addresses and one completion queue. A call that the
 * provider refuses throws {@link ErrnoException}. The public methods take the lock themselves.
 */
public final class FabricEndpoint {
    public static final int NO_DESCRIPTOR = -1;

    private static final int MAX_NAME_BYTES = 256;

    /** Guards every call into the library. It is never held across a wait. */
    public final SpinLock lock = new SpinLock();

    public final FabricPort port;
    public final FabricQueues queues;

    /** What peers must {@link #insert} to reach it. */
    public final byte[] name;

    /** Readable when the completion queue should be read, once {@link FabricQueues#mayWait} has said so. */
    public final int waitDescriptor;

    private final FabricObjects objects;
    private final FabricRegions regions;
    private final Struct addresses;
    private final Struct endpoint;

    FabricEndpoint(Libfabric library, Struct info, FabricPort port, int peers, int completions) {
        this.port = port;
        objects = new FabricObjects(library);
        try (Arena arena = Arena.ofConfined()) {
            Struct fabric =
                    objects.create("fi_fabric", FabricAbi.FABRIC, library.find("fi_fabric"), info.get("fabric_attr"));
            MemorySegment openDomain = function(fabric, "ops", FabricAbi.FABRIC_OPS, "domain");
            Struct domain = objects.create("fi_domain", FabricAbi.DOMAIN, openDomain, fabric.address(), info.address());
            Struct table = Struct.allocate(FabricAbi.AV_ATTR, arena)
                    .set("type", FI_AV_TABLE)
                    .set("count", peers);
            addresses = createIn(domain, "av_open", FabricAbi.AV, table);
            Struct shape = Struct.allocate(FabricAbi.CQ_ATTR, arena)
                    .set("size", completions)
                    .set("format", FI_CQ_FORMAT_MSG)
                    .set("wait_obj", port.hasUsableEvents() ? FI_WAIT_FD : FI_WAIT_NONE);
            Struct queue = createIn(domain, "cq_open", FabricAbi.CQ, shape);
            endpoint = createIn(domain, "endpoint", FabricAbi.EP, info);
            library.check("fi_ep_bind", objects.bind(endpoint, addresses, 0));
            library.check("fi_ep_bind", objects.bind(endpoint, queue, FI_SEND | FI_RECV));
            library.check("fi_enable", objects.control(endpoint, FI_ENABLE, 0));
            long out = objects.result.address();
            waitDescriptor = port.hasUsableEvents() && objects.control(queue, FI_GETWAIT, out) == 0
                    ? Memory.getInt(out)
                    : NO_DESCRIPTOR;
            name = readName(arena);
            regions = new FabricRegions(objects, port, domain, endpoint);
            queues = new FabricQueues(library, fabric, endpoint, queue);
        } catch (ErrnoException e) {
            objects.closeAll();
            throw e;
        }
    }

    /** Enters a peer's {@link #name}, and returns what requests call that peer. */
    public long insert(byte[] peerName) {
        lock.lock();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(MAX_NAME_BYTES, Long.BYTES).copyFrom(MemorySegment.ofArray(peerName));
            long out = objects.result.address();
            MemorySegment insert = function(addresses, "ops", FabricAbi.AV_OPS, "insert");
            int count = (int) objects.library.callWith(insert, addresses.address(), text.address(), 1, out);
            objects.library.check("fi_av_insert", count == 1 ? 0 : count == 0 ? Errno.EINVAL : count);
            return Memory.getLong(out);
        } finally {
            lock.unlock();
        }
    }

    /** The access is a set of the {@code FI_*} operations that may use the memory. */
    public MemoryRegion register(long address, long bytes, long access) {
        lock.lock();
        try {
            if (queues.isClosed()) {
                throw new ErrnoException("fi_mr_reg", Errno.EBADF);
            }
            return regions.register(address, bytes, access);
        } finally {
            lock.unlock();
        }
    }

    public void deregister(MemoryRegion region) {
        lock.lock();
        try {
            regions.deregister(region.handle());
        } finally {
            lock.unlock();
        }
    }

    /**
     * On return the provider touches no memory of any request or registration. Any thread may call it, again and again. If
     * it throws, as when the Java heap is full, the next call goes on from there.
     */
    public void close() {
        try (var _ = new SignalGuard()) {
            lock.lock();
            try {
                queues.markClosed();
                // Regions that are bound to the endpoint must go before it. Others must outlive its receives.
                if (!port.demands(FI_MR_ENDPOINT)) {
                    objects.closeIfNewest(endpoint);
                }
                regions.closeAll();
                objects.closeAll();
            } finally {
                lock.unlock();
            }
        }
    }

    private Struct createIn(Struct domain, String call, StructLayout layout, Struct attributes) {
        MemorySegment function = function(domain, "ops", FabricAbi.DOMAIN_OPS, call);
        return objects.create("fi_" + call, layout, function, domain.address(), attributes.address());
    }

    private byte[] readName(Arena arena) {
        MemorySegment text = arena.allocate(MAX_NAME_BYTES, Long.BYTES);
        long length = objects.result.address();
        Memory.setLong(length, MAX_NAME_BYTES);
        MemorySegment getName = function(endpoint, "cm", FabricAbi.CM_OPS, "getname");
        objects.library.check(
                "fi_getname", objects.library.callWith(getName, endpoint.address(), text.address(), length));
        return text.asSlice(0, Memory.getLong(length)).toArray(JAVA_BYTE);
    }
}
