package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.JobFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.ProcessJob.Outcome;
import dev.jshmem.suite.harness.Type;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Exposed memory goes away before {@code free()}: its arena is closed, or its file loses its pages. Every job is a process
 * of its own, because the fault to catch is a crash.
 */
@SuppressWarnings("MustBeClosedChecker") // arenas are closed too early, which is the point
class FailingExposedMemoryTest {
    private static final String CLOSED = "has been closed. Keep it open until free()";
    private static final String UNBACKED = "mapped file";
    private static final int WORDS = 1 << 17;

    @Test
    void everyCallOfTheOwnerThrowsOnceTheArenaIsClosed() throws Exception {
        ProcessJob.run(Configuration.SHM, 1, Map.of(), Owner.class, "closed").assertSuccess();
    }

    @Test
    void aCloseEndsTheOwnersCallsThatAreUnderWay() throws Exception {
        ProcessJob.run(Configuration.SHM_OPTIMIZED, 1, Map.of(), Owner.class, "closedMeanwhile")
                .assertSuccess();
    }

    @Test
    void aCloseWaitsForASystemCallOnTheArraysSegment() throws Exception {
        ProcessJob.run(Configuration.SHM, 1, Map.of(), Owner.class, "closedDuringARead")
                .assertSuccess();
    }

