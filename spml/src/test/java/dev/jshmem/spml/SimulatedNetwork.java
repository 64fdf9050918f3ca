package dev.jshmem.spml;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A transport in memory that uses every freedom of the contract. By a seed, it delays messages, has no room, declines
 * transfers and reorders them. A test can also hold back one kind of traffic. One monitor guards all of it.
 */
public final class SimulatedNetwork implements TransportProvider, TransportOffer {
    /** The name of the bulk protocol in counters. */
    public static final String BULK = "bulk";

    public static final int MAX_PAYLOAD_BYTES = 256;
    public static final int MIN_BULK_BYTES = 1024;
    public static final int MAX_QUEUED_REQUESTS = 8;

    /** How bulk data moves, after the three real transports. */
    public enum Kind {
        /** The heap is mapped. A copy of exposed memory is done at once, and so passes messages. */
        KERNEL_COPY,
        /** A transfer starts at some time, and then travels in order with the messages. */
        STREAM,
        /** A transfer passes messages. A put lands in any order, at the latest before the next message. */
        RDMA
    }

    private final Kind kind;
    private final Random random;
    private final Endpoint[] endpoints;
    private final Connection[][] connections;
    private final Map<Long, MemorySegment> claims = new HashMap<>();
    private boolean erratic;
    private boolean shutDown;
    private Runnable afterEachStep = () -> {};

    public SimulatedNetwork(Kind kind, int size, long seed) {
        this.kind = kind;
        random = new Random(seed);
        endpoints = new Endpoint[size];
        connections = new Connection[size][size];
        for (int source = 0; source < size; source++) {
            for (int target = 0; target < size; target++) {
                connections[source][target] = new Connection(source, target);
            }
        }
    }

    /** From now on, the seed decides what is delayed and declined. Until then, everything happens as soon as it can. */
    public synchronized void beErratic() {
        erratic = true;
    }

    /** Has a check run after each change that the network makes to memory. */
    public synchronized void afterEachStep(Runnable check) {
        afterEachStep = check;
    }

    /** Delivers no message from one PE to another, as if the target were stopped, until {@link #releaseAll()}. */
    public synchronized void holdMessages(int source, int target) {
        connections[source][target].messagesHeld = true;
    }

    /** Lets no started transfer from one PE to another move, until {@link #releaseAll()}. */
    public synchronized void holdTransfers(int source, int target) {
        connections[source][target].transfersHeld = true;
    }

    public synchronized void releaseAll() {
        forEachConnection(connection -> connection.messagesHeld = connection.transfersHeld = false);
        for (Endpoint endpoint : endpoints) {
            endpoint.wake();
        }
    }

    /** Returns when all that is not held back has been delivered. */
    public synchronized void settle() {
        for (int work = 1; work > 0; ) {
            work = 0;
            for (Endpoint endpoint : endpoints) {
                work += endpoint.progress() + (endpoint.hasWork() ? 1 : 0);
            }
        }
    }

    /** The requests that have been sent and not delivered. */
    public synchronized int queuedRequests(int source, int target) {
        return connections[source][target].requests.size();
    }

    /** Sends any words as a message, as a faulty peer could. */
    public synchronized void inject(int source, int target, long... words) {
        MemorySegment message = copyOf(MemorySegment.ofArray(words));
        connections[source][target].send(Lane.REPLY, message);
    }

    synchronized void shutDown() {
        shutDown = true;
    }

    @Override
    public List<String> names() {
        return List.of("simulated");
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public TransportOffer offer(OfferContext context, boolean requested) {
        return this;
    }

    @Override
    public byte[] address() {
        return new byte[0];
    }

    @Override
    public void withdraw() {}

    @Override
    public boolean mapsHostOf(int pe) {
        return kind == Kind.KERNEL_COPY && endpoints.length > 1;
    }

    @Override
    public boolean anyPeRegistersHeap() {
        return endpoints.length > 1;
    }

    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached) {
        Endpoint endpoint = new Endpoint(context);
        endpoints[context.pe()] = endpoint;
        context.shareProblem(""); // all endpoints exist after this
        return Optional.of(endpoint);
    }

