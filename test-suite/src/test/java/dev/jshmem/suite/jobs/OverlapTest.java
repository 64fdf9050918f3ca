package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Type;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Nonblocking calls over a network. PE 0 makes them while PE 1 is stopped, so a call that waits for its peer cannot return. */
@ParameterizedClass
@EnumSource(names = {"TCP", "OFI_TCP"})
class OverlapTest {
    @Parameter
    Configuration configuration;

    @Test
    void aNonblockingCallReturnsAndItsDataMovesWhileTheCallerSleeps() throws Exception {
        run(Map.of(), "overlap");
    }

    @Test
    void aQuietWaitsForItsOwnContextAndPeersAlone() throws Exception {
        run(Map.of(), "contexts");
    }

    @Test
    void aCallWithAConfinedBufferFinishesFirst() throws Exception {
        run(Map.of(), "confined");
    }

    @Test
    void withoutOverlapBulkCallsFinishFirstAndABarrierCompletesEveryContext() throws Exception {
        run(Map.of("OMPI_MCA_spml_overlap", "0"), "noOverlap");
    }

    @Test
    void aCallWaitsWhenTooMuchIsOutstanding() throws Exception {
        run(Map.of(), "flood");
    }

    @Test
    void outstandingCallsKeepNoMoreBuffersAliveThanTheJavaHeapHolds() throws Exception {
        run(Map.of("JSHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xmx64m"), "newBuffers");
    }

    @Test
    void theLimitOnBuffersHoldsForAllContextsAndPeersTogether() throws Exception {
        run(Map.of("JSHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xmx64m"), "manyQueues");
    }

    @Test
    void aGetDoesNotQueueBehindAllOfAnotherContexts() throws Exception {
        run(Map.of(), "backlog");
    }

    @Test
    void aBufferThatIsClosedBeforeTheQuietIsReportedThere() throws Exception {
        run(Map.of(), "closed");
    }

    private void run(Map<String, String> environment, String scenario) throws Exception {
        ProcessJob.run(
                        configuration,
                        3,
                        environment,
                        Scenario.class,
                        scenario,
                        configuration == Configuration.TCP ? "tcp" : "ofi")
                .assertSuccess();
    }

    private enum Call {
        PUT("putNbi"),
        GET("getIntoNbi"),
        PUT_SIGNAL("putSignalNbi");

        final String method;

        Call(String method) {
            this.method = method;
        }

        String counter(String protocol) {
            return protocol + (this == GET ? ".get" : ".put");
        }
    }

    /** The local side of a call, as the API takes it and as memory. */
    private record Buffer(String kind, Object argument, MemorySegment memory) {}

    static final class Scenario {
        private static final int MESSAGE_BYTES = 4 << 10;
        private static final int STREAM_BYTES = 256 << 10;

        /** More than the kernel's socket buffers hold. */
        private static final int HUGE_BYTES = 48 << 20;

        /** How long a call that must wait for PE 1 is given to return wrongly. */
        private static final long PAUSE_MILLIS = 100;

        private final Shmem shmem;
        private final String protocol;
        private final int me;
        private final long peerProcess;
        private final SymmetricLongs signal;
        private final SymmetricLongs arrived;
        private int round;

        private Scenario(Shmem shmem, String protocol) {
            this.protocol = protocol;
            this.shmem = shmem;
            me = shmem.myPe();
            peerProcess = shmem.world().broadcastLong(ProcessHandle.current().pid(), 1);
            signal = shmem.allocateLongs(1);
            arrived = shmem.allocateLongs(1);
            signal.get(0, 1); // a stopped PE answers no handshake
        }

        public static void main(String[] args) {
            Shmem.run(shmem -> Api.call(new Scenario(shmem, args[1]), args[0]));
        }

        void overlap() throws Exception {
            for (Type type : Type.values()) {
                overlapEveryCall(type, MESSAGE_BYTES);
                overlapEveryCall(type, STREAM_BYTES);
            }
            overlapEveryCall(Type.DOUBLES, HUGE_BYTES);
        }

        private void overlapEveryCall(Type type, int bytes) throws Exception {
            SymmetricArray<?> remote = Memory.HEAP.allocate(shmem, type, bytes / type.width);
            for (Buffer buffer : buffers(type, bytes)) {
                for (Call call : Call.values()) {
                    String what = call.method + " of " + bytes + " bytes with " + buffer.kind + " of " + type;
                    prepare(call, remote, buffer);
                    if (me == 0) {
                        callAndSleep(what, call, remote, buffer);
                    } else if (me == 1 && call != Call.GET) {
                        awaitPut(what, call, remote);
                    }
                    shmem.barrierAll();
                }
            }
        }

