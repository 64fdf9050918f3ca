package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.socket.Liveness;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gets exactly one authenticated socket for each peer in use, by dialing it or by accepting its dial. */
public final class Connector {
    /** Who gets the sockets. */
    public interface Owner {
        /** Whether it would take a socket for this peer. It prepares for that, so that the next call cannot fail. */
        boolean needsSocket(int peer);

        /** Takes the socket over. It is in the poller, under the token of a socket that is being set up. */
        void onConnected(int peer, TcpSocket socket);

        /** The reason completes the sentence "PE n ...". */
        void onUnreachable(int peer, String reason);
    }

    private final TransportContext context;
    private final TcpSettings settings;
    private final TcpPoller poller;
    private final TcpListeners listeners;
    private final List<byte[]> encodedEndpoints;
    private final Liveness liveness;
    private final Owner owner;
    private final Acceptor acceptor;
    private final List<Dial> dials = new ArrayList<>();
    private final Map<Integer, TcpHandshake> handshakesByDescriptor = new HashMap<>();
    private long fallbacks;

    /** @param encodedEndpoints where each PE listens, in PE order */
    public Connector(
            TransportContext context,
            TcpSettings settings,
            TcpPoller poller,
            TcpListeners listeners,
            List<byte[]> encodedEndpoints,
            Owner owner) {
        this.context = context;
        this.settings = settings;
        this.poller = poller;
        this.listeners = listeners;
        this.encodedEndpoints = encodedEndpoints;
        this.owner = owner;
        liveness = new Liveness(settings.timeoutSeconds());
        acceptor = new Acceptor(this, context, settings);
        for (TcpSocket listener : listeners.sockets()) {
            poller.add(listener, TcpPoller.READABLE);
        }
    }

    /** A peer's addresses, in the order in which they are dialed. Any thread may call it. */
    public List<TcpEndpoint> endpoints(int peer) {
        return DialingOrder.of(
                TcpEndpoint.decode(encodedEndpoints.get(peer)),
                listeners.endpoints(),
                settings.include().isEmpty());
    }

    /** Starts dialing a peer, unless that is under way. */
    public void dial(int peer) {
        if (dialOf(peer) == null) {
            dials.add(new Dial(this, context, settings, peer, endpoints(peer)));
        }
    }

    public boolean isDialing() {
        return !dials.isEmpty();
    }

    /** Handles an event of a listener, or of a socket that is in its handshake. */
    public void onReady(int descriptor) {
        TcpHandshake handshake = handshakesByDescriptor.get(descriptor);
        if (handshake != null) {
            advance(handshake);
            return;
        }
        for (TcpSocket listener : listeners.sockets()) {
            try {
                if (listener.descriptor() == descriptor) {
                    acceptor.accept(listener);
                }
            } catch (ErrnoException e) {
                context.peerFailed(context.pe(), "cannot take a connection: " + e.getMessage());
                poller.removeAndClose(listener);
            }
        }
    }

    /** Starts and ends the attempts whose time has come. It allocates only while something is being set up. */
    public void checkTimers(long nowNanos) {
        if (isDialing()) {
            for (Dial dial : List.copyOf(dials)) {
                dial.checkTimers(nowNanos);
            }
        }
        acceptor.dropOverdue(nowNanos);
    }

    public void addCounters(Map<String, Long> counters) {
        counters.put("tcp.fallbacks", fallbacks);
        counters.put("tcp.handshakes.open", (long) handshakesByDescriptor.size());
        counters.put("tcp.handshakes.dropped", acceptor.dropped());
    }

    public void close() {
        listeners.close();
        for (TcpHandshake handshake : List.copyOf(handshakesByDescriptor.values())) {
            drop(handshake);
        }
    }

    /**
     * Decides between two dials that cross. One that has not yet sent its proof can still be withdrawn. If both have,
     * the lower PE's wins.
     */
    boolean wouldAccept(int peer) {
        Dial own = dialOf(peer);
        return owner.needsSocket(peer) && (own == null || !own.awaitsVerdict() || peer < context.pe());
    }

    /** Gives the socket to the owner. It allocates nothing, because the other end already counts on the connection. */
    void establish(int peer, TcpHandshake handshake, boolean isFallback) {
        handshakesByDescriptor.remove(handshake.key);
        Dial dial = dialOf(peer);
        if (dial != null) {
            dials.remove(dial);
            dial.cancel();
        }
        fallbacks += isFallback ? 1 : 0;
        owner.onConnected(peer, handshake.socket);
    }

    void giveUp(Dial dial, String reason) {
        dials.remove(dial);
        owner.onUnreachable(dial.peer, reason);
    }

    void register(TcpHandshake handshake, int interest) {
        poller.add(handshake.socket, interest);
        handshakesByDescriptor.put(handshake.key, handshake);
    }

    void awaitInput(TcpHandshake handshake) {
        poller.modify(handshake.socket, TcpPoller.READABLE, TcpPoller.SETTING_UP + handshake.socket.descriptor());
    }

    Liveness liveness() {
        return liveness;
    }

    void drop(TcpHandshake handshake) {
        handshakesByDescriptor.remove(handshake.key, handshake);
        poller.removeAndClose(handshake.socket);
    }

    /** Undoes as much of the start of a handshake as was done before the heap ran out. */
    void abandon(@Nullable TcpSocket socket, @Nullable TcpHandshake handshake) {
        if (handshake != null) {
            drop(handshake);
        } else if (socket != null) {
            socket.close();
        }
    }

    /**
     * A step that runs out of heap may have consumed its input. So the socket is shut down, which needs no heap: both
     * ends then see it end, and the dialer tries again.
     */
    private void advance(TcpHandshake handshake) {
        try {
            handshake.onReady();
        } catch (OutOfMemoryError e) {
            if (!handshake.socket.isEstablished()) {
                handshake.socket.shutDown();
            }
            throw e;
        }
    }

    private @Nullable Dial dialOf(int peer) {
        for (int index = 0; index < dials.size(); index++) {
            if (dials.get(index).peer == peer) {
                return dials.get(index);
            }
        }
        return null;
    }
}