    private boolean byChance(int percent) {
        return erratic && random.nextInt(100) < percent;
    }

    private void forEachConnection(Consumer<Connection> action) {
        for (Connection[] row : connections) {
            List.of(row).forEach(action);
        }
    }

    private static MemorySegment allocate(long bytes) {
        return Arena.ofAuto().allocate(bytes, Long.BYTES);
    }

    private static MemorySegment copyOf(MemorySegment data) {
        return allocate(data.byteSize()).copyFrom(data);
    }

    /** What is on its way from one PE to another. */
    private final class Connection {
        private final int source;
        private final int target;
        private final ArrayDeque<Runnable> requests = new ArrayDeque<>();
        private final ArrayDeque<Runnable> replies = new ArrayDeque<>();
        private final List<BulkTransfer> started = new ArrayList<>();

        /** RDMA puts that have finished, and are not yet in the target's memory. */
        private final List<Runnable> landing = new ArrayList<>();

        private boolean messagesHeld;
        private boolean transfersHeld;

        Connection(int source, int target) {
            this.source = source;
            this.target = target;
        }

        void send(Lane lane, MemorySegment message) {
            List<Runnable> earlierPuts = List.copyOf(landing);
            enqueue(lane, () -> {
                for (Runnable put : earlierPuts.reversed()) {
                    land(put);
                }
                endpoints[target].context.receiver().onMessage(source, message.address(), (int) message.byteSize());
                message.fill((byte) -1); // it is valid only during the call
            });
        }

        boolean canDeliver() {
            return !messagesHeld && !(requests.isEmpty() && replies.isEmpty());
        }

        boolean canMove() {
            return !landing.isEmpty() || (!transfersHeld && !started.isEmpty());
        }

        /** One step of the target. */
        void deliver() {
            boolean reply = requests.isEmpty() || (!replies.isEmpty() && random.nextBoolean());
            (reply ? replies : requests).remove().run();
            afterEachStep.run();
            endpoints[source].wake(); // a get may have finished
        }

        /** One step of the source's adapter. */
        void move() {
            if (!landing.isEmpty() && (transfersHeld || started.isEmpty() || random.nextBoolean())) {
                land(landing.get(random.nextInt(landing.size())));
            } else {
                run(started.remove(random.nextInt(started.size())));
            }
        }

        void run(BulkTransfer transfer) {
            long remote = transfer.region().address(transfer.offset());
            Runnable access;
            if (transfer.isPut()) {
                MemorySegment data = allocate(transfer.bytes());
                boolean read = transfer.buffer().read(transfer.position(), data.address(), data.byteSize());
                access = () -> MemorySegment.copy(data, 0, Memory.ALL, remote, read ? data.byteSize() : 0);
            } else {
                access = () -> {
                    transfer.buffer().write(remote, transfer.position(), transfer.bytes());
                    transfer.finish();
                };
            }
            boolean put = transfer.isPut(); // a get that has finished belongs to its caller again
            if (kind == Kind.STREAM) {
                enqueue(Lane.REQUEST, access);
            } else if (kind == Kind.RDMA && put) {
                landing.add(access);
            } else {
                access.run();
                afterEachStep.run();
            }
            if (put) {
                transfer.finish();
            }
        }

        private void land(Runnable put) {
            if (landing.remove(put)) {
                put.run();
                afterEachStep.run();
            }
        }

        private void enqueue(Lane lane, Runnable delivery) {
            (lane == Lane.REQUEST ? requests : replies).add(delivery);
            endpoints[target].wake();
        }
    }

