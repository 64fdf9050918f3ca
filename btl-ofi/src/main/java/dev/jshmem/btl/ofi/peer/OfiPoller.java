package dev.jshmem.btl.ofi.peer;

import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.nic.Nic;
import dev.jshmem.btl.ofi.fabric.FabricQueues;
import dev.jshmem.btl.packet.PacketFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * Takes completions from the provider, and delivers each peer's packets by their numbers. For one thread at a time, which
 * holds the endpoint's lock only between deliveries.
 */
public final class OfiPoller {
    public static final int MAX_RECEIVES = 128;

    private final OfiPeers peers;
    private final FabricQueues queues;
    private final SpinLock lock;
    private final PacketFormat format;
    private final Receiver receiver;
    private final EarlyPackets early;
    private final UnreportedWork unreported = new UnreportedWork();

    /** Its free buffers are those that the provider has yet to take. */
    private final BufferPool buffers;

    private final MemorySegment contexts;
    private final int postThreshold;

    // Fields and not locals, so that an exception from the receiver does not lose the rest of the batch.
    private int next;
    private int count;

    private int emptied;
    private boolean inTrial = true;

    /** Whether packets that came during the trial still wait. */
    private boolean trialLeftPackets;

    // Under the endpoint's lock.
    private long reordered;
    private long rejected;

    public OfiPoller(OfiPeers peers, Nic nic, PacketFormat format, Receiver receiver) {
        this.peers = peers;
        this.format = format;
        this.receiver = receiver;
        queues = peers.queues;
        lock = peers.endpoint.lock;
        early = new EarlyPackets(format.bytes());
        int receives = Math.clamp(peers.endpoint.port.maxReceives(), 1, MAX_RECEIVES);
        buffers = new BufferPool(nic, receives, format.bytes());
        contexts = Arena.ofAuto().allocate((long) receives * FabricQueues.CONTEXT_BYTES, FabricQueues.CONTEXT_BYTES);
        emptied = receives;
        postThreshold = receives / 4;
        postReceives(true);
    }

    /** Until now messages were kept back: a peer that has seen the trial's end may send them before this PE can serve. */
    public void endTrial() {
        inTrial = false;
        trialLeftPackets = true;
    }

    /** Returns the amount of work. */
    public int poll() {
        int work = trialLeftPackets ? deliverAllEarly() : 0;
        work += next == count ? refill() : 0;
        for (; next < count; work++) {
            handle(next++);
        }
        return work;
    }

    /**
     * Gives the provider the buffers that have been emptied, and returns whether it took all. Unless the caller
     * is idle or a quarter are empty, it leaves them for later, so that an answer can leave first.
     */
    public boolean postReceives(boolean idle) {
        if (emptied == 0 || (!idle && emptied < postThreshold)) {
            return true;
        }
        lock.lock();
        try {
            for (Buffer buffer; (buffer = buffers.take()) != null; emptied--) {
                long context = contexts.address() + (long) buffer.index * FabricQueues.CONTEXT_BYTES;
                long status = queues.receive(buffer.address, format.bytes(), buffer.localKey, context);
                if (status != 0) {
                    buffer.release();
                    queues.check("fi_recv", status == FabricQueues.AGAIN ? 0 : status);
                    return false;
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Under the endpoint's lock. */
    public void addCounters(String prefix, Map<String, Long> counters) {
        counters.put(prefix + "reordered", reordered);
        counters.put(prefix + "rejected", rejected);
    }

    /** Takes the next batch. Returns 1 if the provider seems to have done work that it does not report, and else 0. */
    private int refill() {
        lock.lock();
        try {
            boolean timed = unreported.timesNextPoll();
            long start = timed ? System.nanoTime() : 0;
            count = queues.poll();
            next = 0;
            if (timed) {
                return unreported.onTimedPoll(count, System.nanoTime() - start) ? 1 : 0;
            }
            unreported.onUntimedPoll(count);
            return 0;
        } finally {
            lock.unlock();
        }
    }

    private void handle(int completion) {
        long context = queues.context(completion);
        long offset = context - contexts.address();
        if (offset < 0 || offset >= contexts.byteSize()) {
            complete(context);
            return;
        }
        Buffer buffer = buffers.get(offset / FabricQueues.CONTEXT_BYTES);
        try {
            // A receive fails if a stranger's packet is too long, or if a peer dies. The checks on peers find that.
            receive(buffer.address, queues.error() == 0 ? queues.length(completion) : 0);
        } finally {
            buffer.release();
            emptied++;
        }
    }

    private void complete(long context) {
        lock.lock();
        try {
            FabricRequest request = peers.requests.withContext(context);
            if (request != null && request.peer != null) {
                request.peer.onCompletion(request, queues.error());
            } else {
                rejected++; // some providers report a refused access at its target too
            }
        } finally {
            lock.unlock();
        }
    }

    private void receive(long packet, int bytes) {
        OfiPeer peer;
        boolean deliverable;
        lock.lock();
        try {
            if (bytes < PacketHeader.BYTES || PacketHeader.token(packet) != peers.token) {
                rejected++;
                return;
            }
            int source = PacketHeader.source(packet);
            if (!peers.reaches(source)
                    || PacketHeader.number(packet) - peers.to(source).expected() < 0) {
                throw PacketFormat.malformed(source, bytes);
            }
            peer = peers.to(source);
            deliverable = tryTake(peer, packet);
            reordered += PacketHeader.number(packet) - peer.expected() > 0 ? 1 : 0;
        } finally {
            lock.unlock();
        }
        if (deliverable) {
            deliver(peer, packet, bytes);
            deliverEarly(peer);
        } else {
            early.keep(peer, packet, bytes);
        }
    }

    /** Under the endpoint's lock. */
    private boolean tryTake(OfiPeer peer, long packet) {
        boolean due = PacketHeader.number(packet) == peer.expected() && !(inTrial && holdsMessages(packet));
        if (due) {
            peer.take(packet);
        }
        return due;
    }

    private void deliver(OfiPeer peer, long packet, int bytes) {
        if (holdsMessages(packet)) {
            format.deliver(peer.pe, packet, bytes, receiver);
        }
    }

    private int deliverEarly(OfiPeer peer) {
        int delivered = 0;
        for (EarlyPackets.Copy copy; (copy = peer.early) != null; delivered++) {
            lock.lock();
            try {
                if (!tryTake(peer, copy.memory.address())) {
                    break;
                }
            } finally {
                lock.unlock();
            }
            early.removeFirst(peer, copy);
            deliver(peer, copy.memory.address(), copy.bytes);
        }
        return delivered;
    }

    private int deliverAllEarly() {
        OfiPeer[] known;
        lock.lock();
        try {
            known = peers.all.toArray(new OfiPeer[0]);
        } finally {
            lock.unlock();
        }
        int delivered = 0;
        for (OfiPeer peer : known) {
            delivered += deliverEarly(peer);
        }
        trialLeftPackets = false;
        return delivered;
    }

    private static boolean holdsMessages(long packet) {
        return PacketHeader.flags(packet) == 0;
    }
}
