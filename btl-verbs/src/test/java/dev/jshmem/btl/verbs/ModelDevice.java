package dev.jshmem.btl.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.Struct;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * An adapter that takes every liberty that verbs allows and Soft-RoCE does not: see {@link ModelQueuePair}. It also loses
 * and repeats datagrams, has a small largest message, and raises an event only for a completion that follows the arming.
 */
final class ModelDevice implements Device {
    static final int MAX_MESSAGE_BYTES = 50_000;
    static final int QUEUE_PAIR_BYTES = 4096;

    record Registered(long address, long bytes, int access) {}

    record Receive(long id, long address, int bytes, int localKey) {}

    private record Entry(long id, int status, int bytes, int queuePair, Runnable whenPolled) {}

    final Fabric fabric;
    final Queue<Receive> receives = new ArrayDeque<>();

    /** As {@code ulimit -l}. A queue pair takes a page of it. */
    volatile long lockLimitBytes = Long.MAX_VALUE;

    /** Under the fabric's lock. */
    boolean stalled;

    private final Map<Integer, Registered> regions = new HashMap<>();
    private final Queue<Entry> completions = new ArrayDeque<>();
    private final Semaphore doorbell = new Semaphore(0);
    private final int lid;
    private long lockedBytes;
    private boolean armed;
    private boolean event;
    private boolean overrun;

    ModelDevice(Fabric fabric) {
        this.fabric = fabric;
        synchronized (fabric) {
            lid = fabric.nextNumber();
        }
    }

    static byte[] read(long address, int bytes) {
        return Memory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE);
    }

    @Override
    public String name() {
        return "a model";
    }

    @Override
    public PortAddress address() {
        return new PortAddress(false, lid, 1, lid, 5, 16, MAX_MESSAGE_BYTES);
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        synchronized (fabric) {
            if (bytes == 0
                    || (access & (Abi.IBV_ACCESS_REMOTE_WRITE | Abi.IBV_ACCESS_LOCAL_WRITE))
                            == Abi.IBV_ACCESS_REMOTE_WRITE) {
                throw new ErrnoException("ibv_reg_mr", Errno.EINVAL);
            }
            lock("ibv_reg_mr", bytes);
            int key = fabric.nextNumber();
            regions.put(key, new Registered(address, bytes, access));
            return new MemoryRegion(key, key, ~key);
        }
    }

    @Override
    public void deregister(MemoryRegion region) {
        synchronized (fabric) {
            Registered gone = regions.remove(region.localKey());
            lockedBytes -= gone == null ? 0 : gone.bytes;
        }
    }

    @Override
    public Reliable createReliable() {
        synchronized (fabric) {
            lock("ibv_create_qp", QUEUE_PAIR_BYTES);
            return new ModelQueuePair(this);
        }
    }

    @Override
    public Datagrams createDatagrams(int key) {
        synchronized (fabric) {
            ModelDatagrams made = new ModelDatagrams(fabric.nextNumber(), key);
            fabric.datagrams.put(made.number, made);
            return made;
        }
    }

    @Override
    public void postReceive(long id, long address, int bytes, int localKey) {
        synchronized (fabric) {
            if (receives.size() == SHARED_RECEIVES || !allows(localKey, address, bytes, Abi.IBV_ACCESS_LOCAL_WRITE)) {
                throw new ErrnoException("ibv_post_srq_recv", Errno.EINVAL);
            }
            receives.add(new Receive(id, address, bytes, localKey));
            if (receives.size() == 1) {
                fabric.stir();
            }
        }
    }

    @Override
    public int poll(long array, int most) {
        synchronized (fabric) {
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
    }

    @Override
    public void arm() {
        synchronized (fabric) {
            armed = true;
        }
    }

    @Override
    public boolean await(long timeoutNanos) {
        try {
            if (doorbell.tryAcquire(timeoutNanos, TimeUnit.NANOSECONDS)) {
                doorbell.drainPermits();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        synchronized (fabric) {
            boolean raised = event;
            event = false;
            return raised;
        }
    }

    @Override
    public void wake() {
        doorbell.release();
    }

    @Override
    public void close() {
        synchronized (fabric) {
            fabric.reliable.values().removeIf(queuePair -> queuePair.device.equals(this));
            fabric.datagrams.values().removeIf(datagrams -> datagrams.device().equals(this));
            regions.clear();
            fabric.stir();
        }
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
        overrun |= completions.size() > COMPLETIONS;
        if (armed) {
            armed = false;
            event = true;
            doorbell.release();
        }
    }

    private void lock(String call, long bytes) {
        if (bytes > lockLimitBytes - lockedBytes) {
            throw new ErrnoException(call, Errno.ENOMEM);
        }
        lockedBytes += bytes;
    }

    final class ModelDatagrams implements Datagrams {
        private final Queue<Receive> posted = new ArrayDeque<>();
        private final int number;
        private final int key;

        ModelDatagrams(int number, int key) {
            this.number = number;
            this.key = key;
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public void postReceive(long id, long address, int bytes, int localKey) {
            synchronized (fabric) {
                posted.add(new Receive(id, address, bytes, localKey));
            }
        }

        @Override
        public void send(long id, PortAddress to, int toNumber, long address, int bytes, int localKey) {
            synchronized (fabric) {
                fabric.lookUpPeer("ibv_create_ah");
                ModelDatagrams target = fabric.datagrams.get(toNumber);
                if (target != null && target.key == key && target.device().lid == to.lid() && !strikes()) {
                    target.receive(read(address, bytes));
                    if (strikes()) {
                        target.receive(read(address, bytes));
                    }
                }
                complete(id, WorkCompletion.SUCCESS, 0, number, () -> {});
            }
        }

        void receive(byte[] datagram) {
            Receive receive = stalled ? null : posted.poll();
            if (receive != null) {
                Buffers.read(datagram, 0, receive.address + HEADER_BYTES, datagram.length);
                complete(receive.id, WorkCompletion.SUCCESS, HEADER_BYTES + datagram.length, number, () -> {});
            }
        }

        ModelDevice device() {
            return ModelDevice.this;
        }

        private boolean strikes() {
            return fabric.random.nextDouble() < fabric.faults;
        }
    }
}