        private void callAndSleep(String what, Call call, SymmetricArray<?> remote, Buffer buffer) throws Exception {
            String counter = buffer.memory.byteSize() == MESSAGE_BYTES ? call.counter("send") : call.counter(protocol);
            long before = count(counter);
            MemorySegment answer = arrived.segment();
            try (var _ = new StoppedPe(peerProcess)) {
                Eventually.returns(what, Pe.spawn(round, () -> start(call, remote, buffer.argument)));
            }
            Eventually.holds(
                    what + " has arrived",
                    () -> call == Call.GET ? isFilled(buffer.memory) : answer.get(ValueLayout.JAVA_LONG, 0) == round);
            assertTrue(count(counter) > before, counter + " after " + what);
        }

        private void awaitPut(String what, Call call, SymmetricArray<?> remote) throws InterruptedException {
            if (call == Call.PUT_SIGNAL) {
                signal.waitUntil(0, Cmp.EQ, round);
                assertTrue(isFilled(remote.segment()), "the data of " + what + " when its signal is seen");
            } else {
                Eventually.holds(what + " has arrived", () -> isFilled(remote.segment()));
            }
            arrived.put(0, round, 0);
        }

        void contexts() throws Exception {
            SymmetricBytes data = shmem.allocateBytes(STREAM_BYTES);
            byte[] bytes = new byte[STREAM_BYTES];
            if (me == 0) {
                Context busy = shmem.createContext();
                Context other = shmem.createContext();
                try (StoppedPe peer = new StoppedPe(peerProcess)) {
                    Eventually.returns("a quiet that does not cover PE 1", Pe.spawn(0, () -> {
                        for (Context context : List.of(shmem.defaultContext(), busy)) {
                            signal.with(context).atomicAdd(0, 1, 1);
                            data.with(context).getIntoNbi(0, new byte[STREAM_BYTES], 1);
                            data.with(context).putNbi(0, bytes, 1);
                            context.fence();
                            signal.with(context).atomicAdd(0, 1, 1);
                            signal.with(context).atomicAdd(0, 1, 2);
                            context.quiet(2);
                        }
                        data.with(other).putNbi(0, bytes, 2);
                        signal.with(other).atomicAdd(0, 1, 2);
                        other.quiet();
                        other.close();
                    }));
                    // A read waits until the peer has confirmed earlier messages, which a stream need not.
                    assertEquals(
                            protocol.equals("tcp") ? List.of(3L, 2L) : List.of(1L, 0L),
                            List.of(count(protocol + ".put"), count(protocol + ".get")));
                    assertWaitsFor(peer, "the quiet of a context that has used PE 1", busy::quiet);
                }
            }
            shmem.barrierAll();
            assertEquals(List.of(0L, 4L, 3L).get(me), signal.getLocal(0));
        }

