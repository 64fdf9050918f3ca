package dev.jshmem.btl.tcp;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.linux.Syscall;
import dev.jshmem.linux.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reaches every PE, through one socket for each peer in use. */
final class TcpTransport implements Transport {
    /** While one peer keeps a thread busy, or is the only peer, epoll is asked only once in this many turns. */
    private static final int TURNS_PER_SCAN = 16;

    private static final long MAX_SLEEP_MILLIS = 250;
    private static final long DIALING_SLEEP_MILLIS = 25;
    private static final long LOCK_TAKEN_NAP_NANOS = 20_000;

    private final int me;
    private final TcpPoller poller = new TcpPoller();
    private final Packer packer = new Packer(poller);
    private final PollLease lease = new PollLease();
    private final TcpConnections connections;
    private final Optional<OneSided> streams;
    private final AtomicBoolean wakeRequested = new AtomicBoolean();
    private final TcpPoller.Events sleepEvents = new TcpPoller.Events();

    /** Held by the one thread that reads sockets. It guards the next four fields. */
    private final SpinLock serving = new SpinLock();

    private final TcpPoller.Events scanEvents = new TcpPoller.Events();
    private int turns;
    private boolean closed;

    /** A connection whose receive threw. It may hold frames that were read, of which epoll knows nothing. */
    private @Nullable TcpConnection unfinished;

    // Hints, which any thread may overwrite.

    /** Where the next message is likeliest. Reading it directly saves a system call on each round trip. */
    private @Nullable TcpConnection likeliest;

    private @Nullable Thread progressThread;
    private boolean scanIsDue;
    private boolean dialing;
    private boolean foundLockTaken;

    TcpTransport(
            TransportContext context, TcpSettings settings, TcpListeners listeners, List<byte[]> encodedEndpoints) {
        me = context.pe();
        connections = new TcpConnections(context, settings, poller, listeners, encodedEndpoints);
        streams = Optional.of(new Streams(connections, serving, lease));
    }

    @Override
    public boolean reaches(int pe) {
        return pe != me;
    }

    @Override
    public Optional<OneSided> oneSided() {
        return streams;
    }

    @Override
    public String describe(int pe) {
        return "it listens on " + connections.connector.endpoints(pe) + ", and long transfers are streamed";
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        serving.lock();
        try {
            connections.addCounters(counters);
        } finally {
            serving.unlock();
        }
    }

    @Override
    public int maxPayloadBytes() {
        return Frame.MAX_PAYLOAD_BYTES;
    }

    @Override
    public int replyWindowBytes() {
        return Outbound.REPLY_WINDOW_BYTES;
    }

    @Override
    public long claim(int pe, Lane lane, int bytes) {
        return connections.to(pe).claimMessage(lane, bytes);
    }

    @Override
    public void commit(int pe, Lane lane, long address) {
        TcpConnection connection = connections.to(pe);
        try {
            if (lane == Lane.REPLY) {
                connection.noteReply();
            } else if (!connection.packed) {
                packer.add(connection);
            }
            connection.outbound.commit();
        } finally {
            connection.lock.unlock();
        }
    }

    @Override
    public boolean appends() {
        return true;
    }

    @Override
    public boolean tryAppend(int pe, long head, long first, long second) {
        TcpConnection connection = connections.to(pe);
        connection.lock.lock();
        try {
            if (!connection.packed) {
                packer.add(connection);
            }
            return connection.outbound.extendRun(head, first, second)
                    || connection.outbound.startRun(head, first, second);
        } finally {
            connection.lock.unlock();
        }
    }

    @Override
    public void push() {
        TcpConnection latest = packer.push();
        if (latest != null) {
            likeliest = latest;
        }
    }

    @Override
    public int progress() {
        if (lease.isPolled() && Thread.currentThread().equals(progressThread)) {
            return 0; // the polling thread does the work, instead of spinning on a core that this one may share
        }
        if (!serving.tryLock()) {
            foundLockTaken = true;
            return 0;
        }
        try {
            if (closed) {
                return 0;
            }
            TcpConnection first = unfinished != null ? unfinished : likeliest;
            int work = first == null ? 0 : receive(first);
            if (first != null && first.awaitsRoom()) {
                scanIsDue = true;
            }
            boolean othersMayHaveWork = first == null || connections.established() != 1 || dialing;
            if (scanIsDue || ++turns % TURNS_PER_SCAN == 0 || (work == 0 && othersMayHaveWork)) {
                work += scan();
            }
            return work;
        } finally {
            serving.unlock();
        }
    }

