package dev.jshmem.btl.verbs.connect;

import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.verbs.connect.VerbsConnection.Stage;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.QueuePairShortage;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections on first use, checks idle ones, and ends those that fail. Callers hold {@link #lock}, except where
 * noted.
 *
 * <p>Both ends run the same rules, so it does not matter who starts, or whether both do. An end repeats its stage until it
 * is established, and answers each greeting of a peer that is not.
 *
 * <pre>
 * A: OFFERED  --&gt;  B: READY  --&gt;  A: ESTABLISHED  --&gt;  B: ESTABLISHED
 * </pre>
 */
public final class VerbsConnections {
    private static final long MIN_REPEAT_NANOS = 20_000_000;
    private static final long MAX_REPEAT_NANOS = 1_000_000_000;
    private static final long MAX_TRIAL_REPEAT_NANOS = 100_000_000;

    /** Guards all that posts requests. It is held from a claim to its commit, and never across a wait. */
    public final SpinLock lock = new SpinLock();

    public final DatagramHandshake handshake;

    private final TransportContext context;
    private final VerbsSettings settings;
    private final Device device;
    private final LockedMemory lockedMemory;
    private final SendQueue.Totals totals = new SendQueue.Totals();
    private final @Nullable VerbsConnection[] byPeer;
    private final List<VerbsConnection> all = new ArrayList<>();
    private final LifeChecks lifeChecks = new LifeChecks(all);
    private boolean closed;
    private boolean inTrial;
    private int timedOutLookUps;
    private long established;
    private volatile long nextTimerNanos = System.nanoTime();
    private volatile boolean departing;

    public VerbsConnections(
            TransportContext context,
            VerbsSettings settings,
            Device device,
            Device.Datagrams datagrams,
            LockedMemory lockedMemory) {
        this.context = context;
        this.settings = settings;
        this.device = device;
        this.lockedMemory = lockedMemory;
        byPeer = new VerbsConnection[context.size()];
        handshake = new DatagramHandshake(context.pe(), context.size(), context.secret(), device, datagrams);
    }

    /** Starts to connect if this is the first use. */
    public VerbsConnection to(int pe) {
        VerbsConnection connection = byPeer[pe];
        if (connection == null) {
            connection = open(pe);
            greet(connection);
        }
        return connection;
    }

    /** Needs no lock during the trial. */
    @Nullable
    public VerbsConnection existing(int pe) {
        return byPeer[pe];
    }

    /** From now on a failure is only recorded in its connection, and no connection times out. Needs no lock. */
    public void beginTrial() {
        inTrial = true;
    }

    /** The trial has passed, so a connection that has failed since then fails the job. */
    public void endTrial() {
        inTrial = false;
        all.forEach(this::report);
    }

    /** How often the kernel has waited in vain for a peer's MAC address. Needs no lock during the trial. */
    public int timedOutLookUps() {
        return timedOutLookUps;
    }

    /** The most that one request to this peer may move. Needs no lock. */
    public int maxRequestBytes(int pe) {
        return Math.min(device.address().maxMessageBytes(), handshake.port(pe).maxMessageBytes());
    }

    /**
     * Takes the lock, and posts a signalled WRITE or READ to one of the slots that are kept for them.
     *
     * @return its number, or one that never completes if the connection has ended
     */
    public long postRdma(
            VerbsConnection connection, int opcode, long address, int bytes, int localKey, long remote, int remoteKey) {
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

    public void onDatagram(long completion) {
        DatagramHandshake.Greeting greeting = handshake.received(completion);
        if (greeting == null) {
            return;
        }
        int pe = greeting.pe();
        VerbsConnection connection = byPeer[pe] == null ? open(pe) : byPeer[pe];
        if (connection.stage == Stage.OFFERED && connection.queue != null) {
            try {
                connection.queue.queuePair.connect(handshake.port(pe), greeting.queuePair(), handshake.firstPacket(pe));
                connection.stage = Stage.READY;
            } catch (ErrnoException e) {
                failUnlessTimedOut(connection, e);
            }
        }
        if (!greeting.stage().isBefore(Stage.READY)) {
            establish(connection);
        }
        if (greeting.stage().isBefore(Stage.ESTABLISHED)) {
            greet(connection);
        }
    }

    /** Whether a packet that names this source came by its connection. Such a packet also proves the peer established. */
    public boolean admit(long source, int queuePair) {
        VerbsConnection connection = source >= 0 && source < byPeer.length ? byPeer[(int) source] : null;
        if (connection == null || connection.queue == null || connection.queue.queuePair.number() != queuePair) {
            return false;
        }
        establish(connection);
        connection.heardFrom = true;
        return true;
    }

    /** Handles the completion of a request. The first failure ends the connection, so later ones are ignored. */
    public void onCompletion(long completion) {
        VerbsConnection connection = to(WorkCompletion.peer(completion));
        SendQueue queue = connection.openQueue();
        int status = WorkCompletion.status(completion);
        if (queue != null && status == WorkCompletion.SUCCESS) {
            queue.complete(WorkCompletion.number(completion));
        } else if (queue != null) {
            fail(
                    connection,
                    queue.operation(WorkCompletion.number(completion)) + " ended with "
                            + WorkCompletion.explain(status));
        }
    }

    /** Needs no lock. */
    public long nanosUntilTimer() {
        return nextTimerNanos - System.nanoTime();
    }

    /** Repeats greetings, gives up on silent peers, and probes idle connections. */
    public void runTimers() {
        long now = System.nanoTime();
        nextTimerNanos = departing ? now + LifeChecks.PERIOD_NANOS : lifeChecks.run(now);
        for (int i = 0; i < all.size(); i++) {
            VerbsConnection connection = all.get(i);
            if (!connection.stage.isBefore(Stage.ESTABLISHED)) {
                continue;
            }
            if (connection.dueNanos - now > 0) {
                schedule(connection, connection.dueNanos);
            } else if (inTrial || now - connection.openedNanos < TimeUnit.SECONDS.toNanos(settings.connectSeconds)) {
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
    public void expectDepartures() {
        departing = true;
    }

    /** Reports the peer as lost, and ends the connection. */
    public void fail(VerbsConnection connection, String why) {
        if (!connection.hasEnded()) {
            connection.failure = why;
            report(connection);
        }
        end(connection);
    }

    private void report(VerbsConnection connection) {
        if (connection.failure != null && !departing && !inTrial) {
            context.peerFailed(
                    connection.pe,
                    "is out of reach of PE " + context.pe() + " on " + device.name() + ": " + connection.failure);
        }
    }

    private void end(VerbsConnection connection) {
        if (!connection.hasEnded() && connection.queue != null) {
            connection.queue.destroy();
        }
        connection.stage = Stage.ENDED;
    }

    public void close() {
        closed = true;
        all.forEach(this::end);
    }

    public void addCounters(Map<String, Long> counters) {
        counters.put("verbs.connections", established);
        counters.put("verbs.datagrams.rejected", handshake.rejected());
        counters.put("verbs.sends", totals.sends);
        counters.put("verbs.writes", totals.writes);
        counters.put("verbs.reads", totals.reads);
        counters.put("verbs.inline", totals.inline);
        counters.put("verbs.signalled", totals.signalled);
    }

    private VerbsConnection open(int pe) {
        VerbsConnection connection = new VerbsConnection(pe);
        byPeer[pe] = connection;
        all.add(connection);
        if (closed) {
            end(connection);
        }
        while (connection.queue == null && !connection.hasEnded()) {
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

    private void establish(VerbsConnection connection) {
        if (connection.stage == Stage.READY) {
            connection.stage = Stage.ESTABLISHED;
            established++;
        }
    }

    /** The pause before a repeat is the time waited so far, so that many PEs that greet one do not keep flooding it. */
    private void greet(VerbsConnection connection) {
        if (connection.hasEnded() || connection.queue == null) {
            return;
        }
        try {
            handshake.send(connection.pe, connection.queue.queuePair.number(), connection.stage);
        } catch (ErrnoException e) {
            failUnlessTimedOut(connection, e);
        }
        if (connection.stage.isBefore(Stage.ESTABLISHED)) {
            long now = System.nanoTime();
            long longest = inTrial ? MAX_TRIAL_REPEAT_NANOS : MAX_REPEAT_NANOS;
            schedule(connection, now + Math.clamp(now - connection.openedNanos, MIN_REPEAT_NANOS, longest));
            device.wake(); // the progress thread may have planned a longer sleep
        }
    }

    private void schedule(VerbsConnection connection, long dueNanos) {
        connection.dueNanos = dueNanos;
        if (dueNanos - nextTimerNanos < 0) {
            nextTimerNanos = dueNanos;
        }
    }

    /** On RoCE the kernel first looks for the peer's MAC address. A timeout there is treated like a lost datagram. */
    private void failUnlessTimedOut(VerbsConnection connection, ErrnoException e) {
        if (e.errno() == Errno.ETIMEDOUT) {
            timedOutLookUps++;
        } else {
            failToConnect(connection, e);
        }
    }

    private void failToConnect(VerbsConnection connection, ErrnoException e) {
        fail(
                connection,
                "no connection could be made: " + QueuePairShortage.explain(e, device)
                        + (inTrial ? "." : ". Or use --mca btl ^verbs."));
    }
}
