package dev.jshmem.btl.verbs;

import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.OneSided.Outcome;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.SegmentHold;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.PortOpener.OpenPort;
import dev.jshmem.btl.verbs.connect.VerbsAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.linux.Threads;
import dev.jshmem.mca.Parameters;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/**
 * One PE's transport with the least that stands above it, and so with none of the library's checks. A message holds
 * its number in its lane, and the size of the reply that it wants, or -1 if it is a reply.
 */
class VerbsEndpoint implements TransportContext, Receiver {
    private static final int LEAST_BYTES = 16;
    private static final long PATIENCE_NANOS = 120_000_000_000L;

    /** Endpoints that have met, until it is closed. */
    record Job(List<VerbsEndpoint> pes) implements AutoCloseable {
        /** Each on a host of its own, with one port. */
        static Job of(int size, Map<String, String> parameters, Fabric fabric) {
            return of(size, parameters, _ -> ModelLibrary.withOnePort(fabric));
        }

        /** With no trial, so that no connection exists yet. */
        static Job of(int size, Map<String, String> parameters, IntFunction<Libibverbs> libraries) {
            List<VerbsEndpoint> pes = new ArrayList<>();
            List<OpenPort> ports = new ArrayList<>();
            for (int pe = 0; pe < size; pe++) {
                pes.add(new VerbsEndpoint(pe, size, parameters, libraries.apply(pe)));
                try {
                    ports.add(pes.getLast().opener.open(/* first= */ true));
                } catch (UnusableDeviceException e) {
                    throw new AssertionError(e);
                }
            }
            Map<Integer, VerbsAddress> addresses = new HashMap<>();
            ports.forEach(port -> addresses.put(
                    addresses.size(), VerbsAddress.decode(port.address().encode())));
            for (VerbsEndpoint pe : pes) {
                OpenPort port = ports.get(pe.me);
                pe.start(new VerbsTransport(pe, pe.opener.settings(), port.device(), port.datagrams(), addresses));
            }
            return new Job(pes);
        }

        VerbsEndpoint pe(int number) {
            return pes.get(number);
        }

        @Override
        public void close() {
            pes.forEach(pe -> pe.transport.expectDepartures());
            pes.forEach(VerbsEndpoint::stop);
        }
    }

    final PortOpener opener;
    final AtomicLong requests = new AtomicLong();
    final AtomicLong replies = new AtomicLong();
    final AtomicReference<PeFailedException> failure = new AtomicReference<>();

    VerbsTransport transport;
    OneSided rdma;

    final Libibverbs library;
    private final int me;
    private final int size;
    private final Parameters parameters;
    private final Thread progress = Thread.ofPlatform().daemon().unstarted(this::serve);
    private final long[] sent;
    private final long[] served;
    private final long[] answered;
    private volatile boolean stopping;

    VerbsEndpoint(int me, int size, Map<String, String> parameters, Libibverbs library) {
        this.me = me;
        this.size = size;
        this.parameters = Parameters.resolve(parameters);
        sent = new long[size];
        served = new long[size];
        answered = new long[size];
        opener = new PortOpener(
                new OfferContext(me, size, "host", "test", this.parameters, true, -1, 0),
                new VerbsSettings(me, this.parameters),
                () -> library);
        this.library = library;
    }

    void start(VerbsTransport opened) {
        transport = opened;
        rdma = transport.oneSided().orElseThrow();
        progress.start();
    }

    boolean isStarted() {
        return progress.isAlive();
    }

    ModelDevice model() {
        return ((ModelLibrary) library).inUse();
    }

    /** Sends a request if there is room. For one thread per peer. */
    boolean trySend(int pe, int bytes, int replyBytes) {
        long message = transport.claim(pe, Lane.REQUEST, Math.max(LEAST_BYTES, bytes));
        if (message != 0) {
            Memory.setLong(message, sent[pe]++);
            Memory.setLong(message + 8, replyBytes);
            transport.commit(pe, Lane.REQUEST, message);
        }
        return message != 0;
    }

    void send(int pe, int bytes, int replyBytes) {
        await(() -> trySend(pe, bytes, replyBytes));
    }

    /** What a quiet does. */
    void roundTrip(int pe) {
        send(pe, 0, 0);
        await(() -> {
            synchronized (answered) {
                return answered[pe] == sent[pe];
            }
        });
    }

