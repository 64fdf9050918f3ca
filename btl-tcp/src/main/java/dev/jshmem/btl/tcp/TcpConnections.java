package dev.jshmem.btl.tcp;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.connect.Connector;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.btl.tcp.socket.Liveness;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connections by peer. It makes each on first use, and reports those that are lost. Any thread may call {@link
 * #to}, {@link #existing} and {@link #expectDepartures}. The rest needs the serving lock.
 */
final class TcpConnections implements Connector.Owner {
    private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /**
     * A loss is reported only after this long. The peer may have left because of another PE's failure or a global exit,
     * and the notice of that real cause should arrive first.
     */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    final Connector connector;

    private final TransportContext context;
    private final TcpPoller poller;
    private final Liveness liveness;

    /** A plain array with fences, since an atomic one costs each message another load and a check of the class. */
    private final @Nullable TcpConnection[] byPeer;

    /** Made by any thread, and not yet in {@link #all}. Each peer passes through once. */
    private final Queue<TcpConnection> fresh = new ConcurrentLinkedQueue<>();

    private final List<TcpConnection> all = new ArrayList<>();
    private long nextCheckNanos = System.nanoTime();
    private int established;
    private int givenUp;
    private volatile boolean departuresExpected;

    TcpConnections(
            TransportContext context,
            TcpSettings settings,
            TcpPoller poller,
            TcpListeners listeners,
            List<byte[]> encodedEndpoints) {
        this.context = context;
        this.poller = poller;
        liveness = new Liveness(settings.timeoutSeconds());
        byPeer = new TcpConnection[context.size()];
        connector = new Connector(context, settings, poller, listeners, encodedEndpoints, this);
    }

    TcpConnection to(int peer) {
        TcpConnection connection = existing(peer);
        return connection != null ? connection : create(peer);
    }

    @Nullable
    TcpConnection existing(int peer) {
        TcpConnection connection = byPeer[peer];
        VarHandle.acquireFence();
        return connection;
    }

    int established() {
        return established;
    }

    void expectDepartures() {
        departuresExpected = true;
    }

    /**
     * Dials for new connections, and does what depends on time. Call it after handling the sockets' events, or a PE
     * that was paused would time out peers whose answers are waiting to be read.
     *
     * @return the number of connections that it gave up, which finishes their puts
     */
    int checkTimers() {
        givenUp = 0;
        for (TcpConnection connection; (connection = fresh.peek()) != null; fresh.poll()) { // adding may throw
            if (connection.needsSocket()) {
                connector.dial(connection.peer);
            }
            all.add(connection);
        }
        long now = System.nanoTime();
        boolean checkIsDue = now - nextCheckNanos >= 0;
        if (checkIsDue) {
            nextCheckNanos = now + CHECK_INTERVAL_NANOS;
            for (int index = 0; index < all.size(); index++) {
                check(all.get(index), now);
            }
        }
        if (checkIsDue || connector.isDialing()) {
            connector.checkTimers(now);
        }
        return givenUp;
    }

    @Override
    public boolean needsSocket(int peer) {
        return to(peer).needsSocket();
    }

    @Override
    public void onConnected(int peer, TcpSocket socket) {
        established++;
        to(peer).attach(socket);
    }

    @Override
    public void onUnreachable(int peer, String reason) {
        to(peer).lose(reason);
        givenUp++;
    }

    void addCounters(Map<String, Long> counters) {
        long sent = 0;
        long received = 0;
        for (TcpConnection connection : all) {
            sent += connection.bytesSent();
            received += connection.bytesReceived();
        }
        counters.put("tcp.connections", (long) established);
        connector.addCounters(counters);
        counters.put("tcp.bytes.sent", sent);
        counters.put("tcp.bytes.received", received);
    }

    /** Returns when every turn of writing that had begun has ended. */
    void awaitWriters() {
        for (TcpConnection connection : all) {
            connection.lock.lock();
            connection.lock.unlock();
        }
    }

    void close() {
        connector.close();
        all.addAll(fresh);
        for (TcpConnection connection : all) {
            connection.close();
        }
    }

    private synchronized TcpConnection create(int peer) {
        TcpConnection connection = byPeer[peer];
        if (connection == null) {
            connection = new TcpConnection(peer, context, poller);
            fresh.add(connection); // first, since it may throw, and a connection that is not in here is never dialed
            VarHandle.releaseFence();
            byPeer[peer] = connection;
            poller.wake();
        }
        return connection;
    }

    private void check(TcpConnection connection, long nowNanos) {
        TcpSocket socket = connection.socket();
        if (socket != null && liveness.isCut(socket)) {
            onUnreachable(connection.peer, liveness.describeCut(context.pe()));
        }
        if (!departuresExpected) {
            connection.reportLoss(nowNanos, GRACE_NANOS);
        }
    }
}
