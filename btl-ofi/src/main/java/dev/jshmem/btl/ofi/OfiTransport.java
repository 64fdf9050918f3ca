package dev.jshmem.btl.ofi;

import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.ProgressSleep;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.btl.ofi.peer.LivenessChecks;
import dev.jshmem.btl.ofi.peer.OfiPeer;
import dev.jshmem.btl.ofi.peer.OfiPeers;
import dev.jshmem.btl.ofi.peer.OfiPoller;
import dev.jshmem.btl.ofi.peer.PacketHeader;
import dev.jshmem.btl.packet.PacketFormat;
import dev.jshmem.btl.packet.PacketSender;
import dev.jshmem.btl.packet.PacketTransport;
import dev.jshmem.btl.rdma.Rdma;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches peers through one endpoint: assembles the parts, and runs the rounds of progress. */
final class OfiTransport implements PacketTransport, OfiPeers.Events {
    private static final String COUNTERS = "ofi.";

    /** Above this, rxm sends a packet in several steps. */
    private static final int MAX_PACKET_BYTES = 16 << 10;

    private static final int MAX_TRANSFER_REQUESTS = 256;
    private static final int POLLS_PER_CLOCK_READING = 64;

    private final TransportContext context;
    private final FabricEndpoint endpoint;
    private final OfiSleep events;
    private final ProgressSleep sleep;
    private final LockedMemory lockedMemory;
    private final PacketFormat format;
    private final BufferPool packets;
    private final OfiPeers peers;
    private final PacketSender messages;
    private final OfiPoller poller;
    private final LivenessChecks liveness;
    private final Rdma rdma;
    private final Optional<OneSided> oneSided;

    /** Held while completions are taken and messages delivered. */
    private final SpinLock polling = new SpinLock();

    // Under polling.
    private int polls;
    private boolean closed;

    private volatile boolean receivesAreDue;

    /** A hint, read without a lock. */
    private @Nullable Thread progressThread;

    /** As {@link OfiPeers.Shape} says. The endpoint stays the caller's to close if this throws. */
    OfiTransport(
            TransportContext context,
            OfiSettings settings,
            FabricEndpoint endpoint,
            Map<Integer, byte[]> names,
            int maxMessageBytes) {
        this.context = context;
        this.endpoint = endpoint;
        int size = context.size();
        int packetBytes = Math.min(MAX_PACKET_BYTES, maxMessageBytes & -MAX_HEADER_BYTES);
        format = new PacketFormat(PacketHeader.BYTES, packetBytes - PacketFormat.OVERHEAD_BYTES);
        OfiNic nic = new OfiNic(endpoint);
        events = new OfiSleep(endpoint);
        try {
            sleep = new ProgressSleep(events, new PollLease(OfiSleep.PACKING_NANOS));
            lockedMemory = new LockedMemory(context.pe(), nic, settings.cacheBytes());
            packets = new BufferPool(nic, sendBuffers(size), format.bytes());
            int requests = sendBuffers(size) + MAX_TRANSFER_REQUESTS;
            peers = new OfiPeers(context, endpoint, nic, this, new OfiPeers.Shape(names, maxMessageBytes, requests));
            messages = new PacketSender(size, endpoint.lock, format, packets, peers::to);
            liveness = new LivenessChecks(peers, settings.timeoutSeconds());
            rdma = new Rdma(
                    new Rdma.Shape("ofi", size, MAX_TRANSFER_REQUESTS, settings.rdmaBytes()),
                    new OfiNetwork(context, endpoint, peers, sleep),
                    lockedMemory,
                    sleep);
            poller = new OfiPoller(peers, nic, format, context.receiver());
        } catch (RuntimeException e) {
            endpoint.close(); // now, since the collector may free the buffers that it has
            events.close();
            throw e;
        }
        oneSided = Optional.of(rdma);
    }

    static int maxCompletions(int size) {
        return sendBuffers(size) + MAX_TRANSFER_REQUESTS + OfiPeers.CONTROL_PACKETS + OfiPoller.MAX_RECEIVES;
    }

    /** A packet that is being filled takes one, so a larger job gets more. */
    private static int sendBuffers(int size) {
        return Math.clamp(2L * size, 64, 512);
    }