    /** Leaves all the work to the progress thread. */
    void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (!condition.getAsBoolean()) {
            if (failure.get() != null) {
                throw failure.get();
            }
            Threads.nap(50_000);
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("PE " + me + " hangs");
            }
        }
    }

    RemoteRegion expose(MemorySegment memory, Protection protection) {
        return new RemoteRegion(
                0,
                memory.address(),
                rdma.register(memory, protection).orElseThrow().key());
    }

    /** Describes a transfer of a whole segment, which nobody will poll for. */
    static BulkTransfer transfer(boolean put, int pe, RemoteRegion region, long offset, MemorySegment buffer) {
        BulkTransfer transfer = new BulkTransfer(new LocalBuffer());
        transfer.buffer().set(buffer, 0);
        transfer.setPeer(put, pe, region, false);
        transfer.setRange(offset, 0, buffer.byteSize());
        return transfer;
    }

    /** Starts a transfer that must not be done at once. */
    BulkTransfer started(BulkTransfer transfer) {
        Outcome outcome = rdma.start(transfer);
        if (outcome != Outcome.STARTED) {
            throw new AssertionError("the answer is " + outcome);
        }
        return transfer;
    }

    void put(int pe, RemoteRegion region, long offset, Object buffer, long bufferOffset, long bytes) {
        move(true, pe, region, offset, buffer, bufferOffset, bytes);
    }

    void get(int pe, RemoteRegion region, long offset, Object buffer, long bufferOffset, long bytes) {
        move(false, pe, region, offset, buffer, bufferOffset, bytes);
    }

    /** A blocking call. Like the layer above, it holds a segment that another thread could close. */
    private void move(
            boolean put, int pe, RemoteRegion region, long offset, Object buffer, long bufferOffset, long bytes) {
        BulkTransfer transfer = new BulkTransfer(new LocalBuffer());
        transfer.buffer().set(buffer, bufferOffset);
        transfer.setPeer(put, pe, region, true);
        transfer.setRange(offset, 0, bytes);
        if (Buffers.isNative(buffer)
                && !transfer.buffer().isSafeFromClose()
                && bytes >= rdma.capabilities().holdBytes()) {
            transfer.buffer().markHeld();
            SegmentHold.run((MemorySegment) buffer, () -> run(transfer));
        } else {
            run(transfer);
        }
        if (transfer.buffer().failure() != null) {
            throw new AssertionError(transfer.buffer().failure());
        }
    }

    private void run(BulkTransfer transfer) {
        Outcome outcome = rdma.start(transfer);
        if (outcome == Outcome.DECLINED) {
            throw new AssertionError("the transfer was declined");
        } else if (outcome == Outcome.STARTED) {
            transport.beginPolling();
            try {
                await(() -> transport.progress() >= 0 && transfer.isFinished());
            } finally {
                transport.endPolling();
                rdma.cancel(transfer);
            }
        }
    }

    long counter(String name) {
        Map<String, Long> counters = new HashMap<>();
        transport.addCounters(counters);
        return counters.get("verbs." + name);
    }

    /** Goes away without a word. */
    void stop() {
        stopping = true;
        transport.wake();
        Threads.join(progress);
        transport.close();
    }

    @Override
    public void onMessage(int source, long message, int bytes) {
        long number = Memory.getLong(message);
        int replyBytes = (int) Memory.getLong(message + 8);
        synchronized (answered) {
            if (number != (replyBytes < 0 ? answered : served)[source]++) {
                throw new IllegalStateException("message " + number + " is out of order");
            }
        }
        (replyBytes < 0 ? replies : requests).incrementAndGet();
        if (replyBytes >= 0) {
            long reply = transport.claim(source, Lane.REPLY, Math.max(LEAST_BYTES, replyBytes));
            if (reply == 0) {
                throw new IllegalStateException("no room for a reply");
            }
            Memory.setLong(reply, number);
            Memory.setLong(reply + 8, -1);
            transport.commit(source, Lane.REPLY, reply);
        }
    }

    @Override
    public boolean hasFailed() {
        return failure.get() != null;
    }

    @Override
    public void peerFailed(int pe, String reason) {
        failure.compareAndSet(null, new PeFailedException(pe, "PE " + pe + " " + reason));
    }

    @Override
    public int pe() {
        return me;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Parameters parameters() {
        return parameters;
    }

    @Override
    public String release() {
        return "test";
    }

    @Override
    public byte[] secret() {
        return new byte[] {4, 2};
    }

    @Override
    public String jobName() {
        return "test";
    }

    @Override
    public int host(int pe) {
        return pe;
    }

    @Override
    public String hostName(int pe) {
        return "host" + pe;
    }

    @Override
    public long processId(int pe) {
        return ProcessHandle.current().pid();
    }

    @Override
    public boolean inThisProcess(int pe) {
        return true;
    }

    @Override
    public Receiver receiver() {
        return this;
    }

    @Override
    public boolean resolve(int source, int region, long offset, long bytes, Protection access, LocalBuffer memory) {
        throw new UnsupportedOperationException("the device checks RDMA");
    }

    @Override
    public void onMemoryFailure(int source, int region, long offset, LocalBuffer memory) {
        throw new UnsupportedOperationException("the device accesses the memory");
    }

    @Override
    public SharedMemory symmetricMemory() {
        throw new UnsupportedOperationException("the heap is registered block by block");
    }

    @Override
    public List<String> shareProblem(String problem) {
        throw new UnsupportedOperationException("there is no trial");
    }

    private void serve() {
        try {
            while (!stopping) {
                if (transport.progress() == 0) {
                    transport.sleep(PATIENCE_NANOS);
                }
            }
        } catch (RuntimeException e) {
            peerFailed(me, "failed while serving: " + e);
        }
    }
}
