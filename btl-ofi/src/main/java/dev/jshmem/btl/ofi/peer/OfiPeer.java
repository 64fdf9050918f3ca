package dev.jshmem.btl.ofi.peer;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;

import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.ofi.fabric.FabricQueues;
import dev.jshmem.btl.ofi.peer.FabricRequest.Kind;
import dev.jshmem.btl.packet.PacketPath;
import dev.jshmem.btl.rdma.RdmaPath;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is under way with one peer: counters and short lists, made on first use.
 *
 * <p>A provider buffers without limit what arrives while no receive is posted. So at most {@link #WINDOW} packets of
 * messages are on their way, and every packet says how many of the peer's have been taken. Taking one never waits for
 * room, so the window always opens again. Packets without messages may pass the window, and are few.
 *
 * <p>A lost peer fails the job, so its requests are not taken back, and their buffers not reused.
 */
public final class OfiPeer implements PacketPath, RdmaPath {
    static final int WINDOW = 32;

    private static final String CLOSED_MEMORY =
            ". If it is alive, it may have closed the arena of its exposed memory. Keep that open until free().";

    public final int pe;

    /** Whether {@link OfiPeers} will call {@link #advance()}. */
    boolean listed;

    // For LivenessChecks.
    boolean heardFrom;
    int silentSeconds;
    int refusedSeconds;

    /** Its packets that cannot be delivered yet, lowest number first. For the thread that polls. */
    EarlyPackets.@Nullable Copy early;

    private final OfiPeers peers;
    private final long fabricAddress;
    private final PostQueue queue;

    // Counts of packets, which wrap around.
    private int sent;
    private int takenByPeer;
    private int taken;
    private int takenAsTold;

    private int heldPackets;
    private boolean controlUnderWay;
    private boolean probeDue;
    private boolean answerDue;
    private boolean connectionTestDue;
    private long probes;
    private volatile long answers;

    /** Whether a packet or a completion has ever come. */
    private boolean reached;

    private boolean refused;
    private boolean refusedSinceTest;
    private int failedTests;
    private int postedSends;
    private int postedTransfers;
    private volatile boolean ended;
    private volatile @Nullable String failure;

    OfiPeer(OfiPeers peers, int pe, long fabricAddress) {
        this.peers = peers;
        this.pe = pe;
        this.fabricAddress = fabricAddress;
        queue = new PostQueue(peers.requests, peers.endpoint.port.sendsFollowWrites());
    }

    @Override
    public boolean discards() {
        return failure != null || peers.queues.isClosed();
    }

    @Override
    public boolean hasRoom() {
        return sent - takenByPeer < WINDOW && !discards();
    }

    @Override
    public int heldPackets() {
        return heldPackets;
    }

    /** Never, since a send may be a system call, and a request is often followed by a flush. */
    @Override
    public boolean sendsAtOnce() {
        return false;
    }

    @Override
    public void onHeldBack() {
        peers.events.startPackingTimer();
    }

    @Override
    public void send(Buffer packet) {
        heldPackets++;
        send(Kind.MESSAGES, packet, 0);
    }

    @Override
    public boolean isEstablished() {
        return !discards();
    }

    @Override
    public boolean hasEnded() {
        return ended || peers.hasStopped();
    }

    @Override
    public boolean hasCompleted(long number) {
        return queue.hasCompleted(number);
    }

    @Override
    public int maxRequestBytes() {
        return peers.maxMessageBytes;
    }

    @Override
    public long post(boolean put, long address, int bytes, long localKey, RemoteRegion region, long offset) {
        peers.endpoint.lock.lock();
        try {
            if (discards()) {
                return Long.MAX_VALUE;
            }
            FabricRequest request = peers.requests.take(this, put ? Kind.WRITE : Kind.READ, address, bytes, localKey);
            request.remote = peers.endpoint.port.demands(FI_MR_VIRT_ADDR)
                    ? region.address(offset)
                    : region.offsetInRegistration(offset);
            request.remoteKey = region.key();
            long number = queue.addTransfer(request);
            postWaiting();
            return number;
        } finally {
            peers.endpoint.lock.unlock();
        }
    }

    /** No provider must be able to take a request back, so this closes the whole endpoint. */
    @Override
    public void abort(String why) {
        peers.stop(this, why);
    }

    /** Why it counts as lost, or null. Needs no lock. */
    public @Nullable String failure() {
        return failure;
    }

    /** Has a probe sent that is later than this call, and returns its number. */
    public long probe() {
        probeDue = true;
        peers.list(this);
        return probes + 1;
    }

    /** Sends the first probe, in a packet that is padded to its length. */
    public void probeWith(Buffer packet) {
        probes++;
        heldPackets++;
        send(Kind.MESSAGES, packet, PacketHeader.CONTROL | PacketHeader.PROBE);
    }

    /** Needs no lock. */
    public boolean hasAnswered(long probe) {
        return answers >= probe;
    }

    boolean owesAnswer() {
        return probeDue || answers < probes;
    }

    /**
     * Has an empty packet sent. A provider tells of a connection that has ended only by refusing the next post.
     *
     * @return how many such tests were refused since a post was last taken or a packet came
     */
    int testConnection() {
        if (refusedSinceTest && looksDisconnected()) {
            failedTests++;
        }
        refusedSinceTest = false;
        connectionTestDue = peers.endpoint.port.isConnected();
        peers.list(this);
        return failedTests;
    }

    /** Whether a provider with connections, which has reached the peer before, takes nothing though it is idle. */
    boolean looksDisconnected() {
        return reached && refused && postedSends == 0 && postedTransfers == 0 && peers.endpoint.port.isConnected();
    }

    /** The number of the packet that is to be delivered next. Only the thread that polls changes it. */
    int expected() {
        return taken;
    }

    /** Takes the header of the {@link #expected()} packet. */
    void take(long packet) {
        int flags = PacketHeader.flags(packet);
        taken++;
        takenByPeer = PacketHeader.taken(packet);
        heardFrom = true;
        reached = true;
        failedTests = 0;
        answerDue |= (flags & PacketHeader.PROBE) != 0;
        if ((flags & PacketHeader.ANSWER) != 0) {
            answers = probes;
        }
        if (controlFlags() != 0) {
            peers.list(this);
        }
    }

    /** Sends what is due, and repeats refused posts. Returns whether it must be called again. */
    boolean advance() {
        int flags = controlFlags();
        Buffer packet = flags == 0 ? null : peers.controlPackets.take();
        if (packet != null) {
            controlUnderWay = true;
            answerDue = false;
            connectionTestDue = false;
            if ((flags & PacketHeader.PROBE) != 0) {
                probeDue = false;
                probes++;
            }
            packet.length = PacketHeader.BYTES;
            send(Kind.CONTROL, packet, flags);
        } else {
            postWaiting();
        }
        return !discards() && (refused || controlFlags() != 0);
    }

    /** @param error 0 for a success */
    void onCompletion(FabricRequest request, int error) {
        boolean transfer = request.packet == null;
        if (error != 0) {
            lose(request.kind.description + " ended with " + peers.queues.explain(error)
                    + (transfer ? CLOSED_MEMORY : "."));
        } else if (transfer) {
            heardFrom = true;
            queue.onTransferSucceeded(request);
        }
        reached = true;
        if (transfer) {
            postedTransfers--;
            ended = failure != null && postedTransfers == 0;
        } else {
            onSent(request);
        }
        postWaiting();
    }

    void lose(String why) {
        if (failure == null) {
            failure = why;
            ended = postedTransfers == 0;
            peers.report(this);
        }
    }

    /** The flags of the control packet that should leave now, or 0. */
    private int controlFlags() {
        int flags = (probeDue && answers == probes ? PacketHeader.PROBE : 0) | (answerDue ? PacketHeader.ANSWER : 0);
        boolean due = flags != 0 || connectionTestDue || taken - takenAsTold >= WINDOW / 2;
        return due && !controlUnderWay && !discards() ? flags | PacketHeader.CONTROL : 0;
    }

    private void send(Kind kind, Buffer packet, int flags) {
        PacketHeader.write(packet.address, peers.token, peers.me, flags, sent++, taken);
        takenAsTold = taken;
        FabricRequest request = peers.requests.take(this, kind, packet.address, packet.length, packet.localKey);
        request.packet = packet;
        queue.addSend(request, (flags & PacketHeader.ANSWER) != 0);
        postWaiting();
    }

    private void onSent(FabricRequest request) {
        postedSends--;
        if (request.kind == Kind.MESSAGES) {
            heldPackets--;
        } else {
            controlUnderWay = false;
            if (controlFlags() != 0) {
                peers.list(this);
            }
        }
        Objects.requireNonNull(request.packet).release();
        peers.requests.release(request);
    }

    private void postWaiting() {
        refused = false;
        for (FabricRequest request; !refused && !discards() && (request = queue.next()) != null; ) {
            // Not a control packet, whose completion may tell of a dead peer.
            boolean injects = request.kind == Kind.MESSAGES && request.bytes <= peers.endpoint.port.injectBytes();
            long status = injects
                    ? peers.queues.inject(fabricAddress, request.address, request.bytes)
                    : request.post(peers.queues, fabricAddress);
            if (status == 0) {
                onPosted(request);
                if (injects) {
                    onSent(request);
                }
            } else if (status == FabricQueues.AGAIN) {
                refused = true;
                refusedSinceTest = true;
                peers.onRefused(this);
            } else {
                lose(request.kind.description + " was refused: " + peers.queues.explain((int) -status) + ".");
            }
        }
    }

    private void onPosted(FabricRequest request) {
        queue.onPosted(request);
        refusedSeconds = 0;
        failedTests = 0;
        if (request.packet == null) {
            postedTransfers++;
        } else {
            postedSends++;
        }
        peers.onPosted(request.kind);
    }
}