    /** One PE's transport. It reaches exposed memory in bulk, and the heap only by stores or messages. */
    private final class Endpoint implements Transport, OneSided {
        private final TransportContext context;
        private final int me;
        private final Semaphore wakeUps = new Semaphore(0);
        private final PollLease lease = new PollLease();
        private volatile Thread progressThread;

        Endpoint(TransportContext context) {
            this.context = context;
            me = context.pe();
        }

        @Override
        public boolean reaches(int pe) {
            return true;
        }

        @Override
        public long attach(int pe) {
            return kind == Kind.KERNEL_COPY
                    ? endpoints[pe].context.symmetricMemory().address()
                    : 0;
        }

        @Override
        public Optional<OneSided> oneSided() {
            return Optional.of(this);
        }

        @Override
        public String describe(int pe) {
            return kind.name();
        }

        @Override
        public int maxPayloadBytes() {
            return MAX_PAYLOAD_BYTES;
        }

        @Override
        public int replyWindowBytes() {
            return 4 * Transport.replyCost(MAX_PAYLOAD_BYTES);
        }

        @Override
        public long claim(int pe, Lane lane, int bytes) {
            synchronized (SimulatedNetwork.this) {
                if (lane == Lane.REQUEST && (queuedRequests(me, pe) >= MAX_QUEUED_REQUESTS || byChance(20))) {
                    return 0;
                }
                MemorySegment message = allocate(bytes);
                claims.put(message.address(), message);
                return message.address();
            }
        }

        @Override
        public void commit(int pe, Lane lane, long address) {
            synchronized (SimulatedNetwork.this) {
                connections[me][pe].send(lane, claims.remove(address));
            }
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
        public int progress() {
            if (lease.isPolled() && Thread.currentThread().equals(progressThread)) {
                return 0;
            }
            synchronized (SimulatedNetwork.this) {
                int work = 0;
                for (int pe = 0; pe < endpoints.length && !shutDown; pe++) {
                    for (; connections[pe][me].canDeliver() && !byChance(70); work++) {
                        connections[pe][me].deliver();
                    }
                    for (; connections[me][pe].canMove() && !byChance(70); work++) {
                        connections[me][pe].move();
                    }
                }
                return work;
            }
        }

        @Override
        public void sleep(long timeoutNanos) {
            progressThread = Thread.currentThread();
            try {
                if (wakeUps.tryAcquire(hasWork() ? 10_000 : timeoutNanos, TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void wake() {
            wakeUps.release();
        }

        @Override
        public void expectDepartures() {}

        @Override
        public void close() {}

        @Override
        public String name() {
            return BULK;
        }

        @Override
        public Capabilities capabilities() {
            return new Capabilities(
                    Thresholds.all(MIN_BULK_BYTES), kind == Kind.STREAM, kind == Kind.KERNEL_COPY, true, NEVER);
        }

        @Override
        public Optional<Registration> register(MemorySegment memory, Protection protection) {
            return Optional.of(new Registration() {
                @Override
                public long key() {
                    return 1;
                }

                @Override
                public void close() {}
            });
        }

        @Override
        public Outcome start(BulkTransfer transfer) {
            synchronized (SimulatedNetwork.this) {
                Connection connection = connections[me][transfer.pe()];
                if (byChance(20)) {
                    return Outcome.DECLINED;
                } else if (kind == Kind.KERNEL_COPY) {
                    connection.run(transfer);
                    return Outcome.DONE;
                }
                connection.started.add(transfer);
                wake();
                return Outcome.STARTED;
            }
        }

        @Override
        public void cancel(BulkTransfer transfer) {
            synchronized (SimulatedNetwork.this) {
                connections[me][transfer.pe()].started.remove(transfer);
            }
        }

        private boolean hasWork() {
            synchronized (SimulatedNetwork.this) {
                for (int pe = 0; pe < endpoints.length && !shutDown; pe++) {
                    if (connections[pe][me].canDeliver() || connections[me][pe].canMove()) {
                        return true;
                    }
                }
                return false;
            }
        }
    }
}
