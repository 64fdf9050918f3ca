package dev.jshmem.btl.verbs;

import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The life of connections: made on first use, watched while idle, ended at a failure. Callers hold {@link #lock}.
 *
 * <p>Both ends run the same rules, so it does not matter who starts, or whether both do. An end repeats its stage until it
 * is established, and answers each greeting of a peer that is not.
 *
 * <pre>
 * A: OFFERED  --&gt;  B: READY  --&gt;  A: ESTABLISHED  --&gt;  B: ESTABLISHED
 * </pre>
 */
final class Connections {
    private static final long MIN_REPEAT_NANOS = 20_000_000;
    private static final long MAX_REPEAT_NANOS = 1_000_000_000;
    private static final long PROBE_NANOS = 1_000_000_000;

    static final int PACKETS = 64;

    /** Guards all that posts requests. It is held from a claim to its commit, and never across a wait. */
    final SpinLock lock = new SpinLock();

    final Handshake handshake;
    final BufferPool packets;

    private final TransportContext context;
    private final Settings settings;
    private final Device device;
    private final LockedMemory lockedMemory;
    private final SendQueue.Totals totals = new SendQueue.Totals();
    private final @Nullable Connection[] byPeer;
    private final List<Connection> all = new ArrayList<>();
    private boolean closed;
    private long established;
    private volatile long nextDutyNanos = System.nanoTime();
    private volatile boolean departing;

    Connections(TransportContext context, Settings settings, Device device, LockedMemory lockedMemory) {
        this.context = context;
        this.settings = settings;
        this.device = device;
        this.lockedMemory = lockedMemory;
        byPeer = new Connection[context.size()];
        handshake = new Handshake(context.pe(), context.size(), context.secret(), device);
        packets = new BufferPool(device, PACKETS, Packet.BYTES);
    }

    /** Starts to connect if this is the first use. */
    Connection to(int pe) {
        Connection connection = byPeer[pe];
        if (connection == null) {
            connection = open(pe);
            greet(connection);
        }
        return connection;
    }

    /** The most that one request to this peer may move. Needs no lock. */
    int maxRequestBytes(int pe) {
        return Math.min(device.address().maxMessageBytes(), handshake.port(pe).maxMessageBytes());
    }

    /**
     * Takes the lock, and posts a signalled WRITE or READ to one of the slots that are kept for them.
     *
     * @return its number, or one that never completes if the connection has ended
     */
    long postRdma(
            Connection connection, int opcode, long address, int bytes, int localKey, long remote, int remoteKey) {
        lock.lock();
        try {
            SendQueue queue = connection.openQueue();
            if (queue != null) {
                return queue.post(opcode, address, bytes, localKey, remote, remoteKey, null, true);
            }
        } catch (ErrnoException e) {
            fail(connection, "an RDMA request was refused: " + e.getMessage() + ".");
        } finally {
            lock.unlock();
        }
        return Long.MAX_VALUE;
    }

    void onDatagram(long completion) {
        Handshake.Greeting greeting = handshake.received(completion);
        if (greeting == null) {
            return;
        }
        int pe = greeting.pe();
        Connection connection = byPeer[pe] == null ? open(pe) : byPeer[pe];
        if (connection.stage == Connection.OFFERED && connection.queue != null) {
            try {
                connection.queue.queuePair.connect(handshake.port(pe), greeting.queuePair(), handshake.firstPacket(pe));
                connection.stage = Connection.READY;
            } catch (ErrnoException e) {
                failUnlessTimedOut(connection, e);
            }
        }
        if (greeting.stage() >= Connection.READY) {
            establish(connection);
        }
        if (greeting.stage() < Connection.ESTABLISHED) {
            greet(connection);
        }
    }

    /** Whether a packet that names this source came by its connection. If so, the peer's end is complete. */
    boolean admit(long source, int queuePair) {
        Connection connection = source >= 0 && source < byPeer.length ? byPeer[(int) source] : null;
        if (connection == null || connection.queue == null || connection.queue.queuePair.number() != queuePair) {
            return false;
        }
        establish(connection);
        return true;
    }

    /** Handles the completion of a request. The first failure ends the queue pair, and the rest merely echo it. */
    void onCompletion(long completion) {
        Connection connection = to(Completion.peer(completion));
        SendQueue queue = connection.openQueue();
        int status = Completion.status(completion);
        if (queue != null && status == Completion.SUCCESS) {
            queue.complete(Completion.number(completion));
        } else if (queue != null) {
            fail(
                    connection,
                    queue.operation(Completion.number(completion)) + " ended with " + Completion.explain(status));
        }
    }

    /** Needs no lock. */
    long nanosUntilDuty() {
        return nextDutyNanos - System.nanoTime();
    }

    /** Repeats greetings, gives up on silent peers, and probes idle connections. */
    void doDuties() {
        long now = System.nanoTime();
        nextDutyNanos = now + PROBE_NANOS;
        for (int i = 0; i < all.size(); i++) {
            Connection connection = all.get(i);
            if (connection.stage == Connection.ENDED) {
                continue;
            }
            if (connection.dueNanos - now > 0) {
                schedule(connection, connection.dueNanos);
            } else if (connection.stage == Connection.ESTABLISHED) {
                probe(connection);
                connection.dueNanos = now + PROBE_NANOS;
            } else if (now - connection.openedNanos < TimeUnit.SECONDS.toNanos(settings.connectSeconds)) {
                greet(connection);
            } else {
                fail(
                        connection,
                        "it did not answer within btl_verbs_connect_timeout, " + settings.connectSeconds
                                + " s. If it is alive, choose a port that leads there with btl_verbs_device and"
                                + " btl_verbs_gid_index, or use --mca btl ^verbs.");
            }
        }
    }

    /** Needs no lock. */
    void expectDepartures() {
        departing = true;
    }

    /** Reports the peer as lost, and ends the connection. */
    void fail(Connection connection, String why) {
        if (!departing && connection.stage != Connection.ENDED) {
            context.peerFailed(
                    connection.pe, "is out of reach of PE " + context.pe() + " on " + device.name() + ": " + why);
        }
        end(connection);
    }

    void end(Connection connection) {
        if (connection.stage != Connection.ENDED && connection.queue != null) {
            connection.queue.destroy();
        }
        connection.outbox.discard();
        connection.stage = Connection.ENDED;
    }

    void close() {
        closed = true;
        all.forEach(this::end);
    }

    void addCounters(Map<String, Long> counters) {
        counters.put("verbs.connections", established);
        counters.put("verbs.datagrams.rejected", handshake.rejected());
        counters.put("verbs.sends", totals.sends);
        counters.put("verbs.writes", totals.writes);
        counters.put("verbs.reads", totals.reads);
        counters.put("verbs.inline", totals.inline);
        counters.put("verbs.signalled", totals.signalled);
    }

    private Connection open(int pe) {
        Connection connection = new Connection(pe, new Outbox(context.pe(), packets));
        byPeer[pe] = connection;
        all.add(connection);
        if (closed) {
            end(connection);
        }
        while (connection.queue == null && connection.stage != Connection.ENDED) {
            try {
                connection.queue = new SendQueue(pe, device.createReliable(), totals);
            } catch (ErrnoException e) {
                if (!LockedMemory.isLacking(e) || !lockedMemory.makeRoom()) {
                    failToConnect(connection, e);
                }
            }
        }
        return connection;
    }

    private void establish(Connection connection) {
        if (connection.stage == Connection.READY) {
            connection.stage = Connection.ESTABLISHED;
            connection.dueNanos = System.nanoTime() + PROBE_NANOS;
            established++;
        }
    }

    /** The pause before a repeat is the time waited so far, so a crowd that calls on one PE thins out. */
    private void greet(Connection connection) {
        if (connection.stage == Connection.ENDED || connection.queue == null) {
            return;
        }
        try {
            handshake.send(connection.pe, connection.queue.queuePair.number(), connection.stage);
        } catch (ErrnoException e) {
            failUnlessTimedOut(connection, e);
        }
        if (connection.stage < Connection.ESTABLISHED) {
            long now = System.nanoTime();
            schedule(connection, now + Math.clamp(now - connection.openedNanos, MIN_REPEAT_NANOS, MAX_REPEAT_NANOS));
            device.wake(); // the progress thread may have planned a longer sleep
        }
    }

    private void schedule(Connection connection, long dueNanos) {
        connection.dueNanos = dueNanos;
        if (dueNanos - nextDutyNanos < 0) {
            nextDutyNanos = dueNanos;
        }
    }

    /**
     * Nothing tells a PE that only waits that its peer has died. An empty WRITE needs no key, and the peer's adapter
     * answers it for as long as the process exists, even if that is stopped.
     */
    private void probe(Connection connection) {
        SendQueue queue = connection.openQueue();
        if (queue != null && !departing && !queue.awaitsCompletion() && queue.hasRoom()) {
            queue.post(Abi.IBV_WR_RDMA_WRITE, 0, 0, 0, 0, 0, null, true);
        }
    }

    /** On RoCE the kernel first looks for the peer's MAC address. A timeout there is a loss, and the repeats mend it. */
    private void failUnlessTimedOut(Connection connection, ErrnoException e) {
        if (e.errno() != Errno.ETIMEDOUT) {
            failToConnect(connection, e);
        }
    }

    private void failToConnect(Connection connection, ErrnoException e) {
        fail(connection, "no connection could be made: " + LockedMemory.explain(e) + ". Or use --mca btl ^verbs.");
    }
}
