package dev.jshmem.spml.channel;

import static dev.jshmem.spml.SimulatedJob.filled;
import static dev.jshmem.spml.SimulatedJob.peek;
import static dev.jshmem.spml.SimulatedNetwork.MAX_QUEUED_REQUESTS;
import static dev.jshmem.spml.SimulatedNetwork.MIN_BULK_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.memory.AtomicOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When calls return, and what a quiet waits for. PE 1 is stopped in most tests, and PE 2 is not. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CompletionTest {
    private static final int BYTES = 4 * MIN_BULK_BYTES;

    private SimulatedJob job;
    private Channel channel;

    @AfterEach
    void closeJob() {
        job.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAM", "RDMA"})
    void aNonblockingTransferGoesOnWithoutItsCaller(Kind kind) {
        open(kind, Map.of());
        for (boolean bulk : new boolean[] {true, false}) { // the heap is reached by messages
            var from = bulk ? job.exposed(0) : job.heap(0);
            var at = bulk ? job.exposed(1) : job.heap(1);
            stopPeer();
            channel.putSignal(
                    from, 0, filled(BYTES, 5), 0, BYTES, from, BYTES, AtomicOp.ADD, 1, 1, Completion.NONBLOCKING);
            job.network.releaseAll();
            SimulatedJob.await(() -> peek(at, BYTES) == 1);
            assertEquals(5, peek(at, BYTES - Long.BYTES));
            channel.quiet();

            MemorySegment read = Arena.ofAuto().allocate(BYTES, Long.BYTES);
            stopPeer();
            channel.get(from, 0, read, 0, BYTES, 1, Completion.NONBLOCKING);
            job.network.releaseAll();
            SimulatedJob.await(() -> (long) JAVA_LONG.varHandle().getVolatile(read, BYTES - 8L) == 5);
            channel.quiet();
            assertFalse(channel.hasOutstanding());
        }
        for (String counter : new String[] {"bulk.put", "bulk.get", "send.put", "send.get"}) {
            assertEquals(1, job.counter(0, counter), counter);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aQuietWaitsForItsOwnChannelAndPeersAlone(Kind kind) {
        open(kind, Map.of());
        Channel other = job.spml(0).newChannel(false);
        stopPeer();
        channel.update(AtomicOp.ADD, Long.BYTES, job.exposed(0), BYTES, 1, 1);
        channel.get(job.heap(0), 0, new long[BYTES], 0, BYTES, 1, Completion.NONBLOCKING);
        for (Channel each : new Channel[] {channel, other}) {
            each.put(job.exposed(0), 0, filled(BYTES, 3), 0, BYTES, 2, Completion.NONBLOCKING);
        }
        other.quiet();
        channel.quiet(2);
        assertEquals(3, peek(job.exposed(2), 0));
        assertWaitsForThePeer(channel::quiet);
        assertEquals(1, peek(job.exposed(1), BYTES));
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAM", "RDMA"})
    void aGetOfSeveralBlocksAwaitsEachOne(Kind kind) {
        open(kind, Map.of());
        int blocks = 3;
        var region = job.exposed(0);
        for (int block = 0; block < blocks; block++) {
            long offset = (long) block * MIN_BULK_BYTES;
            channel.put(region, offset, filled(MIN_BULK_BYTES, 7), 0, MIN_BULK_BYTES, 1, Completion.BLOCKING);
        }
        channel.quiet();
        long[] read = filled(blocks * MIN_BULK_BYTES, 0);
        stopPeer();
        assertWaitsForThePeer(
                () -> channel.getBlocks(region, 0, MIN_BULK_BYTES, read, 0, MIN_BULK_BYTES, MIN_BULK_BYTES, blocks, 1));
        assertArrayEquals(filled(blocks * MIN_BULK_BYTES, 7), read);
        assertEquals(blocks, job.counter(0, "bulk.get"));
    }

    @Test
    void aNonblockingSignalDoesNotWaitWhenItsDataHasTakenTheLastRoom() {
        open(Kind.STREAM, Map.of());
        stopPeer();
        var heap = job.heap(0);
        for (int update = 1; update < MAX_QUEUED_REQUESTS; update++) {
            channel.update(AtomicOp.ADD, Long.BYTES, heap, 16, 1, 1);
        }
        Runnable putSignal = () ->
                channel.putSignal(heap, 0, new long[] {5}, 0, 8, heap, 8, AtomicOp.ADD, 1, 1, Completion.NONBLOCKING);
        assertTrue(job.begin(0, putSignal).isDone());
        job.network.releaseAll();
        SimulatedJob.await(() -> peek(job.heap(1), 8) == 1);
        assertEquals(5, peek(job.heap(1), 0));
    }

    @Test
    void aQuietCoversTheCallsOfOtherThreads() {
        open(Kind.STREAM, Map.of());
        stopPeer();
        SimulatedJob.join(job.begin(0, () -> putNbi(filled(BYTES, 4))));
        assertWaitsForThePeer(channel::quiet);
        assertEquals(4, peek(job.exposed(1), 0));
    }

    @Test
    void aClosedChannelStillCompletesBeforeMemoryGoesAway() {
        open(Kind.STREAM, Map.of());
        stopPeer();
        putNbi(filled(BYTES, 4));
        channel.close();
        assertWaitsForThePeer(job.spml(0)::completeAll);
        assertEquals(4, peek(job.exposed(1), 0));
    }

    @Test
    void aCallWaitsWhenTooMuchIsOutstanding() {
        open(Kind.RDMA, Map.of());
        stopPeer();
        long[] data = filled(BYTES, 1);
        AtomicInteger returned = new AtomicInteger();
        CompletableFuture<Void> flood = job.begin(0, () -> {
            for (; returned.get() < 3000; returned.incrementAndGet()) {
                putNbi(data);
            }
        });
        assertEquals(1024, returned.get());
        job.network.releaseAll();
        SimulatedJob.join(flood);
        channel.quiet();
        assertEquals(3000, job.counter(0, "bulk.put"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "get", "fetch", "segment"})
    void partsOfManyArraysCountAsTheWholeArrays(String call) {
        open(Kind.STREAM, Map.of());
        // The one array that is not spared counts in full for each operation, so few of those fill an eighth of the
        // heap.
        long[] large = new long[(int) (Runtime.getRuntime().maxMemory() / 8 / 5 / Long.BYTES)];
        var region = job.exposed(0);
        for (int round = 0; round < 2; round++) { // the second shows that all room was given back
            stopPeer();
            for (int array = 0; array < SparedArrays.MOST; array++) {
                putNbi(filled(2 * BYTES, 1));
            }
            AtomicInteger returned = new AtomicInteger();
            CompletableFuture<Void> flood = job.begin(0, () -> {
                for (; returned.get() < 30; returned.incrementAndGet()) {
                    switch (call) {
                        case "put" -> putNbi(large);
                        case "get" -> channel.get(region, 0, large, 0, BYTES, 1, Completion.NONBLOCKING);
                        case "fetch" -> channel.fetchLater(AtomicOp.FETCH, Long.BYTES, region, 0, 0, 0, 1, large, 0);
                        default -> putNbi(MemorySegment.ofArray(large).asSlice(0, BYTES));
                    }
                }
            });
            assertEquals(4, returned.get());
            job.network.releaseAll();
            SimulatedJob.join(flood);
            channel.quiet();
        }
        stopPeer();
        assertTrue(job.begin(0, () -> IntStream.range(0, 30).forEach(_ -> putNbi(large)))
                .isDone());
        assertWaitsForThePeer(channel::quiet);
    }

    @Test
    void aConfinedBufferFinishesFirst() {
        open(Kind.STREAM, Map.of());
        stopPeer();
        assertWaitsForThePeer(() -> {
            try (Arena arena = Arena.ofConfined()) {
                putNbi(arena.allocate(BYTES).fill((byte) -1));
            }
        });
        channel.quiet();
        assertEquals(-1, peek(job.exposed(1), BYTES - Long.BYTES));
    }

    @Test
    void withoutOverlapBulkCallsFinishFirstAndAnyQuietCompletesAll() {
        open(Kind.STREAM, Map.of("spml_overlap", "0"));
        stopPeer();
        assertWaitsForThePeer(() -> putNbi(filled(BYTES, 6)));
        long[] read = new long[BYTES / Long.BYTES];
        stopPeer();
        assertWaitsForThePeer(() -> channel.get(job.exposed(0), 0, read, 0, BYTES, 1, Completion.NONBLOCKING));
        assertArrayEquals(filled(BYTES, 6), read);
        stopPeer();
        channel.update(AtomicOp.ADD, Long.BYTES, job.exposed(0), 0, 1, 1);
        assertWaitsForThePeer(job.spml(0).newChannel(false)::quiet);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 0", "true, 1"})
    @SuppressWarnings("MustBeClosedChecker") // when it closes is what is tested
    void aBufferThatIsClosedEarlyFailsTheQuietAndSendsNoSignal(boolean bulk, String lazy) {
        open(Kind.STREAM, Map.of("spml_lazy", lazy));
        var region = bulk ? job.exposed(0) : job.heap(0);
        Arena arena = Arena.ofShared();
        stopPeer();
        channel.putSignal(
                region,
                0,
                arena.allocate(BYTES),
                0,
                BYTES,
                job.heap(0),
                BYTES,
                AtomicOp.ADD,
                1,
                1,
                Completion.NONBLOCKING);
        arena.close();
        job.network.releaseAll();
        String message =
                assertThrows(IllegalStateException.class, channel::quiet).getMessage();
        assertTrue(message.matches("PE 0: put\\w* with PE 1: the local buffer was closed.*"), message);
        channel.quiet(); // it is reported once, and the job goes on
        assertEquals(0, channel.fetch(AtomicOp.FETCH, Long.BYTES, job.heap(0), BYTES, 0, 0, 1));
    }

    @ParameterizedTest
    @CsvSource({"true, BLOCKING", "false, BLOCKING", "true, NONBLOCKING", "false, NONBLOCKING"})
    void aGetThatEndsByAFailureLeavesItsBufferAlone(boolean bulk, Completion completion) {
        open(Kind.RDMA, Map.of());
        var region = bulk ? job.exposed(0) : job.heap(0);
        channel.put(region, 0, filled(BYTES, 8), 0, BYTES, 1, Completion.BLOCKING);
        channel.quiet();
        long[] read = new long[BYTES / Long.BYTES];
        stopPeer();
        CompletableFuture<Void> get = job.begin(0, () -> {
            channel.get(region, 0, read, 0, BYTES, 1, completion);
            channel.quiet();
        });
        job.spml(0).health().fail(2, "PE 2 is gone");
        CompletionException thrown = assertThrows(CompletionException.class, () -> SimulatedJob.join(get));
        assertEquals(
                2, assertInstanceOf(PeFailedException.class, thrown.getCause()).pe());
        job.network.releaseAll();
        job.network.settle();
        assertArrayEquals(filled(BYTES, 0), read);
    }

    private void open(Kind kind, Map<String, String> settings) {
        job = new SimulatedJob(kind, 3, 0, settings);
        channel = job.spml(0).newChannel(false);
    }

    private void stopPeer() {
        job.network.holdMessages(0, 1);
        job.network.holdTransfers(0, 1);
    }

    private void putNbi(Object buffer) {
        channel.put(job.exposed(0), 0, buffer, 0, BYTES, 1, Completion.NONBLOCKING);
    }

    private void assertWaitsForThePeer(Runnable call) {
        CompletableFuture<Void> waiting = job.begin(0, call);
        assertFalse(waiting.isDone(), "it returned while the peer was stopped");
        job.network.releaseAll();
        SimulatedJob.join(waiting);
    }
}
