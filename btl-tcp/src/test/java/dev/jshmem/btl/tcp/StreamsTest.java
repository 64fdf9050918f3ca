package dev.jshmem.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.OneSided.Outcome;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.Transport;
import dev.jshmem.linux.Threads;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long transfers from PE 0 to PE 1 on loopback. A node that the test does not step stands for a stopped PE. */
@SuppressWarnings("MustBeClosedChecker") // arenas are closed in the middle of transfers
class StreamsTest {
    /** More than the kernel's buffers hold, and no multiple of a word. */
    private static final int LONG = (24 << 20) + 3;

    private static final int SHORT = 32 << 10;

    private final TcpNode zero = new TcpNode(0, Map.of());
    private final TcpNode one = new TcpNode(1, Map.of());
    private final Arena arena = Arena.ofShared();
    private OneSided streams;
    private RemoteRegion region = TcpNode.HEAP;
    private boolean callerWaits;

    @BeforeEach
    void open() {
        zero.open(one);
        one.open(zero);
        streams = zero.transport.oneSided().orElseThrow();
        one.region = noise(LONG, 1);
    }

    @AfterEach
    void close() {
        zero.close();
        one.close();
        arena.close();
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void manyTransfersQueueBehindAStoppedPeer(boolean put, boolean waits) {
        callerWaits = waits;
        exchangeMessages();
        MemorySegment buffer = noise(LONG, 2);
        Random random = new Random(3);
        List<BulkTransfer> started = new ArrayList<>();
        for (long offset = 0, bytes; offset < LONG; offset += bytes) {
            bytes = Math.min(LONG - offset, 1 + random.nextInt(random.nextInt(100) == 0 ? 3 << 20 : 60_000));
            region = random.nextBoolean() ? TcpNode.HEAP : TcpNode.EXPOSED;
            BulkTransfer transfer = describe(put, buffer, offset, bytes);
            if (streams.start(transfer) != Outcome.DONE) {
                started.add(transfer);
            }
            zero.step();
        }
        assertTrue(started.size() > 2 * Frame.GET_SLOTS, started.size() + " were started");
        assertFalse(started.getLast().isFinished());
        TcpNode.runUntil(() -> started.stream().allMatch(BulkTransfer::isFinished), zero, one);
        one.onMessage = () -> assertEquals(-1, buffer.mismatch(one.region), "a message overtook a finished put");
        exchangeMessages();
        assertEquals(-1, buffer.mismatch(noise(LONG, put ? 2 : 1)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anArrayIsCutAnywhere(boolean put) {
        long[] array = new Random(2).longs(LONG / Long.BYTES).toArray();
        MemorySegment expected = put ? MemorySegment.ofArray(array.clone()) : noise(LONG, 1);
        long bytes = (long) array.length * Long.BYTES;
        region = TcpNode.EXPOSED;
        start(false, noise(5, 0), 0, 5); // puts what follows off the word boundaries of the stream
        await(start(put, array, 0, bytes));
        exchangeMessages();
        MemorySegment destination = put ? one.region : Buffers.asSegment(array);
        assertEquals(-1, MemorySegment.mismatch(expected, 0, bytes, destination, 0, bytes));
    }

    @Test
    void aCallerThatWaitsWritesItsPutAndAnotherDoesNot() {
        exchangeMessages();
        MemorySegment buffer = noise(SHORT, 2);
        callerWaits = true;
        assertEquals(Outcome.DONE, streams.start(describe(true, buffer, 0, SHORT)));
        long sent = zero.counter("tcp.bytes.sent");
        callerWaits = false;
        BulkTransfer put = start(true, buffer, 0, SHORT);
        assertEquals(sent, zero.counter("tcp.bytes.sent"));
        zero.send(7);
        zero.transport.push();
        assertFalse(put.isFinished(), "sending a message must not move it");
        await(put);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransferFollowsTheMessagesThatFillTheBuffer(boolean put) {
        callerWaits = true;
        int messages = 0;
        for (long at; (at = zero.transport.claim(1, Lane.REQUEST, Long.BYTES)) != 0; messages++) {
            zero.transport.commit(1, Lane.REQUEST, at);
        }
        one.onMessage = () -> one.region.set(JAVA_BYTE, 0, (byte) (one.received.size() % 100));
        MemorySegment buffer = noise(SHORT, 2);
        buffer.set(JAVA_BYTE, 0, (byte) -1);
        await(start(put, buffer, 0, SHORT));
        TcpNode.runUntil(() -> one.counter("tcp.bytes.received") == zero.counter("tcp.bytes.sent"), zero, one);
        assertEquals(messages, one.received.size());
        assertEquals(put ? -1 : messages % 100, (put ? one.region : buffer).get(JAVA_BYTE, 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void shortTransfersAndMessagesPassALongOne(boolean put) {
        one.region = arena.allocate(4L * LONG);
        BulkTransfer longOne = start(put, arena.allocate(4L * LONG), 0, 4L * LONG);
        runUntilUnderWay(put);
        await(start(put, noise(SHORT, 2), 0, SHORT));
        exchangeMessages();
        assertFalse(longOne.isFinished());
        await(longOne);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theProgressThreadMovesATransferWhileTheCallerSleeps(boolean put) {
        exchangeMessages();
        MemorySegment buffer = noise(LONG, 2);
        try (var _ = new ProgressThread(zero.transport);
                var _ = new ProgressThread(one.transport)) {
            for (int round = 0; round < 20; round++) {
                zero.transport.beginPolling();
                Threads.nap(round % 2 * 1_000_000L);
                zero.transport.endPolling();
                BulkTransfer transfer = start(put, buffer, 0, round < 2 ? LONG : SHORT);
                repeatUntilFinished(transfer, () -> Threads.nap(1_000_000));
            }
        }
        exchangeMessages();
        assertEquals(-1, buffer.mismatch(one.region));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBufferThatIsClosedUnderTransfersLeavesTheStreamIntact(boolean put) {
        Arena closing = Arena.ofShared();
        MemorySegment buffer = closing.allocate(LONG);
        BulkTransfer underWay = start(put, buffer, 0, LONG);
        runUntilUnderWay(put);
        BulkTransfer queued = start(put, buffer, LONG - SHORT, SHORT);
        closing.close();
        for (BulkTransfer transfer : List.of(underWay, queued)) {
            await(transfer);
            assertInstanceOf(IllegalStateException.class, transfer.buffer().failure());
        }
        assertStreamIsIntact();
        assertEquals(
                -1, one.region.asSlice(LONG - SHORT).mismatch(noise(LONG, 1).asSlice(LONG - SHORT)));
    }

    @ParameterizedTest
    @CsvSource({"true,0", "true,2097152", "false,0", "false,2097152"})
    void aBufferWhoseFileIsCutShortLeavesTheStreamIntact(boolean put, long kept, @TempDir Path directory)
            throws IOException {
        BulkTransfer transfer = start(put, truncatedFile(directory, kept), 0, LONG);
        await(transfer);
        assertInstanceOf(InternalError.class, transfer.buffer().failure());
        assertStreamIsIntact();
    }

    /** The file ends in the first piece of the transfer, or in its last. */
    @ParameterizedTest
    @CsvSource({"true,0", "true,25161728", "false,0", "false,25161728"})
    void servedMemoryWhoseFileIsCutShortIsReported(boolean put, long kept, @TempDir Path directory) throws IOException {
        one.region = truncatedFile(directory, kept);
        region = TcpNode.EXPOSED;
        assertServingFails(start(put, noise(LONG, 2), 0, LONG - 3), InternalError.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void servedMemoryThatIsClosedIsReported(boolean put) {
        Arena closing = Arena.ofShared();
        one.region = closing.allocate(LONG);
        region = TcpNode.EXPOSED;
        BulkTransfer transfer = start(put, noise(LONG, 2), 0, LONG);
        runUntilUnderWay(put);
        closing.close();
        assertServingFails(transfer, IllegalStateException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void nothingTouchesTheBufferOfACancelledTransfer(boolean put) {
        MemorySegment buffer = arena.allocate(LONG);
        one.region.fill((byte) 1);
        List<BulkTransfer> transfers = new ArrayList<>(List.of(start(put, buffer, 0, LONG)));
        runUntilUnderWay(put);
        for (int index = 0; index < 2 * Frame.GET_SLOTS; index++) {
            transfers.add(start(put, buffer, (long) index * SHORT, SHORT));
        }
        zero.step();
        transfers.add(start(put, buffer, 0, SHORT));
        transfers.forEach(streams::cancel);
        buffer.fill((byte) 2);
        await(start(false, arena.allocate(LONG), 0, LONG));
        exchangeMessages();
        assertEquals(-1, buffer.mismatch(arena.allocate(LONG).fill((byte) 2)));
        for (long offset = 0; offset < LONG; offset += 1000) {
            assertTrue(one.region.get(JAVA_BYTE, offset) < 2, "sent after the cancel, at " + offset);
        }
        assertStreamIsIntact();
    }

    @Test
    void threadsThatWaitAndThreadsThatSleepShareAConnection() throws InterruptedException, ExecutionException {
        int threads = 4;
        int share = 3 << 20;
        try (var _ = new ProgressThread(zero.transport);
                var _ = new ProgressThread(one.transport);
                ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<Future<?>> results = IntStream.range(0, threads)
                    .<Future<?>>mapToObj(seed -> pool.submit(() -> putAndGetBack(seed, (long) seed * share, share)))
                    .toList();
            for (Future<?> result : results) {
                result.get();
            }
        }
        assertEquals(List.of(List.of(), List.of()), List.of(zero.failures, one.failures));
    }

    /** The first rounds link the system calls, so it is enough that a later one allocates nothing. */
    @Test
    void movingNativeMemoryAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        exchangeMessages();
        MemorySegment buffer = noise(LONG, 2);
        region = TcpNode.EXPOSED;
        long allocated = -1;
        for (int round = 0; round < 10 && allocated != 0; round++) {
            BulkTransfer put = describe(true, buffer, 0, LONG);
            BulkTransfer get = describe(false, buffer, 0, LONG);
            long before = threads.getCurrentThreadAllocatedBytes();
            streams.start(put);
            streams.start(get);
            for (int step = 0; step < 1_000_000 && !(put.isFinished() && get.isFinished()); step++) {
                (step / 40 % 2 == 0 ? zero : one).step(); // in long runs, so that sockets get full and empty
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertTrue(put.isFinished() && get.isFinished());
        }
        assertEquals(0, allocated);
    }

    @Test
    void whenThePeerIsLostPutsFinishAndGetsDoNot() {
        exchangeMessages();
        MemorySegment buffer = noise(LONG, 2);
        BulkTransfer put = start(true, buffer, 0, LONG);
        BulkTransfer get = start(false, buffer, 0, LONG);
        zero.step();
        one.close();
        TcpNode.runUntil(() -> !zero.failures.isEmpty(), zero);
        assertTrue(put.isFinished());
        assertFalse(get.isFinished());
        for (boolean waits : new boolean[] {true, false}) {
            callerWaits = waits;
            assertEquals(Outcome.DONE, streams.start(describe(true, buffer, 0, LONG)));
            start(false, buffer, 0, LONG);
        }
    }

    @Test
    void aGetIntoAReadOnlySegmentIsDeclined() {
        assertEquals(
                Outcome.DECLINED, streams.start(describe(false, noise(SHORT, 2).asReadOnly(), 0, SHORT)));
    }

    @Test
    void anErrorInTheReceiverLosesNoLaterFrame() {
        exchangeMessages();
        one.received.clear();
        one.onMessage = () -> {
            one.onMessage = () -> {};
            throw new OutOfMemoryError("planted");
        };
        zero.send(1);
        zero.send(2);
        assertThrows(OutOfMemoryError.class, () -> TcpNode.runUntil(() -> false, zero, one));
        TcpNode.runUntil(() -> one.received.size() == 2, one);
        assertEquals(List.of(1L, 2L), one.received);
        assertStreamIsIntact();
    }

    /** Puts random ranges in its own part of the region, and checks that a get after each finished put sees it. */
    private void putAndGetBack(int seed, long offset, int share) {
        Random random = new Random(seed);
        MemorySegment source = noise(share, seed + 10);
        MemorySegment fetched = arena.allocate(share);
        BulkTransfer transfer = new BulkTransfer(new LocalBuffer());
        for (int round = 0; round < 100; round++) {
            int bytes = 1 + random.nextInt(random.nextInt(8) == 0 ? share : 100_000);
            int position = random.nextInt(share - bytes + 1);
            for (boolean put : new boolean[] {true, false}) {
                boolean waits = random.nextBoolean();
                transfer.buffer().set(put ? source : fetched, position);
                transfer.setPeer(put, 1, random.nextBoolean() ? TcpNode.HEAP : TcpNode.EXPOSED, waits);
                transfer.setRange(offset, 0, bytes);
                if (streams.start(transfer) == Outcome.STARTED) {
                    repeatUntilFinished(transfer, waits ? this::pollOnce : () -> Threads.nap(100_000));
                }
            }
            assertEquals(
                    -1, source.asSlice(position, bytes).mismatch(fetched.asSlice(position, bytes)), "seed " + seed);
        }
    }

    private void pollOnce() {
        zero.transport.beginPolling();
        zero.transport.progress();
        zero.transport.endPolling();
        Threads.nap(1);
    }

    private void assertServingFails(BulkTransfer transfer, Class<? extends Throwable> cause) {
        TcpNode.runUntil(() -> zero.received.contains(TcpNode.NOTICE), zero, one);
        assertInstanceOf(cause, one.memoryFailures.getFirst());
        exchangeMessages();
        assertTrue(transfer.isPut() || !transfer.isFinished(), "a get must not finish without its data");
        assertEquals(List.of(), zero.failures);
    }

    private void assertStreamIsIntact() {
        MemorySegment buffer = noise(SHORT, 4);
        BulkTransfer get = start(false, buffer, 0, SHORT);
        await(get);
        assertNull(get.buffer().failure());
        assertEquals(-1, buffer.mismatch(one.region.asSlice(0, SHORT)));
        exchangeMessages();
        assertEquals(List.of(List.of(), List.of()), List.of(zero.failures, one.failures));
    }

    private void exchangeMessages() {
        zero.received.clear();
        one.received.clear();
        zero.send(7);
        one.send(8);
        TcpNode.runUntil(() -> one.received.contains(7L) && zero.received.contains(8L), zero, one);
    }

    private void runUntilUnderWay(boolean put) {
        TcpNode.runUntil(() -> (put ? one : zero).counter("tcp.bytes.received") > 1 << 20, zero, one);
    }

    private void await(BulkTransfer transfer) {
        TcpNode.runUntil(transfer::isFinished, zero, one);
    }

    private BulkTransfer start(boolean put, Object buffer, long offset, long bytes) {
        BulkTransfer transfer = describe(put, buffer, offset, bytes);
        assertEquals(Outcome.STARTED, streams.start(transfer));
        return transfer;
    }

    /** A transfer with the same offset in the buffer and in the region. */
    private BulkTransfer describe(boolean put, Object buffer, long offset, long bytes) {
        BulkTransfer transfer = new BulkTransfer(new LocalBuffer());
        transfer.buffer().set(buffer, 0);
        transfer.setPeer(put, 1, region, callerWaits);
        transfer.setRange(offset, offset, bytes);
        return transfer;
    }

    private MemorySegment noise(int bytes, int seed) {
        byte[] block = new byte[Math.min(bytes, 100_003)];
        new Random(seed).nextBytes(block);
        MemorySegment memory = arena.allocate(bytes);
        for (int at = 0; at < bytes; at += block.length) {
            MemorySegment.copy(block, 0, memory, JAVA_BYTE, at, Math.min(block.length, bytes - at));
        }
        return memory;
    }

    private MemorySegment truncatedFile(Path directory, long keptBytes) throws IOException {
        try (FileChannel file = FileChannel.open(directory.resolve("data"), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, LONG, arena);
            file.truncate(keptBytes);
            return mapped;
        }
    }

    private static void repeatUntilFinished(BulkTransfer transfer, Runnable step) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!transfer.isFinished()) {
            assertTrue(System.nanoTime() - deadline < 0, "it never finished");
            step.run();
        }
    }

    /** Serves a transport as the layer above would. */
    private static final class ProgressThread implements AutoCloseable {
        private final Transport transport;
        private final Thread thread;
        private volatile boolean stopping;

        ProgressThread(Transport transport) {
            this.transport = transport;
            thread = Thread.ofPlatform().start(() -> {
                while (!stopping) {
                    if (transport.progress() == 0) {
                        transport.sleep(TimeUnit.SECONDS.toNanos(1));
                    }
                }
            });
        }

        @Override
        public void close() {
            stopping = true;
            transport.wake();
            Threads.join(thread);
        }
    }
}