    /**
     * A peer that got a reply may ask again at once. One that only sends does not wait, so a wake-up costs it nothing.
     */
    @Override
    public boolean isWorthLingering() {
        TcpConnection last = likeliest;
        return last != null && last.wasAnswered() && !lease.isPolled();
    }

    @Override
    public void beginPolling() {
        lease.beginPolling();
    }

    @Override
    public void endPolling() {
        lease.endPolling();
    }

    @Override
    public void sleep(long timeoutNanos) {
        if (progressThread == null) {
            progressThread = Thread.currentThread();
            Syscall.prepareCallsWithoutErrno(); // on this thread, so that it does not delay the program's start
        }
        long start = System.nanoTime();
        if (!napWhileOthersPoll(start + timeoutNanos)) {
            // Another thread had the serving lock, and may need this core. Epoll would return its events at once.
            if (foundLockTaken) {
                foundLockTaken = false;
                Threads.nap(LOCK_TAKEN_NAP_NANOS);
            }
            long limitMillis = dialing ? DIALING_SLEEP_MILLIS : MAX_SLEEP_MILLIS;
            awaitEvents(Math.clamp(TimeUnit.NANOSECONDS.toMillis(timeoutNanos), 1, limitMillis));
            napWhileOthersPoll(start + timeoutNanos);
        }
        wakeRequested.set(false);
    }

    @Override
    public void wake() {
        wakeRequested.set(true);
        poller.wake();
    }

    @Override
    public void expectDepartures() {
        connections.expectDepartures();
        push();
    }

    @Override
    public void close() {
        serving.lock();
        try {
            closed = true;
            connections.close();
            poller.close();
        } finally {
            serving.unlock();
        }
    }

    /** Returns true if the sleep is over: it was woken, or its time is up. */
    private boolean napWhileOthersPoll(long deadlineNanos) {
        for (long nap; (nap = lease.nextNapNanos()) > 0; ) {
            if (wakeRequested.get() || System.nanoTime() - deadlineNanos >= 0) {
                return true;
            }
            Threads.nap(nap);
            packer.push(); // this thread is not in epoll, so it would miss the packer's timer
            scanIsDue = true;
            foundLockTaken = false;
        }
        return false;
    }

    /** Leaves hints for the {@link #progress()} that follows. */
    private void awaitEvents(long timeoutMillis) {
        int count = poller.await(sleepEvents, timeoutMillis);
        boolean onePeerIsReadable = false;
        for (int index = 0; index < count; index++) {
            long token = sleepEvents.token(index);
            if (token == TcpPoller.TIMER) {
                packer.onTimer();
            } else if (token == TcpPoller.WAKE_UP) {
                poller.acknowledge(token);
            } else if (count == 1 && token < TcpPoller.SETTING_UP && sleepEvents.flags(index) == TcpPoller.READABLE) {
                likeliest = connections.existing((int) token);
                onePeerIsReadable = true;
            }
        }
        if (!onePeerIsReadable) {
            scanIsDue = true;
        }
    }

    private int scan() {
        scanIsDue = false;
        int work = 0;
        int count = poller.await(scanEvents, 0);
        for (int index = 0; index < count; index++) {
            long token = scanEvents.token(index);
            if (token >= TcpPoller.SETTING_UP) {
                int before = connections.established();
                connections.connector.onReady((int) token);
                work += connections.established() - before;
            } else if (token >= 0) {
                work += serve(connections.to((int) token), scanEvents.flags(index));
            } else if (token == TcpPoller.TIMER && !lease.isPolled()) {
                packer.onTimer(); // a busy progress thread never sleeps, and one that naps sends by itself
            }
        }
        work += connections.checkTimers();
        dialing = connections.connector.isDialing();
        return work;
    }

    private int serve(TcpConnection connection, int flags) {
        int work = 0;
        if ((flags & TcpPoller.WRITABLE) != 0) {
            connection.stream();
            scanIsDue = true; // a direct read would not notice that there is room again
            work++;
        }
        if (flags != TcpPoller.WRITABLE) {
            likeliest = connection;
            work += receive(connection);
        }
        return work;
    }

    private int receive(TcpConnection connection) {
        unfinished = connection;
        int reads = connection.receive();
        unfinished = null;
        return reads;
    }
}
