package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Adapter;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A port as libibverbs gives it. */
final class NativeDevice implements Device {
    private final Libibverbs verbs;
    private final Port port;
    private final boolean firstPort;
    private final int sharedReceives;
    private final DeviceObjects resources;
    private final long domain;
    private final long completionQueue;
    private final long receiveQueue;
    private final QueuePairs queuePairs;
    private final WorkRequest receive;
    private final MemorySegment poll;
    private final MemorySegment requestEvent;
    private final DeviceEvents events;

    /** Takes over an open context. */
    NativeDevice(Libibverbs verbs, long context, Port port, boolean firstPort, int receives, VerbsSettings settings) {
        this.verbs = verbs;
        this.port = port;
        this.firstPort = firstPort;
        sharedReceives = Math.min(receives, port.adapter().maxReceives());
        resources = new DeviceObjects(verbs, context);
        try (Arena arena = Arena.ofConfined()) {
            domain = resources.create("ibv_alloc_pd", "ibv_dealloc_pd", context);
            long channel = resources.create("ibv_create_comp_channel", "ibv_destroy_comp_channel", context);
            int completions = COMPLETIONS + sharedReceives;
            completionQueue = resources.create("ibv_create_cq", "ibv_destroy_cq", context, completions, 0, channel, 0);
            Struct shape = Struct.allocate(Abi.SRQ_INIT_ATTR, arena)
                    .set("attr.max_wr", sharedReceives)
                    .set("attr.max_sge", 1);
            receiveQueue = resources.create("ibv_create_srq", "ibv_destroy_srq", domain, shape.address());
            events = new DeviceEvents(verbs, context, channel);
        } catch (ErrnoException e) {
            resources.destroyAll();
            throw e;
        }
        queuePairs = new QueuePairs(verbs, resources, context, domain, completionQueue, port, settings);
        receive = new WorkRequest(verbs, context, "post_srq_recv");
        Struct functions = new Struct(Abi.CONTEXT, context);
        poll = MemorySegment.ofAddress(functions.get("ops.poll_cq"));
        requestEvent = MemorySegment.ofAddress(functions.get("ops.req_notify_cq"));
    }

    @Override
    public String name() {
        return port.toString();
    }

    @Override
    public PortAddress address() {
        return port.address();
    }

    @Override
    public Adapter adapter() {
        return port.adapter();
    }

    @Override
    public boolean isFirstPort() {
        return firstPort;
    }

    @Override
    public int sharedReceives() {
        return sharedReceives;
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        synchronized (resources) { // a close would free the struct
            Struct region =
                    new Struct(Abi.MR, resources.create("ibv_reg_mr", "ibv_dereg_mr", domain, address, bytes, access));
            return new MemoryRegion(region.address(), region.get("lkey"), region.get("rkey"));
        }
    }

    @Override
    public void deregister(MemoryRegion region) {
        resources.destroy(region.handle());
    }

    @Override
    public Reliable createReliable() {
        return queuePairs.createReliable(receiveQueue);
    }

    @Override
    public Datagrams createDatagrams(int key) {
        return queuePairs.createDatagrams(key);
    }

    @Override
    public void postReceive(long id, long address, int bytes, int localKey) {
        receive.post(receiveQueue, id, address, bytes, localKey);
    }

    @Override
    public int poll(long completions, int most) {
        int count = verbs.dataPath(poll, completionQueue, most, completions);
        Libibverbs.check("ibv_poll_cq", Math.min(count, 0));
        return count;
    }

    @Override
    public void arm() {
        Libibverbs.check("ibv_req_notify_cq", verbs.dataPath(requestEvent, completionQueue, 0, 0));
    }

    @Override
    public boolean await(long timeoutNanos, boolean forEvent) {
        return events.await(timeoutNanos);
    }

    @Override
    public void wake() {
        events.wake();
    }

    @Override
    public void close() {
        events.close();
        resources.destroyAll();
    }
}
