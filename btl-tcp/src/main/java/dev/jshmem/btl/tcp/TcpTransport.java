package dev.jshmem.btl.tcp;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reaches every PE, through one socket for each peer in use. */
final class TcpTransport implements Transport {
    /** While one peer keeps a thread busy, or is the only one, the whole set is looked at once in this many turns. */
    private static final int TURNS_PER_SCAN = 16;

    private static final long MAX_SLEEP_MILLIS = 250;
    private static final long DIALING_SLEEP_MILLIS = 25;
    private static final long COLLISION_NAP_NANOS = 20_000;

    private final int me;
    private final Poller poller = new Poller();
    private final Packer packer = new Packer(poller);
    private final PollLease lease = new PollLease();
    private final Switchboard board;
    private final Optional<OneSided> streams;
    private final AtomicBoolean wakeRequested = new AtomicBoolean();
    private final Poller.Events sleepEvents = new Poller.Events();

    /** Held by the one thread that reads sockets. It guards the next four fields. */
    private final SpinLock serving = new SpinLock();

    private final Poller.Events scanEvents = new Poller.Events();
    private int turns;
    private boolean closed;

    /** A connection whose receive threw. It may hold frames that were read, of which epoll knows nothing. */
    private @Nullable Connection unfinished;

    // Hints, which any thread may overwrite.

    /** Where the next message is likeliest. Reading it directly saves a system call on each round trip. */
    private @Nullable Connection likeliest;

    private @Nullable Thread progressThread;
    private boolean scanIsDue;
    private boolean dialing;
    private boolean collided;

    TcpTransport(TransportContext context, Settings settings, Listeners listeners, List<byte[]> cards) {
        me = context.pe();
        board = new Switchboard(context, settings, poller, listeners, cards);
        streams = Optional.of(new Streams(board, serving));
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
        return "it listens on " + board.endpoints(pe) + ", and long transfers are streamed";
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        serving.lock();
        try {
            board.addCounters(counters);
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
        return board.connection(pe).claimMessage(lane, bytes);
    }

    @Override
    public void commit(int pe, Lane lane, long address) {
        Connection connection = board.connection(pe);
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
    public void push() {
        Connection latest = packer.push();
        if (latest != null) {
            likeliest = latest;
        }
    }

    @Override
    public int progress() {
        if (lease.isPolled() && Thread.currentThread().equals(progressThread)) {
            return 0; // a thread that polls takes a long transfer over, or it would spin on the core that moves it
        }
        if (!serving.tryLock()) {
            collided = true;
            return 0;
        }
        try {
            if (closed) {
                return 0;
            }
            Connection first = unfinished != null ? unfinished : likeliest;
            int work = first == null ? 0 : receive(first);
            if (first != null && first.awaitsRoom()) {
                scanIsDue = true;
            }
            boolean othersMayHaveWork = first == null || board.established() != 1 || dialing;
            if (scanIsDue || ++turns % TURNS_PER_SCAN == 0 || (work == 0 && othersMayHaveWork)) {
                work += scan();
            }
            return work;
        } finally {
            serving.unlock();
        }
    }

    /** A peer that awaited a reply may ask again at once. One that only sends loses nothing by a wake-up. */
    @Override
    public boolean isWorthLingering() {
        Connection last = likeliest;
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
        progressThread = Thread.currentThread();
        long start = System.nanoTime();
        if (!napWhileOthersPoll(start + timeoutNanos)) {
            if (collided) { // the thread that serves may need this core to finish, and epoll would not wait for it
                collided = false;
                Threads.nap(COLLISION_NAP_NANOS);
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
        poller.ring();
    }

    @Override
    public void expectDepartures() {
        board.expectDepartures();
        push();
    }

    @Override
    public void close() {
        serving.lock();
        try {
            closed = true;
            board.close();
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
            packer.push(); // nobody watches its timer meanwhile
            scanIsDue = true;
            collided = false;
        }
        return false;
    }

    /** Leaves hints for the {@link #progress()} that follows. */
    private void awaitEvents(long timeoutMillis) {
        int count = poller.await(sleepEvents, timeoutMillis);
        boolean onePeerSpoke = false;
        for (int index = 0; index < count; index++) {
            long token = sleepEvents.token(index);
            if (token == Poller.TIMER) {
                packer.onTimer();
            } else if (token == Poller.DOORBELL) {
                poller.acknowledge(token);
            } else if (count == 1 && token < Poller.SETTING_UP && sleepEvents.flags(index) == Poller.READABLE) {
                likeliest = board.existing((int) token);
                onePeerSpoke = true;
            }
        }
        if (!onePeerSpoke) {
            scanIsDue = true;
        }
    }

    private int scan() {
        scanIsDue = false;
        int work = 0;
        int count = poller.await(scanEvents, 0);
        for (int index = 0; index < count; index++) {
            long token = scanEvents.token(index);
            if (token >= Poller.SETTING_UP) {
                int before = board.established();
                board.onReady((int) token);
                work += board.established() - before;
            } else if (token >= 0) {
                work += serve(board.connection((int) token), scanEvents.flags(index));
            }
        }
        work += board.tend();
        dialing = board.isDialing();
        return work;
    }

    private int serve(Connection connection, int flags) {
        int work = 0;
        if ((flags & Poller.WRITABLE) != 0) {
            connection.stream();
            scanIsDue = true; // a direct read would not notice that there is room again
            work++;
        }
        if (flags != Poller.WRITABLE) {
            likeliest = connection;
            work += receive(connection);
        }
        return work;
    }

    private int receive(Connection connection) {
        unfinished = connection;
        int reads = connection.receive();
        unfinished = null;
        return reads;
    }
}
