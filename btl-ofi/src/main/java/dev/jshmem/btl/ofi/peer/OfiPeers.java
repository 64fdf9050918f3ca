package dev.jshmem.btl.ofi.peer;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.Nic;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.btl.ofi.fabric.FabricQueues;
import dev.jshmem.btl.ofi.peer.FabricRequest.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers of one endpoint: their addresses, what they share, and the report of one that is lost. */
public final class OfiPeers {
    /** Each peer has one control packet under way at most. */
    public static final int CONTROL_PACKETS = 256;

    private static final long NO_ADDRESS = -1;

    /** What the progress thread must hear of. All are called under the lock. */
    public interface Events {
        /** There is work that no completion will announce. */
        void requestRound();

        /** The provider has a new request, which may need more polling than its descriptor announces. */
        void onPosted();

        void startPackingTimer();
    }

    /**
     * What the job decides.
     *
     * @param names by PE, the endpoints of the peers that this PE reaches
     * @param maxMessageBytes the least of all their limits
     * @param maxRequests the most packets of messages, writes and reads under way
     */
    public record Shape(Map<Integer, byte[]> names, int maxMessageBytes, int maxRequests) {}

    final int me;
    final long token;
    final int maxMessageBytes;
    final FabricEndpoint endpoint;
    final FabricQueues queues;
    final FabricRequest.Pool requests;
    final BufferPool controlPackets;
    final Events events;

    /** Those in use. It only grows. */
    final List<OfiPeer> all;

    private final TransportContext context;
    private final long[] addresses;
    private final @Nullable OfiPeer[] byPe;

    /** Those with something to send or to repeat. */
    private final ArrayDeque<OfiPeer> listed;

    private volatile boolean anyListed;
    private volatile boolean stopped;
    private volatile boolean departing;
    private volatile boolean closedExposedMemory;
    private boolean inTrial = true;
    private long sends;
    private long writes;
    private long reads;
    private long refusals;

    public OfiPeers(TransportContext context, FabricEndpoint endpoint, Nic nic, Events events, Shape shape) {
        this.context = context;
        this.endpoint = endpoint;
        this.events = events;
        me = context.pe();
        token = token(context.secret());
        queues = endpoint.queues;
        maxMessageBytes = shape.maxMessageBytes();
        requests = new FabricRequest.Pool(shape.maxRequests() + CONTROL_PACKETS);
        controlPackets = new BufferPool(nic, CONTROL_PACKETS, PacketHeader.BYTES);
        all = new ArrayList<>(shape.names().size());
        listed = new ArrayDeque<>(shape.names().size());
        byPe = new OfiPeer[context.size()];
        addresses = new long[context.size()];
        Arrays.fill(addresses, NO_ADDRESS);
        shape.names().forEach((pe, name) -> addresses[pe] = endpoint.insert(name));
    }

    /** Needs no lock. */
    public boolean reaches(int pe) {
        return pe >= 0 && pe < addresses.length && addresses[pe] != NO_ADDRESS;
    }

    public OfiPeer to(int pe) {
        OfiPeer peer = byPe[pe];
        if (peer == null) {
            peer = new OfiPeer(this, pe, addresses[pe]);
            byPe[pe] = peer;
            all.add(peer);
        }
        return peer;
    }

    /** Takes the lock. Sends the control packets that are due, repeats refused posts, and returns how many were posted. */
    public int advance() {
        if (!anyListed) {
            return 0;
        }
        endpoint.lock.lock();
        try {
            long before = sends + writes + reads;
            for (int left = listed.size(); left > 0; left--) {
                OfiPeer peer = listed.element(); // it stays listed if the post throws
                peer.listed = peer.advance();
                listed.remove();
                if (peer.listed) {
                    listed.add(peer);
                }
            }
            anyListed = !listed.isEmpty();
            return (int) (sends + writes + reads - before);
        } finally {
            endpoint.lock.unlock();
        }
    }

    /** Whether {@link #advance()} has work left, for which no event will come. Needs no lock. */
    public boolean needsRetry() {
        return anyListed;
    }

    /** Until now a failure was only recorded in its peer. */
    public void endTrial() {
        inTrial = false;
        all.forEach(this::report);
    }

    /** Needs no lock. */
    public void expectDepartures() {
        departing = true;
    }

    /** Needs no lock. */
    public boolean isDeparting() {
        return departing;
    }

    /** From now on a lost peer is put down to this, since an access to that memory can break a connection. Needs no lock. */
    public void onExposedMemoryClosed() {
        closedExposedMemory = true;
    }

    /** Takes the lock. See {@link OfiPeer#testConnection()}. */
    public int testConnection(OfiPeer peer) {
        endpoint.lock.lock();
        try {
            int failedTests = peer.testConnection();
            events.requestRound();
            return failedTests;
        } finally {
            endpoint.lock.unlock();
        }
    }

    /** Closes the endpoint because of one peer. Call it without the lock. */
    public void stop(OfiPeer cause, String why) {
        endpoint.lock.lock();
        try {
            cause.lose(why);
        } finally {
            endpoint.lock.unlock();
            stop();
        }
    }

    /** Closes the endpoint. Call it without the lock. */
    public void stop() {
        endpoint.close();
        stopped = true;
    }

    /** Whether the provider has let go of all memory. Needs no lock. */
    public boolean hasStopped() {
        return stopped;
    }

    public void addCounters(String prefix, Map<String, Long> counters) {
        counters.put(prefix + "peers", (long) all.size());
        counters.put(prefix + "sends", sends);
        counters.put(prefix + "writes", writes);
        counters.put(prefix + "reads", reads);
        counters.put(prefix + "retries", refusals);
    }

    /** The caller is in a round of progress, which ends with {@link #advance()}, or has asked for one. */
    void list(OfiPeer peer) {
        if (!peer.listed) {
            peer.listed = true;
            listed.add(peer);
            anyListed = true;
        }
    }

    void onRefused(OfiPeer peer) {
        refusals++;
        if (!peer.listed) {
            list(peer);
            events.requestRound();
        }
    }

    void onPosted(Kind kind) {
        switch (kind) {
            case MESSAGES, CONTROL -> sends++;
            case WRITE -> writes++;
            case READ -> reads++;
        }
        events.onPosted();
    }

    void report(OfiPeer peer) {
        String why = peer.failure();
        if (why != null && !departing && !inTrial) {
            String cause = closedExposedMemory
                    ? " PE " + me + " has closed the arena of its exposed memory. Keep that open until free()."
                    : "";
            context.peerFailed(
                    peer.pe, "is out of reach of PE " + me + " through " + endpoint.port + ": " + why + cause);
            events.requestRound(); // to drop what waits for it
        }
    }

    /** A hash, since the token travels in the clear and other transports rely on the secret. */
    private static long token(byte[] secret) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(secret);
            return ByteBuffer.wrap(digest.digest("ofi".getBytes(StandardCharsets.US_ASCII)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
