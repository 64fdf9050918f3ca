package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Protection;
import dev.jshmem.ProtectionException;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.function.Executable;

/** Exposed memory: protection, offsets, alignment and lifetime. These expose their own, whatever the configuration. */
final class RegionChecks {
    /** One size for each protocol. */
    private static final int[] SIZES = {8, 3000, 600_000};

    private static final int LARGEST = 600_000;
    private static final int OFFSET = 0xdf0;

    private RegionChecks() {}

    /** The table grows twice, and then the new regions take the ids of freed ones. */
    static void regionsThatComeAndGoKeepTheirOwnMemory(Pe pe) {
        List<SymmetricBytes> regions = new ArrayList<>();
        for (int number = 0; number < 20; number++) {
            regions.add(pe.shmem.expose(Arena.ofAuto().allocate(8, 8).fill((byte) number), Protection.READ));
        }
        for (int number : new int[] {19, 3, 4, 11}) {
            regions.get(number).free();
        }
        for (int number : new int[] {11, 19, 3, 4}) {
            regions.set(number, pe.shmem.expose(Arena.ofAuto().allocate(8, 8).fill((byte) number), Protection.READ));
        }
        for (int number = 0; number < regions.size(); number++) {
            assertEquals(number, regions.get(number).get(7, pe.right));
        }
        regions.forEach(SymmetricBytes::free);
    }

