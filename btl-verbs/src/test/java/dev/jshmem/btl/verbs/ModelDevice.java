package dev.jshmem.btl.verbs;

import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * An adapter that one process has opened, with its memory and its shared queues. It takes every liberty that verbs allows
 * and Soft-RoCE does not: see {@link ModelReliable}. It also has a small largest message, and raises an event only for a
 * completion that follows the arming. Under the fabric's lock, which the methods that tests call take themselves.
 */
final class ModelDevice {
    static final int MAX_MESSAGE_BYTES = 50_000;
    static final int QUEUE_PAIR_BYTES = 4096;

    private static final int EOPNOTSUPP = 95;

    private record Registered(long address, long bytes, int access) {}

    private record Entry(long id, int status, int bytes, int queuePair, Runnable whenPolled) {}

    final Fabric fabric;
    final ModelAdapter adapter;
    final Queue<ModelRequest> receives = new ArrayDeque<>();

    /** As {@code ulimit -l}. A queue pair takes a page of it. */
    volatile long lockLimitBytes = Long.MAX_VALUE;

    boolean stalled;
    int maxCompletions;

    private final Map<Integer, Registered> regions = new HashMap<>();
    private final Queue<Entry> completions = new ArrayDeque<>();
    private final MemorySegment eventCount = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
    private int channel;
    private int maxReceives;
    private long lockedBytes;
    private boolean armed;
    private boolean overrun;

    ModelDevice(Fabric fabric, ModelAdapter adapter) {
        this.fabric = fabric;
        this.adapter = adapter;
    }

    ModelPort port(String call, int number) {
        if (number < 1 || number > adapter.ports.size()) {
            throw new ErrnoException(call, Errno.EINVAL);
        }
        return adapter.ports.get(number - 1);
    }

    /** Returns the local key. The remote key is its complement. */
    int register(long address, long bytes, int access) {
        if (bytes == 0
                || (access & (Abi.IBV_ACCESS_REMOTE_WRITE | Abi.IBV_ACCESS_LOCAL_WRITE))
                        == Abi.IBV_ACCESS_REMOTE_WRITE) {
            throw new ErrnoException("ibv_reg_mr", Errno.EINVAL);
        }
        lock("ibv_reg_mr", bytes);
        int key = fabric.nextNumber();
        regions.put(key, new Registered(address, bytes, access));
        return key;
    }

    void deregister(int key) {
        unlock(regions.remove(key).bytes);
    }

    void createSharedQueue(int size) {
        if (adapter.maxSharedQueues == 0 || !adapter.driverHasSharedQueues) {
            throw new ErrnoException("ibv_create_srq", EOPNOTSUPP);
        } else if (size > adapter.maxReceives) {
            throw new ErrnoException("ibv_create_srq", Errno.EINVAL);
        }
        maxReceives = size;
    }

    ModelQueuePair createQueuePair(Struct shape) {
        if (adapter.transport != Abi.IBV_TRANSPORT_IB) {
            throw new ErrnoException("ibv_create_qp", EOPNOTSUPP);
        } else if (shape.getInt("cap.max_inline_data") > ModelReliable.INLINE_BYTES) {
            throw new ErrnoException("ibv_create_qp", Errno.EINVAL);
        } else if (adapter.queuePairs == adapter.maxQueuePairs) {
            throw new ErrnoException("ibv_create_qp", Errno.ENOMEM);
        }
        lock("ibv_create_qp", QUEUE_PAIR_BYTES);
        adapter.queuePairs++;
        shape.set("cap.max_inline_data", ModelReliable.INLINE_BYTES);
        return shape.getInt("qp_type") == Abi.IBV_QPT_RC
                ? new ModelReliable(this, shape.getInt("cap.max_send_wr"))
                : new ModelDatagrams(this);
    }

    void postReceive(ModelRequest receive) {
        if (receives.size() == maxReceives
                || !allows(receive.localKey(), receive.address(), receive.bytes(), Abi.IBV_ACCESS_LOCAL_WRITE)) {
            throw new ErrnoException("ibv_post_srq_recv", Errno.EINVAL);
        }
        receives.add(receive);
        if (receives.size() == 1) {
            fabric.stir();
        }
    }

    int poll(long array, int most) {
        if (overrun) {
            throw new IllegalStateException("the completion queue has overrun");
        }
        int count = 0;
        for (Entry entry; count < most && (entry = completions.poll()) != null; count++) {
            new Struct(Abi.WC, array + count * WorkCompletion.BYTES)
                    .set("wr_id", entry.id)
                    .set("status", entry.status)
                    .set("byte_len", entry.bytes)
                    .set("qp_num", entry.queuePair);
            entry.whenPolled.run();
        }
        return count;
    }

    /** Returns a descriptor that is readable while there is an event. */
    int openChannel() {
        channel = (int) Syscall.EVENTFD2.check(Syscall.EVENTFD2.call(0, O_CLOEXEC | O_NONBLOCK, 0));
        return channel;
    }

    void closeChannel() {
        armed = false;
        Syscall.CLOSE.call(channel, 0, 0);
    }

    void arm() {
        armed = true;
    }

    void takeEvent() {
        Syscall.READ.check(Syscall.READ.call(channel, eventCount.address(), Long.BYTES));
    }

    /** While it is stalled, requests to it stay in their senders' queues, and datagrams to it are lost. */
    void stall(boolean value) {
        synchronized (fabric) {
            stalled = value;
            fabric.stir();
        }
    }

    long lockedBytes() {
        synchronized (fabric) {
            return lockedBytes;
        }
    }

    /** The rights of each registration that starts at this address. */
    List<Integer> rightsAt(long address) {
        synchronized (fabric) {
            return regions.values().stream()
                    .filter(region -> region.address == address)
                    .map(Registered::access)
                    .sorted()
                    .toList();
        }
    }

    boolean allows(int localKey, long address, int bytes, int access) {
        Registered region = regions.get(localKey);
        return region != null
                && address >= region.address
                && address + bytes <= region.address + region.bytes
                && (region.access & access) == access;
    }

    void complete(long id, int status, int bytes, int queuePair, Runnable whenPolled) {
        completions.add(new Entry(id, status, bytes, queuePair, whenPolled));
        overrun |= completions.size() > maxCompletions;
        if (armed) {
            armed = false;
            eventCount.set(ValueLayout.JAVA_LONG, 0, 1);
            Syscall.WRITE.call(channel, eventCount.address(), Long.BYTES);
        }
    }

    void unlock(long bytes) {
        lockedBytes -= bytes;
    }

    private void lock(String call, long bytes) {
        if (bytes > lockLimitBytes - lockedBytes) {
            throw new ErrnoException(call, Errno.ENOMEM);
        }
        lockedBytes += bytes;
    }
}
