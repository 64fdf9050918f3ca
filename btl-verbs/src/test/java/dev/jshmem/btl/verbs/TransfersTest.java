package dev.jshmem.btl.verbs;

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

import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.OneSided.Outcome;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.rdma.PiecePool;
import dev.jshmem.btl.rdma.RdmaPath;
import dev.jshmem.btl.verbs.device.Device;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers that go on after their start, on the model. Unless a test makes a blocking call, only the progress thread polls. */
@Timeout(180)
class TransfersTest {
    private static final int BYTES = 2 << 20;
    private static final int PES = 4;

    private final Fabric fabric = new Fabric();
    private final VerbsEndpoint.Job job = VerbsEndpoint.Job.of(PES, Map.of(), fabric);
    private final VerbsEndpoint origin = job.pe(0);
    private final List<MemorySegment> targets = new ArrayList<>();
    private final List<RemoteRegion> regions = new ArrayList<>();
    private final Random random = new Random(1);

    TransfersTest() {
        for (VerbsEndpoint pe : job.pes()) {
            targets.add(randomized(Arena.ofAuto().allocate(BYTES)));
            regions.add(pe.expose(targets.getLast(), Protection.READ_WRITE));
        }
    }

    @AfterEach
    void close() {
        job.close();
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aStartWaitsNeitherForTheConnectionNorForCompletions(boolean put, boolean pinned) {
        stall(1, true);
        BulkTransfer unconnected = origin.started(transfer(put, 1, 0, BYTES / 2, pinned));
        assertEquals(0, origin.counter("connections"));

        fabric.pause(true);
        stall(1, false);
        origin.await(() -> origin.counter(put ? "writes" : "reads") > 0);
        BulkTransfer connected = origin.started(transfer(put, 1, BYTES / 2, BYTES / 2, pinned));
        assertFalse(unconnected.isFinished() || connected.isFinished());

        fabric.pause(false);
        check(List.of(unconnected, connected));
        assertEquals(2, origin.counter(pinned ? "zerocopy" : "buffered"));
    }

    @Test
    void aStagedPutIsDoneOncePostedButAPinnedOneOnlyWithItsCompletion() {
        origin.roundTrip(1);
        fabric.pause(true);
        BulkTransfer awaited = transfer(true, 1, 0, 4 * ModelDevice.MAX_MESSAGE_BYTES, false);
        awaited.setPeer(true, 1, regions.get(1), true);
        assertEquals(Outcome.DONE, origin.rdma.start(awaited));
        BulkTransfer pinned = origin.started(transfer(true, 1, BYTES / 2, 20_000, true));
        origin.await(() -> origin.counter("writes") == 5);
        assertFalse(pinned.isFinished());

        fabric.pause(false);
        check(List.of(pinned));
        assertMoved(awaited);
    }

    @Test
    void manyMoreTransfersThanSlotsAndBuffersAllArrive() {
        List<BulkTransfer> all = new ArrayList<>();
        fabric.pause(true);
        for (int pe = 1; pe < PES; pe++) {
            for (int offset = 0, bytes; offset + (bytes = 1 + random.nextInt(30_000)) <= BYTES; offset += bytes) {
                all.add(startAny(transfer(random.nextBoolean(), pe, offset, bytes, random.nextBoolean())));
            }
        }
        fabric.pause(false);
        check(all);
    }

    @Test
    void threadsStartTransfersSideBySide() throws Exception {
        int threads = 4;
        int bytes = 1 << 12;
        List<Future<List<BulkTransfer>>> results = new ArrayList<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            for (int thread = 0; thread < threads; thread++) {
                int first = thread * bytes;
                results.add(pool.submit(() -> {
                    List<BulkTransfer> own = new ArrayList<>();
                    for (int offset = first; offset < BYTES; offset += threads * bytes) {
                        BulkTransfer transfer = startAny(transfer(random.nextBoolean(), 1, offset, bytes, false));
                        own.add(transfer);
                        if (random.nextBoolean()) {
                            origin.await(transfer::isFinished);
                        }
                    }
                    return own;
                }));
            }
        }
        for (Future<List<BulkTransfer>> result : results) {
            check(result.get());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void peersThatDoNotAnswerHoldUpNoOther(boolean put) {
        List<BulkTransfer> held = new ArrayList<>();
        for (int pe = 1; pe <= 2; pe++) {
            origin.roundTrip(pe);
            stall(pe, true);
            held.add(origin.started(transfer(put, pe, 0, BYTES, false)));
            long share = pe == 1 ? 8 : 8 + 4;
            origin.await(() -> origin.counter(put ? "writes" : "reads") >= share);
        }
        check(List.of(origin.started(transfer(put, 3, 0, BYTES, false))));
        assertFalse(held.stream().anyMatch(BulkTransfer::isFinished));

        stall(1, false);
        stall(2, false);
        check(held);
    }

    @Test
    void transfersLeaveRoomForMessages() {
        origin.roundTrip(1);
        fabric.pause(true);
        BulkTransfer first = origin.started(transfer(true, 1, 0, BYTES / 2, true));
        BulkTransfer second = origin.started(transfer(false, 1, BYTES / 2, BYTES / 2, true));
        origin.await(() -> origin.counter("writes") + origin.counter("reads") >= RdmaPath.MAX_REQUESTS);
        long sends = origin.counter("sends");
        origin.send(1, 0, 0);
        origin.transport.push();
        assertEquals(sends + 1, origin.counter("sends"));
        assertEquals(RdmaPath.MAX_REQUESTS, origin.counter("writes") + origin.counter("reads"));

        fabric.pause(false);
        check(List.of(first, second));
    }

    @Test
    void messagesLeaveRoomForTransfers() {
        origin.roundTrip(1);
        fabric.pause(true);
        for (int i = 0; i < 2 * Device.QUEUE_DEPTH; i++) {
            origin.send(1, 0, 0);
            origin.transport.push();
        }
        BulkTransfer transfer = origin.started(transfer(true, 1, 0, BYTES, true));
        origin.await(() -> origin.counter("writes") == RdmaPath.MAX_REQUESTS);

        fabric.pause(false);
        check(List.of(transfer));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @SuppressWarnings("MustBeClosedChecker") // when it closes is what is tested
    void aBufferThatIsClosedMidwayEndsItsTransferAloneAndLosesNoStagingBuffer(boolean put) {
        origin.roundTrip(1);
        for (int i = 0; i < PiecePool.STAGING_BUFFERS; i++) {
            fabric.pause(true);
            Arena arena = Arena.ofShared();
            BulkTransfer doomed =
                    origin.started(VerbsEndpoint.transfer(put, 1, regions.get(1), 0, arena.allocate(BYTES / 2)));
            BulkTransfer other = origin.started(transfer(false, 1, BYTES / 2, 100_000, false));
            origin.await(() -> tryToClose(arena));
            fabric.pause(false);

            origin.await(doomed::isFinished);
            assertInstanceOf(IllegalStateException.class, doomed.buffer().failure());
            check(List.of(other));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatIsCutShortEndsItsTransfer(boolean put, @TempDir Path directory) throws IOException {
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(directory.resolve("file"), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(MapMode.READ_WRITE, 0, BYTES, arena);
            file.truncate(BYTES / 2);
            BulkTransfer doomed = origin.started(VerbsEndpoint.transfer(put, 1, regions.get(1), 0, mapped));
            origin.await(doomed::isFinished);
            assertInstanceOf(InternalError.class, doomed.buffer().failure());
        }
        origin.roundTrip(1);
        check(List.of(origin.started(transfer(false, 1, 0, BYTES, false))));
    }

    @Test
    void aCancelledStagedGetLeavesItsBufferAloneAndTheConnectionUp() {
        origin.roundTrip(1);
        fabric.pause(true);
        MemorySegment buffer = MemorySegment.ofArray(new byte[BYTES]);
        BulkTransfer cancelled = origin.started(VerbsEndpoint.transfer(false, 1, regions.get(1), 0, buffer));
        BulkTransfer other = origin.started(transfer(false, 1, 0, BYTES, false));
        origin.await(() -> origin.counter("reads") > 0);
        origin.rdma.cancel(cancelled);

        fabric.pause(false);
        check(List.of(other));
        assertFalse(cancelled.isFinished());
        assertEquals(-1, buffer.mismatch(MemorySegment.ofArray(new byte[BYTES])));
    }

    @Test
    void aCancelOfAPinnedBufferDestroysTheConnectionIfItsRequestsDoNotEnd() {
        origin.roundTrip(1);
        fabric.pause(true);
        MemorySegment buffer = Arena.ofAuto().allocate(BYTES);
        BulkTransfer cancelled = VerbsEndpoint.transfer(false, 1, regions.get(1), 0, buffer);
        cancelled.buffer().markHeld();
        origin.started(cancelled);
        origin.await(() -> origin.counter("reads") > 0);
        origin.rdma.cancel(cancelled);

        assertTrue(origin.failure.get().getMessage().contains("cut short"));
        assertNull(cancelled.attachment);
        fabric.pause(false);
        assertThrows(PeFailedException.class, () -> job.pe(1).roundTrip(0));
        assertEquals(-1, buffer.mismatch(MemorySegment.ofArray(new byte[BYTES])));
    }

    @Test
    void withALostPeerPutsAreDiscardedGetsNeverFinishAndTheStagingBuffersComeBack() {
        origin.roundTrip(1);
        fabric.pause(true);
        List<BulkTransfer> gets = List.of(
                origin.started(transfer(false, 1, 0, BYTES, false)),
                origin.started(transfer(false, 1, 0, 20_000, true)));
        List<BulkTransfer> puts = List.of(
                origin.started(transfer(true, 1, 0, BYTES, false)), origin.started(transfer(true, 1, 0, BYTES, true)));
        origin.transport.expectDepartures(); // so that the waits below do not throw
        job.pe(1).stop();
        fabric.pause(false);

        origin.await(() -> puts.stream().allMatch(BulkTransfer::isFinished));
        origin.roundTrip(2);
        fabric.pause(true);
        long reads = origin.counter("reads");
        BulkTransfer later = origin.started(transfer(false, 2, 0, BYTES, false));
        origin.await(() -> origin.counter("reads") == reads + PiecePool.STAGING_BUFFERS / 2);
        fabric.pause(false);
        check(List.of(later));
        assertFalse(gets.stream().anyMatch(BulkTransfer::isFinished));
        assertNull(gets.getLast().attachment);
    }

    private BulkTransfer transfer(boolean put, int pe, int offset, int bytes, boolean pinned) {
        MemorySegment buffer = pinned ? Arena.ofAuto().allocate(bytes) : MemorySegment.ofArray(new byte[bytes]);
        BulkTransfer transfer = VerbsEndpoint.transfer(put, pe, regions.get(pe), offset, randomized(buffer));
        if (pinned) {
            transfer.buffer().markHeld(); // an automatic arena cannot be closed
        }
        return transfer;
    }

    private BulkTransfer startAny(BulkTransfer transfer) {
        if (origin.rdma.start(transfer) == Outcome.DONE) {
            transfer.finish();
        }
        return transfer;
    }

    /** Waits for the transfers, and for a message behind them. */
    private void check(List<BulkTransfer> transfers) {
        transfers.forEach(transfer -> origin.await(transfer::isFinished));
        transfers.stream().map(BulkTransfer::pe).distinct().forEach(origin::roundTrip);
        transfers.forEach(this::assertMoved);
    }

    private void assertMoved(BulkTransfer transfer) {
        assertNull(transfer.buffer().failure());
        assertNull(transfer.attachment, "the buffer is still pinned");
        MemorySegment remote = targets.get(transfer.pe()).asSlice(transfer.offset(), transfer.bytes());
        assertEquals(-1, remote.mismatch((MemorySegment) transfer.buffer().given()));
    }

    private void stall(int pe, boolean stalled) {
        job.pe(pe).model().stall(stalled);
    }

    private MemorySegment randomized(MemorySegment memory) {
        byte[] data = new byte[(int) memory.byteSize()];
        random.nextBytes(data);
        MemorySegment.copy(data, 0, memory, JAVA_BYTE, 0, data.length);
        return memory;
    }

    /** The JDK refuses while another thread copies from the arena to a staging buffer. */
    private static boolean tryToClose(Arena arena) {
        try {
            arena.close();
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }
}