        void confined() throws Exception {
            SymmetricBytes remote = shmem.allocateBytes(HUGE_BYTES);
            for (int bytes : new int[] {MESSAGE_BYTES, HUGE_BYTES}) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment memory = arena.allocate(bytes);
                    finishEveryCallFirst(remote.slice(0, bytes), new Buffer("a confined segment", memory, memory));
                }
            }
        }

        void noOverlap() throws Exception {
            SymmetricArray<?> remote = shmem.allocateLongs(HUGE_BYTES / Long.BYTES);
            for (Buffer buffer : buffers(Type.LONGS, HUGE_BYTES)) {
                finishEveryCallFirst(remote, buffer);
            }
            if (me == 0) {
                long[] fetched = {0};
                try (StoppedPe peer = new StoppedPe(peerProcess)) {
                    signal.with(shmem.createContext()).atomicFetchNbi(0, fetched, 0, 1);
                    assertWaitsFor(peer, "the default context's quiet", shmem::quiet);
                }
                assertEquals(round, fetched[0]);
            }
            SymmetricLongs words = shmem.allocateLongs(1);
            long flushes = count("send.flush");
            words.with(shmem.createContext()).put(0, 7L, (me + 1) % 3);
            shmem.barrierAll();
            assertEquals(7, words.getLocal(0));
            assertTrue(count("send.flush") > flushes, "the barrier has had the put confirmed");
        }

        /** Uses the buffer as soon as each call returns. PE 1 goes on only after that, unless the call waits for it. */
        private void finishEveryCallFirst(SymmetricArray<?> remote, Buffer buffer) throws Exception {
            for (Call call : Call.values()) {
                String what = call.method + " with " + buffer.kind;
                prepare(call, remote, buffer);
                if (me == 0) {
                    long streams = count(call.counter(protocol));
                    CompletableFuture<Void> resumed;
                    try (StoppedPe peer = new StoppedPe(peerProcess)) {
                        resumed = CompletableFuture.runAsync(
                                peer::resume, CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS));
                        start(call, remote, buffer.argument);
                        assertTrue(isFilled(buffer.memory), "the buffer after " + what);
                        buffer.memory.fill((byte) 0);
                    }
                    resumed.get();
                    assertEquals(buffer.memory.byteSize() == HUGE_BYTES, count(call.counter(protocol)) > streams, what);
                }
                shmem.barrierAll();
                assertTrue(me != 1 || isFilled(remote.segment()), "the target after " + what);
            }
        }

        void flood() throws Exception {
            SymmetricBytes remote = shmem.allocateBytes(STREAM_BYTES);
            for (int size : new int[] {Long.BYTES, MESSAGE_BYTES, STREAM_BYTES}) {
                byte[] bytes = new byte[size];
                flood("putSignalNbi of " + size, () -> remote.putSignalNbi(0, bytes, signal, 0, 1, SignalOp.ADD, 1));
                flood("getIntoNbi of " + size, () -> {
                    remote.getIntoNbi(0, bytes, 1);
                    signal.atomicAdd(0, 1, 1);
                });
            }
            assertTrue(
                    me != 0 || (count(protocol + ".put") > 1 && count(protocol + ".get") > 1),
                    shmem.counters().toString());
        }

        void newBuffers() throws Exception {
            int bytes = 1 << 20;
            SymmetricBytes remote = shmem.allocateBytes(bytes);
            List<Supplier<Object>> kinds = List.of(
                    () -> new byte[bytes],
                    () -> MemorySegment.ofArray(new long[bytes / Long.BYTES]),
                    () -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(bytes)),
                    () -> Arena.ofAuto().allocate(bytes));
            for (Supplier<Object> kind : me == 0 ? kinds : List.<Supplier<Object>>of()) {
                for (Call call : Call.values()) {
                    try (StoppedPe peer = new StoppedPe(peerProcess)) {
                        assertWaitsFor(peer, call.method + " of twice the Java heap", () -> {
                            for (int buffer = 0; buffer < 128; buffer++) {
                                start(call, remote, kind.get());
                            }
                        });
                    }
                    shmem.quiet();
                }
            }
        }

        /** Each call has a queue to itself, and the buffers add up to twice the Java heap. */
        void manyQueues() {
            int bytes = 2 << 20;
            SymmetricBytes remote = shmem.allocateBytes(bytes);
            for (Call call : me == 0 ? Call.values() : new Call[0]) {
                long before = count(call.counter(protocol));
                List<Context> contexts =
                        Stream.generate(shmem::createContext).limit(64).toList();
                contexts.forEach(context -> start(call, remote.with(context), new byte[bytes]));
                contexts.forEach(Context::close);
                assertEquals(contexts.size(), count(call.counter(protocol)) - before, call.method);
            }
        }

        void backlog() throws Exception {
            SymmetricBytes remote = shmem.allocateBytes(STREAM_BYTES);
            SymmetricBytes local = shmem.allocateBytes(STREAM_BYTES);
            if (me == 0) {
                try (var _ = new StoppedPe(peerProcess)) {
                    for (int get = 0; get < 500; get++) {
                        remote.getIntoNbi(0, local, 1);
                    }
                    assertEquals(32, count(protocol + ".get"), "the gets that the transport has");
                    remote.with(shmem.createContext()).getIntoNbi(0, new byte[STREAM_BYTES], 1);
                    assertEquals(33, count(protocol + ".get"), "with another context's");
                }
                Eventually.holds("the rest start while the caller sleeps", () -> count(protocol + ".get") == 501);
            }
        }

        /** Repeats a step, which adds 1 to PE 1's signal, until the thread that takes it has to wait. */
        private void flood(String what, Runnable step) throws Exception {
            if (me == 0) {
                long before = signal.atomicFetch(0, 1);
                long resident = residentBytes();
                AtomicLong steps = new AtomicLong();
                AtomicBoolean enough = new AtomicBoolean();
                FutureTask<Void> flood = new FutureTask<>(() -> {
                    for (; !enough.get(); steps.incrementAndGet()) {
                        step.run();
                    }
                    return null;
                });
                try (var _ = new StoppedPe(peerProcess)) {
                    Thread thread = Thread.ofPlatform().daemon().start(flood);
                    for (long seen = -1; seen != steps.get(); Thread.sleep(PAUSE_MILLIS)) {
                        Eventually.holds(what + " waits", () -> thread.getState() != Thread.State.RUNNABLE);
                        seen = steps.get();
                        assertTrue(residentBytes() - resident < 128 << 20, "memory grows with each " + what);
                    }
                    assertTrue(steps.get() > 16, what + " waits after " + steps + " calls");
                    enough.set(true);
                }
                Eventually.returns(what, flood);
                shmem.quiet();
                assertEquals(steps.get(), signal.atomicFetch(0, 1) - before, what);
            }
            shmem.barrierAll();
        }

        @SuppressWarnings("MustBeClosedChecker") // it is closed too early, which is the point
        void closed() throws Exception {
            SymmetricBytes remote = shmem.allocateBytes(HUGE_BYTES);
            for (Call call : me == 0 ? Call.values() : new Call[0]) {
                // A short put has been copied when it returns.
                for (int bytes : call == Call.GET ? List.of(MESSAGE_BYTES, HUGE_BYTES) : List.of(HUGE_BYTES)) {
                    round++;
                    Arena arena = Arena.ofShared();
                    MemorySegment memory = arena.allocate(bytes);
                    try (var _ = new StoppedPe(peerProcess)) {
                        Eventually.returns(call.method, Pe.spawn(0, () -> start(call, remote, memory)));
                        Eventually.close(arena);
                    }
                    String message = assertThrows(IllegalStateException.class, shmem::quiet)
                            .getMessage();
                    assertTrue(
                            message.startsWith("PE 0: " + call.method + " with PE 1: the local buffer was closed"),
                            message);
                    shmem.quiet();
                    assertEquals(0, signal.atomicFetch(0, 1), "the signal of data that never came");
                }
                assertTrue(count(call.counter(protocol)) > 0, call.counter(protocol));
            }
        }

        @SuppressWarnings("MustBeClosedChecker") // the process ends soon
        private List<Buffer> buffers(Type type, int bytes) {
            SymmetricArray<?> symmetric = Memory.HEAP.allocate(shmem, type, bytes / type.width);
            int ownBytes = me == 0 ? bytes : 0;
            MemorySegment shared = Arena.ofShared().allocate(ownBytes, Long.BYTES);
            Object array = type.newArray(ownBytes / type.width);
            return List.of(
                    new Buffer("a symmetric array", symmetric, symmetric.segment()),
                    new Buffer("a shared segment", shared, shared),
                    new Buffer("a Java array", array, Type.memoryOf(array)));
        }

        /** Collective. Starts a round, whose number fills the source and is the signal's value. */
        private void prepare(Call call, SymmetricArray<?> remote, Buffer buffer) {
            round++;
            if (me == 0) {
                buffer.memory.fill(call == Call.GET ? 0 : filling());
            } else if (me == 1) {
                remote.segment().fill(call == Call.GET ? filling() : 0);
            }
            shmem.barrierAll();
        }

        private void start(Call call, SymmetricArray<?> remote, Object buffer) {
            if (call == Call.PUT_SIGNAL) {
                Api.call(remote, call.method, 0, buffer, signal, 0, round, SignalOp.SET, 1);
            } else {
                Api.call(remote, call.method, 0, buffer, 1);
            }
        }

        private byte filling() {
            return (byte) (1 + round % 255);
        }

        private boolean isFilled(MemorySegment memory) {
            long last = memory.byteSize() - 1;
            return memory.get(ValueLayout.JAVA_BYTE, last) == filling()
                    && memory.asSlice(0, last).mismatch(memory.asSlice(1)) == -1;
        }

        private long count(String counter) {
            return shmem.counters().getOrDefault(counter, 0L);
        }

        private static void assertWaitsFor(StoppedPe peer, String what, Runnable call) throws Exception {
            FutureTask<Void> task = Pe.spawn(0, call);
            Thread.sleep(PAUSE_MILLIS);
            assertFalse(task.isDone(), what + " has returned while PE 1 is stopped");
            peer.resume();
            Eventually.returns(what, task);
        }

        private static long residentBytes() throws IOException {
            return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]) * 4096;
        }
    }
}
