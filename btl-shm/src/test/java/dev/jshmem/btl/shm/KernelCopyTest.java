package dev.jshmem.btl.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.btl.OneSided.Registration;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.knem.CopyUnavailableException;
import dev.jshmem.knem.Knem;
import dev.jshmem.knem.KnemDriver;
import dev.jshmem.knem.model.KnemModel;
import dev.jshmem.knem.model.Pages;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One contract for CMA (no driver), the model of knem, and a real knem if there is one. PE 1 is this process too. */
@Timeout(60)
@ParameterizedClass
@MethodSource("drivers")
@SuppressWarnings("MustBeClosedChecker") // arenas that close after a test, or in a race
class KernelCopyTest {
    private static final int BYTES = 64 << 10;

    private final KernelCopy copy;
    private final Arena arena = Arena.ofShared();

    KernelCopyTest(Optional<KnemDriver> driver) throws CopyUnavailableException {
        copy = driver.isPresent()
                ? new KnemCopy(0, 2, Knem.open(driver.get()))
                : new CmaCopy(0, new long[] {0, Machine.pid()});
    }

    static Stream<Optional<KnemDriver>> drivers() {
        return Stream.concat(
                Stream.of(Optional.empty()), KnemModel.andRealDevice().stream().map(Optional::of));
    }

