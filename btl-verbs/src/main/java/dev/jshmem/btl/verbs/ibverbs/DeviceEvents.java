package dev.jshmem.btl.verbs.ibverbs;

import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;
import static dev.jshmem.linux.KernelConstants.POLLIN;

import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.Struct;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeps on three descriptors: the completion channel, the device's asynchronous events, and an eventfd for wake-ups. */
final class DeviceEvents {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int POLLFD_EVENTS = 4;
    private static final int POLLFD_REVENTS = 6;

    // Offsets in the scratch memory, which starts with three struct pollfd.
    private static final int COMPLETION = 0;
    private static final int ASYNCHRONOUS = 8;
    private static final int WAKE_UP = 16;
    private static final int TIMEOUT = 24;
    private static final int ONE = 40;
    private static final int RESULTS = 48;

    private final MemorySegment memory = Arena.ofAuto().allocate(RESULTS + Abi.ASYNC_EVENT.byteSize(), Long.BYTES);
    private final long scratch = memory.address();
    private final Libibverbs verbs;
    private final long context;
    private final long channel;
    private final MemorySegment getEvent;
    private final MemorySegment acknowledge;
    private final int wakeUp;
    private boolean closed;

    DeviceEvents(Libibverbs verbs, long context, long channel) {
        this.verbs = verbs;
        this.context = context;
        this.channel = channel;
        getEvent = verbs.find("ibv_get_cq_event");
        acknowledge = verbs.find("ibv_ack_cq_events");
        wakeUp = (int) Syscall.EVENTFD2.check(Syscall.EVENTFD2.call(0, O_CLOEXEC | O_NONBLOCK, 0));
        watch(COMPLETION, new Struct(Abi.COMP_CHANNEL, channel).getInt("fd"));
        watch(ASYNCHRONOUS, new Struct(Abi.CONTEXT, context).getInt("async_fd"));
        watch(WAKE_UP, wakeUp);
        Memory.setLong(scratch + ONE, 1);
    }

    /** As {@link Device#await}. */
    boolean await(long timeoutNanos) {
        Memory.setLong(scratch + TIMEOUT, timeoutNanos / NANOS_PER_SECOND);
        Memory.setLong(scratch + TIMEOUT + Long.BYTES, timeoutNanos % NANOS_PER_SECOND);
        if (Syscall.PPOLL.call(scratch, 3, scratch + TIMEOUT) <= 0) {
            return false;
        }
        long results = scratch + RESULTS;
        if (isReady(WAKE_UP)) {
            Syscall.READ.call(wakeUp, results, Long.BYTES);
        }
        if (isReady(ASYNCHRONOUS) && verbs.attempt("ibv_get_async_event", context, results) == 0) {
            int type = new Struct(Abi.ASYNC_EVENT, results).getInt("event_type");
            verbs.attempt("ibv_ack_async_event", results);
            failIfFatal(type);
        }
        if (isReady(COMPLETION) && verbs.dataPath(getEvent, channel, results, results + Long.BYTES) == 0) {
            verbs.dataPath(acknowledge, Memory.getLong(results), 1, 0);
            return true;
        }
        return false;
    }

    synchronized void wake() {
        if (!closed) {
            Syscall.WRITE.call(wakeUp, scratch + ONE, Long.BYTES);
        }
    }

    synchronized void close() {
        closed = true;
        Syscall.CLOSE.call(wakeUp, 0, 0);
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

    private void watch(int entry, int descriptor) {
        Memory.setInt(scratch + entry, descriptor);
        Memory.set(Short.BYTES, scratch + entry + POLLFD_EVENTS, POLLIN);
    }

    private boolean isReady(int entry) {
        return Memory.get(Short.BYTES, scratch + entry + POLLFD_REVENTS) != 0;
    }
}