    @Test
    void everyCallOfTheOwnerThrowsOnAFileWithoutPages() throws Exception {
        ProcessJob.run(Configuration.SHM_OPTIMIZED, 1, Map.of(), Owner.class, "unbacked")
                .assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP", "OFI_TCP"})
    void aPeersPutToAFileWithoutPagesEndsTheJobAndNamesTheMemory(Configuration configuration) throws Exception {
        Outcome outcome = ProcessJob.run(configuration, 2, Map.of(), Peer.class, "bulk put");
        assertEquals(1, outcome.status(), outcome.output());
        assertTrue(outcome.output().contains(Peer.FILE_REPORT), outcome.output());
        assertFalse(outcome.output().contains("SIGBUS"), outcome.output());
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP", "OFI_MODEL_EFA"})
    void soDoesEveryOtherCallOfAPeer(Configuration configuration) throws Exception {
        ProcessJob.run(Configuration.SHM, 1, Map.of(), Peer.class, "every call", configuration.name())
                .assertSuccess();
    }

    /** On tcp the refused access breaks the connection, and either end may notice that first. */
    @ParameterizedTest
    @CsvSource({
        "OFI_TCP, bulk put, (a write ended|PE 1 has closed the arena)",
        "OFI_TCP, bulk get, (a read ended|PE 1 has closed the arena)",
        "OFI_SHM, bulk put, its arena has been closed",
        "OFI_SHM, bulk get, its arena has been closed"
    })
    void aTransferWithAClosedArenaEndsTheJobOnLibfabric(Configuration configuration, String call, String report)
            throws Exception {
        Outcome outcome = ProcessJob.run(configuration, 2, Map.of(), Peer.Closed.class, call);
        assertEquals(1, outcome.status(), outcome.output());
        assertTrue(outcome.output().matches("(?s).*PE 1 .*" + report + ".*until free\\(\\).*"), outcome.output());
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "OFI_TCP"})
    void aCloseEndsTheTransfersThatUseTheArraysSegment(Configuration configuration) throws Exception {
        ProcessJob.run(configuration, 2, Map.of(), SegmentInTransfer.class).assertSuccess();
    }

    /** One call of each kind that reaches {@code pe}'s copy of an array. {@code heap} is as long as that array. */
    private static Map<String, Consumer<SymmetricLongs>> oneSidedCalls(SymmetricLongs heap, int pe) {
        long[] one = new long[1];
        long[] all = new long[WORDS];
        int[] pes = {pe};
        Map<String, Consumer<SymmetricLongs>> calls = new TreeMap<>();
        calls.put("put", array -> array.put(0, 0L, pe));
        calls.put("get", array -> array.get(0, pe));
        calls.put("short put", array -> array.put(0, one, pe));
        calls.put("short get", array -> array.getInto(0, one, pe));
        calls.put("bulk put", array -> array.put(0, all, pe));
        calls.put("bulk get", array -> array.getInto(0, all, pe));
        calls.put("putNbi", array -> array.putNbi(0, heap, pe));
        calls.put("getIntoNbi", array -> array.getIntoNbi(0, heap, pe));
        calls.put("getStridedInto", array -> array.getStridedInto(0, 2, all, 1, 2, pe));
        calls.put("signal of a put", array -> heap.putSignal(0, one, array, 0, 0, SignalOp.ADD, pe));
        calls.put("atomicSet", array -> array.atomicSet(0, 0, pe));
        calls.put("atomicAdd", array -> array.atomicAdd(0, 0, pe));
        calls.put("atomicFetch", array -> array.atomicFetch(0, pe));
        calls.put("atomicCompareSwap", array -> array.atomicCompareSwap(0, 0, 0, pe));
        calls.put("atomicFetchMaxNbi", array -> array.atomicFetchMaxNbi(0, 0, one, 0, pe));
        calls.put("gather", array -> array.gather(new long[1], one, pes));
        calls.put("scatter", array -> array.scatter(new long[1], one, pes));
        calls.put("scatterAdd", array -> array.scatterAdd(new long[1], one, pes));
        return calls;
    }

    /** A job of one PE. Argument: the name of a method. */
    static final class Owner {
        private static final Set<String> NEED_NO_MEMORY = Set.of("length", "isAccessible", "reallocate", "free");

        /** Enough calls for the JIT, whose code goes on after a fault and may lift a check out of a loop. */
        private static final int HOT_CALLS = 20_000;

        private final Shmem shmem;
        private final SymmetricLongs heap;

        private Owner(Shmem shmem) {
            this.shmem = shmem;
            heap = shmem.allocateLongs(WORDS);
        }

        public static void main(String[] args) {
            Shmem.run(shmem -> Api.call(new Owner(shmem), args[0]));
        }

        void closed() {
            for (Type type : Type.values()) {
                Arena arena = Arena.ofShared();
                SymmetricBytes bytes = expose(arena);
                SymmetricArray<?> array = type == Type.BYTES
                        ? bytes
                        : (SymmetricArray<?>) Api.call(bytes, type.allocator.replace("allocate", "as"));
                SymmetricLongs longs = bytes.asLongs().slice(0, WORDS);
                MemorySegment segment = array.segment();
                arena.close();
                SymmetricArray<?> live = Memory.HEAP.allocate(shmem, type, 8);
                for (Method method : live.getClass().getInterfaces()[0].getMethods()) {
                    if (!NEED_NO_MEMORY.contains(method.getName())) {
                        Object[] arguments = Arrays.stream(method.getParameterTypes())
                                .map(parameter -> argument(parameter, live))
                                .toArray();
                        assertClosed(method.toString(), () -> Api.invoke(method, array, arguments));
                    }
                }
                ownCalls().forEach((name, call) -> assertClosed(name, () -> call.accept(longs)));
                assertFalse(segment.scope().isAlive(), "the array's segment");
                bytes.free();
            }
        }

        void closedMeanwhile() throws Exception {
            Map<String, Consumer<SymmetricLongs>> calls = ownCalls();
            calls.put("a long waitUntil", array -> array.waitUntil(0, Cmp.EQ, -1));
            calls.put("a long waitUntilAny", array -> array.waitUntilAny(Cmp.EQ, -1));
            for (var call : calls.entrySet()) {
                Arena arena = Arena.ofShared();
                SymmetricBytes bytes = expose(arena);
                SymmetricLongs array = bytes.asLongs().slice(0, WORDS);
                FutureTask<Void> loop = Pe.spawn(0, () -> {
                    while (true) {
                        call.getValue().accept(array);
                    }
                });
                Thread.sleep(20);
                Eventually.close(arena);
                ExecutionException end =
                        assertThrows(ExecutionException.class, () -> Eventually.returns(call.getKey(), loop));
                assertInstanceOf(IllegalStateException.class, end.getCause(), call.getKey());
                bytes.free();
            }
        }

        /** A transport holds a segment as this read does, but only for moments. */
        void closedDuringARead() throws Exception {
            Arena arena = Arena.ofShared();
            SymmetricBytes bytes = expose(arena);
            MemorySegment segment = bytes.segment();
            Pipe pipe = Pipe.open();
            FutureTask<Integer> read = new FutureTask<>(() -> pipe.source().read(segment.asByteBuffer()));
            Thread reader = Thread.ofPlatform().daemon().start(read);
            Eventually.holds(
                    "the read is in the kernel",
                    () -> Arrays.stream(reader.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("read0")));
            Thread closer = Thread.ofPlatform().daemon().start(arena::close);
            assertFalse(closer.join(Duration.ofMillis(200)), "the memory was freed during the read");
            pipe.sink().write(ByteBuffer.allocate(1));
            assertEquals(1, read.get());
            closer.join();
            assertFalse(segment.scope().isAlive(), "the array's segment");
            bytes.free();
        }

        void unbacked() throws IOException {
            for (boolean hot : new boolean[] {false, true}) {
                try (MappedFile file = new MappedFile((long) WORDS * Long.BYTES)) {
                    SymmetricBytes bytes = shmem.expose(file.memory, Protection.READ_WRITE);
                    SymmetricLongs array = bytes.asLongs();
                    if (hot) {
                        ownCalls().values().forEach(call -> warmUp(() -> call.accept(array)));
                    }
                    file.cutTo(0);
                    ownCalls()
                            .forEach((name, call) -> assertThrows(
                                    InternalError.class,
                                    () -> {
                                        call.accept(array);
                                        if (name.endsWith("Local")) {
                                            Thread.sleep(1); // as for a segment, the JVM may throw a little later
                                        }
                                    },
                                    name + (hot ? ", compiled" : "")));
                    oneSidedCalls(heap, 0).forEach((name, call) -> {
                        String message = String.valueOf(assertThrows(InternalError.class, () -> call.accept(array))
                                .getMessage());
                        assertTrue(message.matches("PE 0: .*Do not shorten the file.*"), name + ": " + message);
                    });
                    bytes.free();
                }
            }
        }

        /** One call of each kind that touches this PE's own copy of an array of zeros. */
        private Map<String, Consumer<SymmetricLongs>> ownCalls() {
            long[] all = new long[WORDS];
            Team team = shmem.world();
            Map<String, Consumer<SymmetricLongs>> calls = oneSidedCalls(heap, 0);
            calls.put("getLocal", array -> all[0] = array.getLocal(0));
            calls.put("setLocal", array -> array.setLocal(0, 0));
            calls.put("fill", array -> array.fill(0));
            calls.put("copyFrom", array -> array.copyFrom(0, all, 0, WORDS));
            calls.put("copyTo", array -> array.copyTo(0, all, 0, WORDS));
            calls.put("source of a put", array -> heap.put(0, array, 0));
            calls.put("destination of a get", array -> heap.getInto(0, array, 0));
            calls.put("test", array -> array.test(0, Cmp.EQ, 0));
            calls.put("signalFetch", array -> array.signalFetch(0));
            calls.put("waitUntil", array -> array.waitUntil(0, Cmp.EQ, 0));
            calls.put("waitUntilAny", array -> array.slice(0, 4).waitUntilAny(Cmp.EQ, 0));
            calls.put("source of a broadcast", array -> team.broadcast(heap, array, 0));
            calls.put("destination of a broadcast", array -> team.broadcast(array, heap, 0));
            calls.put("source of a reduction", array -> team.reduce(Reduction.SUM, heap, array));
            calls.put("destination of a reduction", array -> team.reduce(Reduction.SUM, array, heap));
            calls.put("source of a scan", array -> team.inclusiveScan(Reduction.SUM, heap, array));
            calls.put("source of an fcollect", array -> team.fcollect(heap, array));
            calls.put("destination of a collect", array -> team.collect(array, heap));
            calls.put("source of an alltoall", array -> team.alltoall(heap, array));
            calls.put("source of an alltoallStrided", array -> team.alltoallStrided(heap, array, 2, 2, 2));
            calls.put("destination of an alltoallv", array -> team.alltoallv(array, heap, new long[] {WORDS}));
            return calls;
        }

        /** So large that the C library unmaps it when the arena closes, and an access would crash. */
        private SymmetricBytes expose(Arena arena) {
            return shmem.expose(arena.allocate(33 << 20, Long.BYTES), Protection.READ_WRITE);
        }

        /** A valid argument for any method of an array, but for a count that may be 0. */
        private Object argument(Class<?> parameter, SymmetricArray<?> sameType) {
            if (parameter.isArray()) {
                return Array.newInstance(parameter.componentType(), 8);
            } else if (parameter == long.class) {
                return 1L;
            } else if (parameter.isPrimitive()) {
                return Array.get(Array.newInstance(parameter, 1), 0);
            }
            Context context = shmem.defaultContext();
            return List.of(
                            sameType,
                            heap,
                            heap.slice(0, 8).segment(),
                            context,
                            shmem.world(),
                            "a name",
                            Cmp.EQ,
                            SignalOp.SET,
                            Duration.ZERO)
                    .stream()
                    .filter(parameter::isInstance)
                    .findFirst()
                    .orElseThrow();
        }

        private static void assertClosed(String what, Runnable call) {
            String message =
                    assertThrows(IllegalStateException.class, call::run, what).getMessage();
            assertTrue(message.startsWith("PE 0: ") && message.contains(CLOSED), what + ": " + message);
        }

        /** Bulk calls get fewer turns. */
        private static void warmUp(Runnable call) {
            long end = System.nanoTime() + 30_000_000;
            for (int turn = 0; turn < HOT_CALLS && System.nanoTime() - end < 0; turn++) {
                call.run();
            }
        }
    }

    /** PE 0 closes its exposed memory while the transport reads or writes it, through the array's own segment. */
    static final class SegmentInTransfer {
        private static final int BYTES = 33 << 20;
        private static final int ROUNDS = 10;

        private SegmentInTransfer() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricBytes remote = shmem.allocateBytes(BYTES);
                int cutShort = 0;
                for (int round = 0; round < ROUNDS; round++) {
                    Arena arena = Arena.ofShared();
                    SymmetricBytes exposed = shmem.expose(arena.allocate(BYTES, Long.BYTES), Protection.READ_WRITE);
                    if (shmem.myPe() == 0 && closeDuringTransfers(shmem, remote, exposed, arena, round % 2 == 0)) {
                        cutShort++;
                    }
                    exposed.free();
                }
                assertTrue(shmem.myPe() != 0 || cutShort > 0, "no close met a transfer");
            });
        }

        private static boolean closeDuringTransfers(
                Shmem shmem, SymmetricBytes remote, SymmetricBytes exposed, Arena arena, boolean put)
                throws InterruptedException {
            MemorySegment segment = exposed.segment();
            for (int transfer = 0; transfer < 8; transfer++) {
                if (put) {
                    remote.putNbi(0, segment, 1);
                } else {
                    remote.getIntoNbi(0, segment, 1);
                }
            }
            Thread.sleep(2);
            Eventually.close(arena);
            assertFalse(segment.scope().isAlive(), "the segment outlives its memory");
            try {
                shmem.quiet();
                return false;
            } catch (IllegalStateException failure) {
                assertTrue(failure.getMessage().startsWith("PE 0: "), failure.getMessage());
                return true;
            }
        }
    }

    /** PE 0 uses PE 1's memory. Arguments: the name of a call, or "every call" and a configuration for embedded jobs. */
    static final class Peer {
        static final String FILE_REPORT =
                "PE 1 could not serve PE 0's access to the memory that it exposed as region 2: it is a " + UNBACKED;

        /** Argument: a call. */
        static final class Closed {
            private Closed() {}

            public static void main(String[] args) {
                Shmem.run(shmem -> useArena(shmem, args[0]));
            }
        }

        private Peer() {}

        public static void main(String[] args) {
            if (args.length == 1) {
                Shmem.run(shmem -> useFile(shmem, args[0]));
                return;
            }
            Map<String, String> parameters = Configuration.valueOf(args[1]).parameters;
            for (String call : oneSidedCalls(null, 1).keySet()) {
                assertFails(call, FILE_REPORT, () -> Shmem.run(2, parameters, shmem -> useFile(shmem, call)));
                assertFails(call, "until free()", () -> Shmem.run(2, parameters, shmem -> useArena(shmem, call)));
            }
        }

        private static void useFile(Shmem shmem, String call) throws IOException {
            try (MappedFile file = new MappedFile((long) WORDS * Long.BYTES)) {
                SymmetricBytes bytes = shmem.expose(file.memory, Protection.READ_WRITE);
                if (shmem.myPe() == 1) {
                    file.cutTo(0);
                }
                use(shmem, bytes, call);
            }
        }

        private static void useArena(Shmem shmem, String call) {
            Arena arena = Arena.ofShared();
            SymmetricBytes bytes = shmem.expose(arena.allocate(33 << 20, Long.BYTES), Protection.READ_WRITE);
            if (shmem.myPe() == 1) {
                arena.close();
            }
            use(shmem, bytes, call);
        }

        private static void use(Shmem shmem, SymmetricBytes bytes, String call) {
            SymmetricLongs heap = shmem.allocateLongs(WORDS);
            if (shmem.myPe() == 0) {
                oneSidedCalls(heap, 1).get(call).accept(bytes.asLongs());
                shmem.quiet();
                throw new AssertionError("it has succeeded on memory that does not exist");
            }
            shmem.barrierAll();
        }

        private static void assertFails(String call, String report, Runnable job) {
            String message =
                    assertThrows(JobFailedException.class, job::run, call).getMessage();
            assertTrue(message.contains(report), call + ": " + message);
        }
    }
}
