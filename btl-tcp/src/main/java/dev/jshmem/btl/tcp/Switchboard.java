package dev.jshmem.btl.tcp;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Makes connections on first use, gives each exactly one socket, and watches over them. Apart from {@link #connection}
 * and {@link #existing}, it is for the thread that holds the serving lock.
 */
final class Switchboard {
    private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** A peer that leaves because of another's failure, or of a global exit, is not the cause. This lets the news win. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final TransportContext context;
    private final Settings settings;
    private final Poller poller;
    private final Listeners listeners;
    private final List<byte[]> cards;
    private final Reception reception;
    private final Liveness liveness;
    private final AtomicReferenceArray<@Nullable Connection> byPeer;

    /** Made by any thread, and not yet in {@link #connections}. Each peer passes through once. */
    private final Queue<Connection> fresh = new ConcurrentLinkedQueue<>();

    private final List<Connection> connections = new ArrayList<>();
    private final Map<Integer, Dial> dialsByPeer = new HashMap<>();
    private final Map<Integer, Handshake> handshakesByDescriptor = new HashMap<>();
    private long nextCheckNanos = System.nanoTime();
    private int established;
    private int givenUp;
    private long fallbacks;
    private volatile boolean departuresExpected;

    Switchboard(TransportContext context, Settings settings, Poller poller, Listeners listeners, List<byte[]> cards) {
        this.context = context;
        this.settings = settings;
        this.poller = poller;
        this.listeners = listeners;
        this.cards = cards;
        reception = new Reception(this, context, settings);
        liveness = new Liveness(settings.timeoutSeconds());
        byPeer = new AtomicReferenceArray<>(context.size());
        for (Socket listener : listeners.sockets()) {
            poller.add(listener, Poller.READABLE);
        }
    }

    Connection connection(int peer) {
        Connection connection = byPeer.get(peer);
        return connection != null ? connection : create(peer);
    }

    @Nullable
    Connection existing(int peer) {
        return byPeer.get(peer);
    }

    List<Endpoint> endpoints(int peer) {
        return Endpoint.inDialingOrder(Endpoint.decode(cards.get(peer)), listeners.endpoints());
    }

    int established() {
        return established;
    }

    boolean isDialing() {
        return !dialsByPeer.isEmpty();
    }

    void expectDepartures() {
        departuresExpected = true;
    }

    /** Handles an event of a listener, or of a socket that is in its handshake. */
    void onReady(int descriptor) {
        Handshake handshake = handshakesByDescriptor.get(descriptor);
        if (handshake != null) {
            handshake.onReady();
            return;
        }
        for (Socket listener : listeners.sockets()) {
            try {
                if (listener.descriptor() == descriptor) {
                    reception.accept(listener);
                }
            } catch (ErrnoException e) {
                poller.removeAndClose(listener);
                context.peerFailed(context.pe(), "cannot take a connection: " + e.getMessage());
            }
        }
    }

    /**
     * Does what depends on time. Events come first, or a PE that was paused would blame its peers for the silence. Returns
     * the number of connections that it gave up, which finishes their puts.
     */
    int tend() {
        givenUp = 0;
        for (Connection connection; (connection = fresh.poll()) != null; ) {
            connections.add(connection);
            if (connection.needsSocket()) {
                dialsByPeer.put(
                        connection.peer, new Dial(this, context, settings, connection, endpoints(connection.peer)));
            }
        }
        long now = System.nanoTime();
        if (isDialing()) {
            for (Dial dial : List.copyOf(dialsByPeer.values())) {
                dial.tend(now);
            }
        }
        if (now - nextCheckNanos >= 0) {
            nextCheckNanos = now + CHECK_INTERVAL_NANOS;
            reception.dropOverdue(now);
            for (int index = 0; index < connections.size(); index++) {
                check(connections.get(index), now);
            }
        }
        return givenUp;
    }

    /**
     * Settles two dials that cross. One that has not yet sent its proof can still be withdrawn. If both have, the lower
     * PE's wins.
     */
    boolean wouldAccept(int peer) {
        Connection connection = byPeer.get(peer);
        Dial own = dialsByPeer.get(peer);
        return (connection == null || connection.needsSocket())
                && (own == null || !own.awaitsVerdict() || peer < context.pe());
    }

    void establish(int peer, Handshake handshake, boolean isFallback) {
        handshakesByDescriptor.remove(handshake.socket.descriptor());
        Dial dial = dialsByPeer.remove(peer);
        if (dial != null) {
            dial.cancel();
        }
        established++;
        fallbacks += isFallback ? 1 : 0;
        liveness.watch(handshake.socket);
        connection(peer).attach(handshake.socket);
    }

    void giveUp(Connection connection, String reason) {
        dialsByPeer.remove(connection.peer);
        connection.lose(reason);
        givenUp++;
    }

    void watch(Handshake handshake, int interest) {
        poller.add(handshake.socket, interest);
        handshakesByDescriptor.put(handshake.socket.descriptor(), handshake);
    }

    /** For a dial that has connected, and may now wait long for a paused peer. */
    void awaitInput(Handshake handshake) {
        liveness.watch(handshake.socket);
        poller.modify(handshake.socket, Poller.READABLE, Poller.SETTING_UP + handshake.socket.descriptor());
    }

    boolean isCut(Socket socket) {
        return liveness.isCut(socket);
    }

    void drop(Handshake handshake) {
        handshakesByDescriptor.remove(handshake.socket.descriptor());
        poller.removeAndClose(handshake.socket);
    }

    void addCounters(Map<String, Long> counters) {
        long sent = 0;
        long received = 0;
        for (Connection connection : connections) {
            sent += connection.bytesSent();
            received += connection.bytesReceived();
        }
        counters.put("tcp.connections", (long) established);
        counters.put("tcp.fallbacks", fallbacks);
        counters.put("tcp.handshakes.open", (long) handshakesByDescriptor.size());
        counters.put("tcp.handshakes.dropped", reception.dropped());
        counters.put("tcp.bytes.sent", sent);
        counters.put("tcp.bytes.received", received);
    }

    void close() {
        listeners.close();
        for (Handshake handshake : List.copyOf(handshakesByDescriptor.values())) {
            drop(handshake);
        }
        connections.addAll(fresh);
        for (Connection connection : connections) {
            connection.close();
        }
    }

    private synchronized Connection create(int peer) {
        Connection connection = byPeer.get(peer);
        if (connection == null) {
            connection = new Connection(peer, context, poller);
            byPeer.set(peer, connection);
            fresh.add(connection);
            poller.ring();
        }
        return connection;
    }

    private void check(Connection connection, long nowNanos) {
        Socket socket = connection.socket();
        if (socket != null && liveness.isCut(socket)) {
            giveUp(connection, liveness.describeCut(context.pe()));
        }
        if (!departuresExpected) {
            connection.reportLoss(nowNanos, GRACE_NANOS);
        }
    }
}
