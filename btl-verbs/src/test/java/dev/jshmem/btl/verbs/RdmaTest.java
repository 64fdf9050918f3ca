package dev.jshmem.btl.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.linux.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RDMA on the model. */
@Timeout(180)
class RdmaTest {
    private static final int BYTES = 4 << 20;
    private static final int OFFSET = 0xdf0;

    private final Fabric fabric = new Fabric();
    private final VerbsEndpoint.Job job = VerbsEndpoint.Job.of(2, Map.of(), fabric);
    private final VerbsEndpoint origin = job.pe(0);
    private final ModelDevice device = origin.model();
    private final MemorySegment target = Arena.ofAuto().allocate(OFFSET + BYTES + 1);
    private final RemoteRegion region = job.pe(1).expose(target, Protection.READ_WRITE);

    @AfterEach
    void close() {
        job.close();
    }

    /** The largest is more requests than a send queue holds. */
    @ParameterizedTest
    @ValueSource(
            ints = {1, 96, 97, 16383, 16384, ModelDevice.MAX_MESSAGE_BYTES, ModelDevice.MAX_MESSAGE_BYTES + 1, BYTES})
    void everyKindOfBufferGoesThereAndBack(int bytes) {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            for (MemorySegment buffer : List.of(
                    MemorySegment.ofArray(new byte[bytes + 3]),
                    confined.allocate(bytes + 3),
                    shared.allocate(bytes + 3),
                    Arena.global().allocate(bytes + 3))) {
                thereAndBack(buffer, 3, buffer.asSlice(3));
            }
        }
        assertEquals(bytes < 16384 ? 0 : 4, origin.counter("zerocopy"));
        assertEquals(bytes < 16384 ? 8 : 4, origin.counter("buffered"));
        assertEquals(
                8L * Math.ceilDiv(bytes, ModelDevice.MAX_MESSAGE_BYTES),
                origin.counter("writes") + origin.counter("reads"));
    }

    @Test
    void aBufferIsRegisteredOnceForEachDirectionAndForNoPeer() {
        MemorySegment buffer = Arena.ofAuto().allocate(1 << 16);
        thereAndBack(buffer, 0, buffer);
        thereAndBack(buffer, 0, buffer);
        assertEquals(2, origin.counter("cache.hits"));
        assertEquals(List.of(0, Abi.IBV_ACCESS_LOCAL_WRITE), device.rightsAt(buffer.address()));
    }

    @Test
    void aRegionIsItsOwnLocalBufferAsFarAsItsRightsAndItsLifeGo() {
        MemorySegment memory = Arena.ofAuto().allocate(1 << 16);
        OneSided.Registration registration =
                origin.rdma.register(memory, Protection.READ).orElseThrow();
        assertEquals(List.of(Abi.IBV_ACCESS_REMOTE_READ), device.rightsAt(memory.address()));
        thereAndBack(Memory.ALL, memory.address(), memory);
        assertEquals(List.of(1L, 1L), List.of(origin.counter("zerocopy"), origin.counter("buffered")));
        registration.close();
        assertEquals(List.of(), device.rightsAt(memory.address()));
        thereAndBack(Memory.ALL, memory.address(), memory);
        assertEquals(List.of(1L, 3L), List.of(origin.counter("zerocopy"), origin.counter("buffered")));
    }

    @Test
    void theDeviceHoldsARegionToItsProtection() {
        DeviceRefusal.check(_ -> ModelLibrary.withOnePort(fabric));
    }

    @Test
    void aLowLimitEvictsThenBuffersWithOneWarningAndStillConnects() {
        device.lockLimitBytes = device.lockedBytes() + (1 << 20);
        MemorySegment small = Arena.ofAuto().allocate(600_000);
        MemorySegment large = Arena.ofAuto().allocate(BYTES);
        ByteArrayOutputStream warnings = new ByteArrayOutputStream();
        PrintStream err = System.err;
        System.setErr(new PrintStream(warnings, true, UTF_8));
        try {
            OneSided.Registration heap = origin.rdma
                    .register(large.asSlice(0, 1 << 20), Protection.READ)
                    .orElseThrow();
            origin.roundTrip(1); // connects, although the heap has taken all that was left
            heap.close();
            thereAndBack(small, 0, small);
            assertEquals(1, origin.counter("cache.evictions"));
            assertEquals(0, origin.counter("buffered"));
            assertEquals("", warnings.toString(UTF_8));
            thereAndBack(large, 0, large);
            assertEquals(2, origin.counter("buffered"));
            assertTrue(origin.rdma.register(large, Protection.READ).isEmpty());
        } finally {
            System.setErr(err);
        }
        assertTrue(warnings.toString(UTF_8).matches("PE 0: warning: .*ulimit -l.*\n"), warnings.toString(UTF_8));
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // when it closes is what is tested
    void aBufferCannotBeFreedUnderTheDevice() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment buffer = arena.allocate(1 << 15);
        FutureTask<Void> get = stalledGet(buffer);
        assertThrows(IllegalStateException.class, arena::close);
        fabric.pause(false);
        get.get();
        arena.close();
    }

    @Test
    void aGetThatAFailureCutsShortLeavesItsBufferAlone() {
        target.fill((byte) 1);
        MemorySegment buffer = Arena.ofAuto().allocate(1 << 15);
        FutureTask<Void> get = stalledGet(buffer);
        origin.peerFailed(5, "has failed");
        assertInstanceOf(
                PeFailedException.class,
                assertThrows(ExecutionException.class, get::get).getCause());
        fabric.pause(false);
        assertThrows(PeFailedException.class, () -> job.pe(1).roundTrip(0));
        assertArrayEquals(new byte[1 << 15], buffer.toArray(JAVA_BYTE));
    }

    @Test
    void aMappedFileIsNeverPinned(@TempDir Path directory) throws IOException {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared();
                FileChannel file = FileChannel.open(directory.resolve("file"), CREATE, READ, WRITE)) {
            long locked = device.lockedBytes();
            List<MemorySegment> mappings = List.of(
                    file.map(MapMode.READ_WRITE, 0, 1 << 17, confined),
                    file.map(MapMode.READ_WRITE, 0, 1 << 17, shared).asSlice(4096),
                    file.map(MapMode.PRIVATE, 0, 1 << 17, Arena.ofAuto()),
                    MemorySegment.ofBuffer(file.map(MapMode.READ_WRITE, 0, 1 << 17)));
            for (MemorySegment mapped : mappings) {
                thereAndBack(mapped, 0, mapped);
                assertEquals(Optional.empty(), origin.rdma.register(mapped, Protection.READ));
            }
            assertEquals(2L * mappings.size(), origin.counter("buffered"));
            assertEquals(locked + ModelDevice.QUEUE_PAIR_BYTES, device.lockedBytes());
        }
    }

    @Test
    void aRegionWithoutAKeyIsDeclined() {
        RemoteRegion unregistered = new RemoteRegion(0, target.address(), RemoteRegion.NO_KEY);
        assertEquals(
                OneSided.Outcome.DECLINED, origin.rdma.start(VerbsEndpoint.transfer(true, 1, unregistered, 0, target)));
    }

    private FutureTask<Void> stalledGet(MemorySegment buffer) {
        origin.roundTrip(1);
        fabric.pause(true);
        FutureTask<Void> get = new FutureTask<>(() -> origin.get(1, region, 0, buffer, 0, buffer.byteSize()), null);
        Thread.ofPlatform().daemon().start(get);
        origin.await(() -> origin.counter("reads") == 1);
        return get;
    }

    /** The view is the range of the buffer that is moved. */
    private void thereAndBack(Object buffer, long offset, MemorySegment view) {
        int bytes = (int) view.byteSize();
        byte[] data = new byte[bytes];
        new Random().nextBytes(data);
        view.copyFrom(MemorySegment.ofArray(data));
        origin.put(1, region, OFFSET, buffer, offset, bytes);
        view.fill((byte) 0); // the buffer is free once the put has returned
        origin.roundTrip(1);
        assertArrayEquals(
                Arrays.copyOf(data, bytes + 1),
                target.asSlice(OFFSET, bytes + 1L).toArray(JAVA_BYTE));
        origin.get(1, region, OFFSET, buffer, offset, bytes);
        assertArrayEquals(data, view.toArray(JAVA_BYTE));
        target.fill((byte) 0);
    }
}
