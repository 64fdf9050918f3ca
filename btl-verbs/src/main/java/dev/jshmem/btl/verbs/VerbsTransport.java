package dev.jshmem.btl.verbs;

import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.ProgressSleep;
import dev.jshmem.btl.packet.PacketSender;
import dev.jshmem.btl.packet.PacketTransport;
import dev.jshmem.btl.rdma.Rdma;
import dev.jshmem.btl.rdma.RdmaNetwork;
import dev.jshmem.btl.rdma.RdmaPath;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.linux.Memory;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Reaches peers over reliable connections of one port: assembles the parts, and runs the rounds of progress. */
final class VerbsTransport implements PacketTransport, RdmaNetwork {
    private static final String COUNTERS = "verbs.";
    private static final int POLLS_PER_CLOCK_READING = 64;

    private final int me;
    private final Device device;
    private final LockedMemory lockedMemory;
    private final VerbsConnections connections;
    private final PacketSender messages;
    private final CompletionPoller poller;
    private final BufferPool trialPacket;
    private final Rdma rdma;
    private final Optional<OneSided> oneSided;

    /** Held while completions are taken and messages delivered. */
    private final SpinLock polling = new SpinLock();

    private final ProgressSleep sleep;

    // Under polling.
    private int polls;
    private boolean closed;

    VerbsTransport(
            TransportContext context,
            VerbsSettings settings,
            Device device,
            Device.Datagrams datagrams,
            Map<Integer, VerbsAddress> addresses) {
        me = context.pe();
        this.device = device;
        lockedMemory = new LockedMemory(context.pe(), device, settings.cacheBytes);
        connections = new VerbsConnections(context, settings, device, datagrams, lockedMemory);
        connections.handshake.setPeerAddresses(addresses);
        trialPacket = new BufferPool(device, 1, VerbsPackets.TRIAL_BYTES);
        Memory.setLong(trialPacket.get(0).address, VerbsPackets.TRIAL);
        messages = new PacketSender(
                context.size(),
                connections.lock,
                VerbsPackets.FORMAT,
                new BufferPool(device, VerbsPackets.SEND_BUFFERS, VerbsPackets.FORMAT.bytes()),
                pe -> new VerbsPath(me, connections, connections.to(pe)));
        poller = new CompletionPoller(device, connections, context.receiver());
        sleep = new ProgressSleep(device, new PollLease());
        rdma = new Rdma(
                new Rdma.Shape("rdma", context.size(), SendQueue.MAX_PIECES_OF_ALL_QUEUES, settings.rdmaBytes),
                this,
                lockedMemory,
                sleep);
        lockedMemory.setAside(rdma.staging().address(), rdma.staging().byteSize());
        oneSided = Optional.of(rdma);
    }

    /** Until {@link #endTrial()}, only the attempt may use the transport. */
    PathTrial.Attempt beginTrial(TransportContext context, Collection<Integer> partners) {
        return new PortTrial(context, device, connections, poller, trialPacket.get(0), partners);
    }

    void endTrial() {
        connections.lock.lock();
        try {
            connections.endTrial();
        } finally {
            connections.lock.unlock();
        }
    }

    @Override
    public RdmaPath pathTo(int pe) {
        connections.lock.lock();
        try {
            return new VerbsPath(me, connections, connections.to(pe));
        } finally {
            connections.lock.unlock();
        }
    }

    @Override
    public boolean reaches(int pe) {
        return connections.handshake.reaches(pe);
    }

    @Override
    public Optional<OneSided> oneSided() {
        return oneSided;
    }

    @Override
    public String describe(int pe) {
        return "through " + device.name() + ", connected on first use";
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        connections.lock.lock();
        try {
            connections.addCounters(counters);
            messages.addCounters(COUNTERS, counters);
        } finally {
            connections.lock.unlock();
        }
        counters.put("verbs.receive.buffers", (long) device.sharedReceives());
        rdma.addCounters(COUNTERS, counters);
        lockedMemory.addCounters(COUNTERS, counters);
    }

    @Override
    public PacketSender sender() {
        return messages;
    }

    @Override
    public PollLease lease() {
        return sleep.lease;
    }

    @Override
    public int progress() {
        if (!polling.tryLock()) {
            sleep.roundWasSkipped();
            return 0;
        }
        int work;
        try {
            if (closed) {
                return 0;
            } else if (++polls % POLLS_PER_CLOCK_READING == 0 && connections.nanosUntilTimer() <= 0) {
                runTimers(); // a busy progress thread never sleeps
            }
            work = poller.poll() + messages.push();
        } finally {
            polling.unlock();
        }
        return work + rdma.advance(); // outside the lock, so that another thread can serve messages during a copy
    }

    @Override
    public void sleep(long timeoutNanos) {
        long untilTimer = connections.nanosUntilTimer();
        if (untilTimer > 0) {
            sleep.sleep(Math.min(untilTimer, timeoutNanos));
        } else {
            runTimers(); // and no sleep: a connection that ends here leaves transfers to drop
        }
    }

    @Override
    public void wake() {
        device.wake();
    }

    @Override
    public void expectDepartures() {
        connections.expectDepartures();
    }

    @Override
    public void close() {
        polling.lock();
        connections.lock.lock();
        try {
            if (!closed) {
                closed = true;
                connections.close();
                lockedMemory.cache.close();
                device.close();
            }
        } finally {
            connections.lock.unlock();
            polling.unlock();
        }
    }

    private void runTimers() {
        connections.lock.lock();
        try {
            connections.runTimers();
        } finally {
            connections.lock.unlock();
        }
        lockedMemory.cache.sweep();
    }
}