    @AfterEach
    void close() {
        copy.close();
        arena.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, BouncePool.BUFFER_BYTES + 8, (int) Memory.PIECE_BYTES + 8})
    void everyKindOfBufferLandsAtItsOffset(int bytes) {
        int offset = 0xdf0;
        MemorySegment remote = arena.allocate(offset + bytes + 11).asSlice(3);
        RemoteRegion region = expose(remote, Protection.READ_WRITE);
        long[] longs = new long[bytes / 8 + 2];
        MemorySegment heap = MemorySegment.ofArray(longs);
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment shared = arena.allocate(bytes + 16);
            MemorySegment global = Memory.ALL.asSlice(shared.address(), shared.byteSize());
            int seed = 0;
            for (Object buffer : new Object[] {longs, heap, shared, global, confined.allocate(bytes + 16)}) {
                MemorySegment local = buffer instanceof MemorySegment segment ? segment : heap;
                MemorySegment data = MemorySegment.ofArray(
                        new Random(seed++).longs(longs.length).toArray());
                local.copyFrom(data);
                assertTrue(Copies.put(copy, 1, region, offset, buffer, 8, bytes));
                assertEquals(-1, remote.asSlice(offset, bytes).mismatch(data.asSlice(8, bytes)));
                assertEquals(0, remote.get(JAVA_BYTE, offset - 1) | remote.get(JAVA_BYTE, offset + bytes));
                local.fill((byte) 0);
                assertTrue(Copies.get(copy, 1, region, offset, buffer, 8, bytes));
                assertEquals(-1, local.asSlice(8, bytes).mismatch(data.asSlice(8, bytes)));
                assertEquals(0, local.get(JAVA_BYTE, 7) | local.get(JAVA_BYTE, 8 + bytes));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRegistrationGrantsExactlyItsProtection(Protection protection) {
        MemorySegment remote = arena.allocate(BYTES);
        RemoteRegion region = expose(remote, protection);
        MemorySegment local = arena.allocate(BYTES).fill((byte) 1);
        assertEquals(protection != Protection.READ, Copies.put(copy, 1, region, 0, local, 0, BYTES));
        assertEquals(protection != Protection.READ ? 1 : 0, remote.get(JAVA_BYTE, 0));
        assertEquals(protection != Protection.WRITE, Copies.get(copy, 1, region, 0, local, 0, BYTES));
    }

    @Test
    void aCachedReadOnlyRegistrationDoesNotServeAWrite() {
        MemorySegment remote = arena.allocate(BYTES);
        RemoteRegion region = expose(remote, Protection.READ_WRITE);
        MemorySegment local = arena.allocate(BYTES);
        for (byte round = 1; round <= 2; round++) {
            assertTrue(Copies.put(copy, 1, region, 0, local, 0, BYTES));
            remote.fill(round);
            assertTrue(Copies.get(copy, 1, region, 0, local, 0, BYTES));
            assertEquals(round, local.get(JAVA_BYTE, BYTES - 1));
        }
        assertCache(2, 2);
    }

    @Test
    void aBufferThatIsMappedAgainAtItsAddressIsNeverStale() {
        MemorySegment remote = arena.allocate(BYTES);
        RemoteRegion region = expose(remote, Protection.READ_WRITE);
        try (Pages pages = new Pages(BYTES)) {
            for (byte round = 1; round <= 4; round++) {
                try (Arena life = Arena.ofConfined()) {
                    MemorySegment local = (round <= 2 ? pages.map(life) : pages.map()).fill(round);
                    assertTrue(Copies.put(copy, 1, region, 0, local, 0, BYTES));
                    assertEquals(round, remote.get(JAVA_BYTE, 0));
                    remote.fill((byte) -round);
                    assertTrue(Copies.get(copy, 1, region, 0, local, 0, BYTES));
                    assertEquals(-round, local.get(JAVA_BYTE, 0));
                }
            }
        }
        assertCache(0, 4);
        copy.tidy();
        assertEquals(0, counters().getOrDefault("vader.cache.entries", 0L));
    }

    @Test
    void aSourceThatWasFirstSentUntouchedShowsLaterStores() {
        MemorySegment remote = arena.allocate(BYTES);
        RemoteRegion region = expose(remote, Protection.WRITE);
        try (Pages pages = new Pages(BYTES);
                Arena life = Arena.ofConfined()) {
            MemorySegment local = pages.map(life);
            assertTrue(Copies.put(copy, 1, region, 0, local, 0, BYTES));
            local.fill((byte) 5);
            assertTrue(Copies.put(copy, 1, region, 100, local, 100, BYTES - 100));
            assertEquals(5, remote.get(JAVA_BYTE, BYTES - 1));
        }
        assertCache(1, 1);
    }

    @Test
    void closingARegistrationTwiceSparesTheNext() {
        MemorySegment remote = arena.allocate(BYTES);
        Registration first =
                copy.register(remote.asSlice(0, BYTES), Protection.READ).orElseThrow();
        first.close();
        RemoteRegion next = expose(remote, Protection.READ);
        first.close();
        assertTrue(Copies.get(copy, 1, next, 0, new byte[8], 0, 8));
    }

    @Test
    void badBuffersAndUnregisteredRegionsAreRefused() {
        MemorySegment remote = arena.allocate(BYTES);
        RemoteRegion region = expose(remote, Protection.READ_WRITE);
        MemorySegment local = arena.allocate(8);
        assertThrows(IndexOutOfBoundsException.class, () -> Copies.get(copy, 1, region, 0, local, 1, 8));
        assertThrows(IllegalArgumentException.class, () -> Copies.get(copy, 1, region, 0, local.asReadOnly(), 0, 8));
        assertFalse(Copies.put(copy, 1, new RemoteRegion(1, remote.address(), RemoteRegion.NO_KEY), 0, local, 0, 8));
        try (Pages inaccessible = new Pages(BYTES)) {
            assertFalse(Copies.get(copy, 1, region, 0, Memory.ALL, inaccessible.address(), 8));
        }
        assertTrue(Copies.get(copy, 1, region, 0, local, 0, 8), "a fault is not held against the peer");
    }

    /** Freed pages are inaccessible, so a copy that touched them would fail and return false. */
    @Test
    void aBufferThatAnotherThreadClosesIsNeverTouchedOnceFreed() throws Exception {
        int bytes = 1 << 20;
        RemoteRegion region = expose(arena.allocate(bytes), Protection.READ_WRITE);
        try (Pages pages = new Pages(bytes)) {
            for (int round = 0; round < 20; round++) {
                Arena life = Arena.ofShared();
                MemorySegment local = pages.map(life);
                CountDownLatch running = new CountDownLatch(1);
                CompletableFuture<?> getter =
                        CompletableFuture.supplyAsync(() -> assertThrows(IllegalStateException.class, () -> {
                            while (Copies.get(copy, 1, region, 0, local, 0, bytes)) {
                                running.countDown();
                                LockSupport.parkNanos(50_000);
                            }
                        }));
                running.await();
                LockSupport.parkNanos(round * 10_000L);
                while (life.scope().isAlive()) {
                    try {
                        life.close();
                    } catch (IllegalStateException held) {
                        Thread.onSpinWait();
                    }
                }
                getter.get();
            }
        }
    }

    @Test
    void threadsDoNotShareBounceBuffers() throws InterruptedException, ExecutionException {
        int threads = 8;
        RemoteRegion region = expose(arena.allocate((long) threads * BYTES), Protection.READ_WRITE);
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(thread -> CompletableFuture.runAsync(
                                () -> roundTrips(region, thread), task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .get();
    }

    private void roundTrips(RemoteRegion region, long thread) {
        long[] sent = new Random(thread).longs(BYTES / Long.BYTES).toArray();
        long[] received = new long[sent.length];
        for (int round = 0; round < 200; round++) {
            sent[round] = round;
            assertTrue(Copies.put(copy, 1, region, thread * BYTES, sent, 0, BYTES));
            assertTrue(Copies.get(copy, 1, region, thread * BYTES, received, 0, BYTES));
            assertArrayEquals(sent, received);
        }
    }

    private RemoteRegion expose(MemorySegment memory, Protection protection) {
        long key = copy.register(memory, protection).orElseThrow().key();
        return new RemoteRegion(1, memory.address(), key);
    }

    private void assertCache(long hits, long misses) {
        if (copy instanceof KnemCopy) {
            assertEquals(hits, counters().get("vader.cache.hits"));
            assertEquals(misses, counters().get("vader.cache.misses"));
        }
    }

    private Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>();
        copy.addCounters(counters);
        return counters;
    }
}