    /** In C, data for 0x600df0 in a region based at 0x600000 once landed at the base. */
    static void aPutLandsAtItsOffsetAndNotAtTheBase(Pe pe) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(OFFSET + LARGEST + 1L, 4096);
            SymmetricBytes region = pe.shmem.expose(memory, Protection.READ_WRITE);
            for (int size : SIZES) {
                region.put(OFFSET, pattern(arena, pe.me + size, size), pe.right);
                pe.shmem.barrierAll();
                MemorySegment expected = arena.allocate(memory.byteSize());
                expected.asSlice(OFFSET).copyFrom(pattern(arena, pe.left + size, size));
                assertEquals(-1, memory.mismatch(expected), "first wrong byte after a put of " + size);
                MemorySegment seen = arena.allocate(size);
                region.getInto(OFFSET, seen, pe.right);
                assertEquals(-1, seen.mismatch(pattern(arena, pe.me + size, size)), "first wrong byte of a get");
                pe.shmem.barrierAll();
            }
            region.free();
        }
    }

    /** In C, memory that had been registered as a source stayed read-only, and a put into it aborted the job. */
    static void memoryThatWasASourceCanStillBeWritten(Pe pe) {
        long refusedBefore = refusedCopies(pe);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = pattern(arena, pe.me, LARGEST);
            SymmetricBytes sink = pe.shmem.expose(arena.allocate(LARGEST), Protection.READ_WRITE);
            sink.put(0, memory, pe.right);
            pe.shmem.barrierAll();
            sink.getInto(0, memory, pe.left); // the same range, now as a destination
            assertEquals(-1, memory.mismatch(pattern(arena, (pe.left + pe.n - 1) % pe.n, LARGEST)));
            SymmetricBytes same = pe.shmem.expose(memory, Protection.WRITE); // and now as a target
            same.put(0, pattern(arena, -pe.me, LARGEST), pe.right);
            pe.shmem.barrierAll();
            assertEquals(-1, memory.mismatch(pattern(arena, -pe.left, LARGEST)));
            same.free();
            sink.free();
        }
        // Messages take over from a copy that the kernel refuses, so the data alone would not show the fault.
        assertEquals(refusedBefore, refusedCopies(pe), "copies that the kernel refused");
    }

    private static long refusedCopies(Pe pe) {
        return pe.shmem.counters().getOrDefault("vader.copy.failures", 0L);
    }

    static void aForbiddenAccessThrowsAtTheCallerAndMovesNothing(Pe pe) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment readable = pattern(arena, 1, LARGEST);
            MemorySegment writable = pattern(arena, 2, LARGEST);
            SymmetricBytes read = pe.shmem.expose(readable.asReadOnly(), Protection.READ);
            SymmetricBytes write = pe.shmem.expose(writable, Protection.WRITE);
            SymmetricLongs heap = pe.shmem.allocateLongs(1);
            for (int size : SIZES) {
                MemorySegment local = arena.allocate(size);
                refused(pe, "READ", () -> read.put(0, local, pe.right));
                refused(pe, "WRITE", () -> write.getInto(0, local, pe.right));
                assertEquals(-1, local.mismatch(arena.allocate(size)));
            }
            for (SymmetricLongs words : List.of(read.asLongs(), write.asLongs())) {
                refused(pe, "READ_WRITE", () -> words.atomicFetch(0, pe.right));
                refused(pe, "READ_WRITE", () -> words.atomicSet(0, 1, pe.right));
                refused(pe, "READ_WRITE", () -> heap.putSignal(0, new long[] {1}, words, 0, 1, SignalOp.ADD, pe.right));
            }
            refused(pe, "read-only", () -> read.setLocal(0, (byte) 1));
            refused(pe, "read-only", () -> read.fill((byte) 1));
            refused(pe, "read-only", () -> write.getInto(0, read, pe.right));
            refused(pe, "READ", () -> pe.world.broadcast(read, write, 0));
            assertTrue(read.segment().isReadOnly());
            pe.shmem.barrierAll();
            assertEquals(-1, readable.mismatch(pattern(arena, 1, LARGEST)));
            assertEquals(-1, writable.mismatch(pattern(arena, 2, LARGEST)));
            assertEquals(0, heap.getLocal(0));
            heap.free();
            write.free();
            read.free();
        }
    }

    static void theTargetsLengthAndAlignmentCount(Pe pe) {
        try (Arena arena = Arena.ofShared()) {
            int skew = pe.me == 0 ? 3 : 0;
            SymmetricBytes bytes =
                    pe.shmem.expose(arena.allocate(skew + 16L + 8L * pe.me, 8).asSlice(skew), Protection.READ_WRITE);
            SymmetricLongs words = bytes.asLongs();
            assertEquals(2 + pe.right, words.length(pe.right));
            assertThrows(IndexOutOfBoundsException.class, () -> words.get(2 + pe.right, pe.right));
            assertThrows(IllegalArgumentException.class, () -> words.atomicInc(0, 0));
            if (pe.me == 0) {
                assertThrows(IllegalArgumentException.class, () -> words.test(0, Cmp.EQ, 0));
            }
            words.put(1 + pe.right, -5L - pe.me, pe.right); // plain transfers need no alignment
            pe.shmem.barrierAll();
            assertEquals(-5L - pe.left, words.getLocal(1 + pe.me));
            assertEquals(-5L - pe.me, words.get(1 + pe.right, pe.right));
            bytes.free();
            assertThrows(IllegalStateException.class, () -> words.get(0, pe.right));
        }
    }

    static void oneBadSegmentFailsExposeOnEveryPe(Pe pe) {
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            MemorySegment good = shared.allocate(8);
            for (MemorySegment bad :
                    List.of(MemorySegment.ofArray(new byte[8]), confined.allocate(8), good.asReadOnly())) {
                String message = assertThrows(
                                IllegalArgumentException.class,
                                () -> pe.shmem.expose(pe.me == pe.n - 1 ? bad : good, Protection.WRITE))
                        .getMessage();
                assertTrue(message.contains("PE " + (pe.n - 1) + " passed"), message);
            }
            SymmetricBytes empty = pe.shmem.expose(MemorySegment.NULL, Protection.READ_WRITE);
            empty.put(0, new byte[0], pe.right);
            empty.free();
        }
    }

    /** The allocator gives the same address again, where a stale registration would show the old pages. */
    static void aBufferMappedAgainNeverGivesStaleData(Pe pe) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(LARGEST);
            SymmetricBytes region = pe.shmem.expose(memory, Protection.READ_WRITE);
            for (int round = 0; round < 4; round++) {
                try (Arena brief = Arena.ofShared()) {
                    region.put(0, pattern(brief, round * pe.n + pe.me, LARGEST), pe.right);
                }
                pe.shmem.barrierAll();
                assertEquals(-1, memory.mismatch(pattern(arena, round * pe.n + pe.left, LARGEST)));
                pe.shmem.barrierAll();
            }
            region.free();
        }
    }

    /** The data goes by message or kernel copy and the flag by a store, which is the quicker route. */
    static void aFenceHoldsAcrossProtocols(Pe pe) {
        try (Arena arena = Arena.ofShared()) {
            SymmetricBytes bytes = pe.shmem.expose(arena.allocate(LARGEST, 8), Protection.READ_WRITE);
            SymmetricLongs data = bytes.asLongs();
            SymmetricLongs flag = pe.shmem.allocateLongs(1);
            MemorySegment large = arena.allocate(LARGEST, 8);
            for (long round = 1; round <= pe.rounds(100); round++) {
                data.put(0, new long[] {-round, -round}, pe.right);
                pe.shmem.fence();
                large.set(ValueLayout.JAVA_LONG, 0, round);
                data.put(1, large.asSlice(0, round % 2 == 0 ? 8 : LARGEST - 8), pe.right);
                pe.shmem.fence();
                flag.put(0, round, pe.right);
                flag.waitUntil(0, Cmp.EQ, round);
                assertArrayEquals(new long[] {-round, round}, data.slice(0, 2).toArray());
                pe.shmem.barrierAll();
            }
            flag.free();
            bytes.free();
        }
    }

    private static void refused(Pe pe, String word, Executable call) {
        String message = assertThrows(ProtectionException.class, call).getMessage();
        assertTrue(message.contains("PE " + pe.me) && message.contains(word), message);
    }

    private static MemorySegment pattern(Arena arena, int seed, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(seed).nextBytes(bytes);
        return arena.allocate(size, 8).copyFrom(MemorySegment.ofArray(bytes));
    }
}