    /** Until {@link #endTrial()}, only the attempt may use the transport. */
    PathTrial.Attempt beginTrial(Collection<Integer> partners) {
        List<OfiPeer> probed = new ArrayList<>();
        endpoint.lock.lock();
        try {
            for (int pe : partners) {
                BufferPool.Buffer packet = Objects.requireNonNull(packets.take());
                packet.length = format.bytes();
                probed.add(peers.to(pe));
                probed.getLast().probeWith(packet);
            }
        } finally {
            endpoint.lock.unlock();
        }
        return new OfiTrial(context, endpoint.port.toString(), probed, this::serve);
    }

    void endTrial() {
        poller.endTrial();
        endpoint.lock.lock();
        try {
            peers.endTrial();
        } finally {
            endpoint.lock.unlock();
        }
    }

    @Override
    public boolean reaches(int pe) {
        return peers.reaches(pe);
    }

    @Override
    public Optional<OneSided> oneSided() {
        return oneSided;
    }

    @Override
    public String describe(int pe) {
        return "through " + endpoint.port;
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        endpoint.lock.lock();
        try {
            peers.addCounters(COUNTERS, counters);
            poller.addCounters(COUNTERS, counters);
            messages.addCounters(COUNTERS, counters);
        } finally {
            endpoint.lock.unlock();
        }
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
    public boolean appends() {
        return true;
    }

    @Override
    public boolean tryAppend(int pe, long head, long first, long second) {
        return messages.tryAppend(pe, head, first, second);
    }

    @Override
    public int progress() {
        boolean onProgressThread = Thread.currentThread().equals(progressThread);
        // A thread that polls does the work, and would otherwise wait for a lock that one on its own core holds.
        if ((onProgressThread && sleep.lease.isPolled()) || !polling.tryLock()) {
            sleep.roundWasSkipped();
            return 0;
        }
        int work;
        try {
            if (closed) {
                return 0;
            } else if (++polls % POLLS_PER_CLOCK_READING == 0) {
                events.extendNap(System.nanoTime());
                runTimersIfDue(); // a busy progress thread never sleeps
            }
            work = serve();
        } finally {
            polling.unlock();
        }
        work += rdma.advance(); // outside the lock, so that another thread can serve messages during a copy
        if (work > 0) {
            events.noteWork();
        }
        if (!onProgressThread) {
            sleep.requestRound(); // this round may have taken the event that it waits for, and left work behind
        }
        return work;
    }

    @Override
    public boolean isWorthLingering() {
        return !sleep.lease.isPolled();
    }

    @Override
    public void sleep(long timeoutNanos) {
        progressThread = Thread.currentThread();
        long nanos = Math.min(timeoutNanos, liveness.nanosUntilDue());
        if (nanos <= 0) {
            runTimersIfDue(); // and no sleep, since there may be probes to send
            return;
        }
        events.expectRetry(peers.needsRetry() || receivesAreDue);
        sleep.sleep(nanos);
    }

    @Override
    public void wake() {
        events.wake();
    }

    @Override
    public void requestRound() {
        sleep.requestRound();
    }

    @Override
    public void onPosted() {
        events.noteWork();
        if (!Thread.currentThread().equals(progressThread)) {
            sleep.requestRound();
        }
    }

    @Override
    public void startPackingTimer() {
        events.startPackingTimer();
    }

    @Override
    public void expectDepartures() {
        peers.expectDepartures();
        push();
    }

    @Override
    public void close() {
        polling.lock();
        try {
            if (!closed) {
                closed = true;
                peers.stop();
                lockedMemory.cache.close();
                events.close();
            }
        } finally {
            polling.unlock();
        }
    }

    /** Takes what has arrived, and sends what is due. */
    private int serve() {
        int work = poller.poll() + messages.push() + peers.advance();
        boolean due = !poller.postReceives(work == 0);
        if (due != receivesAreDue) {
            receivesAreDue = due;
        }
        return work;
    }

    private void runTimersIfDue() {
        if (liveness.nanosUntilDue() > 0) {
            return;
        }
        endpoint.lock.lock();
        try {
            if (liveness.nanosUntilDue() <= 0) { // another thread may have been first
                liveness.run();
            }
        } finally {
            endpoint.lock.unlock();
        }
        lockedMemory.cache.sweep();
    }
}
