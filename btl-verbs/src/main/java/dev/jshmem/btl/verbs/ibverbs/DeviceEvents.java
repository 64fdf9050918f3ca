package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.DescriptorSleep;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeps on the completion channel and the device's asynchronous events. */
final class DeviceEvents {
    private static final int COMPLETION = 0;
    private static final int ASYNCHRONOUS = 1;

    private final MemorySegment results = Arena.ofAuto().allocate(Abi.ASYNC_EVENT.byteSize(), Long.BYTES);
    private final Libibverbs verbs;
    private final long context;
    private final long channel;
    private final MemorySegment getEvent;
    private final MemorySegment acknowledge;
    private final DescriptorSleep sleep;

    DeviceEvents(Libibverbs verbs, long context, long channel) {
        this.verbs = verbs;
        this.context = context;
        this.channel = channel;
        getEvent = verbs.find("ibv_get_cq_event");
        acknowledge = verbs.find("ibv_ack_cq_events");
        sleep = new DescriptorSleep(
                new Struct(Abi.COMP_CHANNEL, channel).getInt("fd"),
                new Struct(Abi.CONTEXT, context).getInt("async_fd"));
    }

    /** As {@link Device#await}. */
    boolean await(long timeoutNanos) {
        if (!sleep.await(timeoutNanos, 2)) {
            return false;
        }
        long out = results.address();
        if (sleep.isReady(ASYNCHRONOUS) && verbs.attempt("ibv_get_async_event", context, out) == 0) {
            int type = new Struct(Abi.ASYNC_EVENT, out).getInt("event_type");
            verbs.attempt("ibv_ack_async_event", out);
            failIfFatal(type);
        }
        if (sleep.isReady(COMPLETION) && verbs.dataPath(getEvent, channel, out, out + Long.BYTES) == 0) {
            verbs.dataPath(acknowledge, Memory.getLong(out), 1, 0);
            return true;
        }
        return false;
    }

    void wake() {
        sleep.wake();
    }

    void close() {
        sleep.close();
    }

    /** Only these events are fatal here. The failure of a port or a queue pair also shows in a completion, which names the peer. */
    private static void failIfFatal(int type) {
        String name = switch (type) {
            case Abi.IBV_EVENT_CQ_ERR -> "IBV_EVENT_CQ_ERR";
            case Abi.IBV_EVENT_DEVICE_FATAL -> "IBV_EVENT_DEVICE_FATAL";
            case Abi.IBV_EVENT_SRQ_ERR -> "IBV_EVENT_SRQ_ERR";
            default -> null;
        };
        if (name != null) {
            throw new IllegalStateException("the RDMA device reports " + name + ". The kernel's log may say more.");
        }
    }
}
