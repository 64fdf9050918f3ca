package dev.jshmem.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.connect.Interfaces;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.mca.Parameters;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** One of two PEs on loopback, with a real transport that moves only when the test says so. */
final class TcpNode implements TransportContext, Receiver, AutoCloseable {
    /** Both name {@link #region}: as memory that cannot fail, and as a segment of the program's. */
    static final RemoteRegion HEAP = new RemoteRegion(0, 0, 0);

    static final RemoteRegion EXPOSED = new RemoteRegion(1, 0, 0);

    /** What a node sends when its served memory fails. */
    static final long NOTICE = -1;

    final List<Throwable> memoryFailures = new ArrayList<>();
    final List<Long> received = new ArrayList<>();
    final List<long[]> messages = new ArrayList<>();
    final List<String> failures = new ArrayList<>();
    final TcpListeners listeners;
    MemorySegment region = Arena.ofAuto().allocate(0);
    Runnable onMessage = () -> {};
    Runnable inHandshake = () -> {};
    String release = "1.0";
    byte secret = 1;
    TcpTransport transport;

    private final int pe;
    private final TcpSettings settings;

    TcpNode(int pe, Map<String, String> parameters) {
        this.pe = pe;
        settings = TcpSettings.of(Parameters.resolve(parameters));
        listeners = new TcpListeners(Interfaces.loopback(), settings);
    }

    /** Opens the transport, which looks for the other PE at these nodes' addresses. */
    void open(TcpNode... candidates) {
        byte[] encoded = TcpEndpoint.encode(
                Arrays.stream(candidates).map(TcpNode::endpoint).toList());
        transport = new TcpTransport(this, settings, listeners, List.of(encoded, encoded));
    }

    static void runUntil(BooleanSupplier condition, TcpNode... nodes) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - deadline < 0, "it never happened");
            Arrays.stream(nodes).forEach(TcpNode::step);
        }
    }

    TcpEndpoint endpoint() {
        return listeners.endpoints().getFirst();
    }

    void step() {
        transport.push();
        transport.progress();
    }

    void send(long word) {
        long message = transport.claim(1 - pe, Lane.REQUEST, Long.BYTES);
        assertTrue(message != 0, "room");
        Memory.setLong(message, word);
        transport.commit(1 - pe, Lane.REQUEST, message);
    }

    long counter(String name) {
        Map<String, Long> counters = new HashMap<>();
        transport.addCounters(counters);
        return counters.get(name);
    }

    @Override
    public void onMessage(int source, long address, int bytes) {
        received.add(Memory.getLong(address));
        messages.add(Memory.ALL.asSlice(address, bytes & -Long.BYTES).toArray(JAVA_LONG));
        onMessage.run();
    }

    @Override
    public boolean resolve(int source, int id, long offset, long bytes, Protection access, LocalBuffer memory) {
        if (id == HEAP.id()) {
            memory.set(Memory.ALL, region.address() + offset);
        } else {
            memory.set(region, offset);
        }
        return offset >= 0 && bytes <= region.byteSize() - offset;
    }

    @Override
    public void onMemoryFailure(int source, int id, long offset, LocalBuffer memory) {
        memoryFailures.add(memory.failure());
        send(NOTICE);
    }

    @Override
    public int pe() {
        return pe;
    }

    @Override
    public int size() {
        return 2;
    }

    @Override
    public String release() {
        return release;
    }

    @Override
    public byte[] secret() {
        inHandshake.run();
        return new byte[] {secret};
    }

    @Override
    public String hostName(int peer) {
        return "here";
    }

    @Override
    public Receiver receiver() {
        return this;
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    @Override
    public void peerFailed(int peer, String reason) {
        failures.add("PE " + peer + " " + reason);
    }

    @Override
    public void close() {
        listeners.close();
        if (transport != null) {
            transport.close();
            transport = null;
        }
    }

    // An open transport has no use for the rest.

    @Override
    public Parameters parameters() {
        throw new UnsupportedOperationException();
    }

    @Override
    public String jobName() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int host(int peer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long processId(int peer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean inThisProcess(int peer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public SharedMemory symmetricMemory() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> shareProblem(String problem) {
        throw new UnsupportedOperationException();
    }
}
