package dev.jshmem.spml.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.spml.peers.MachineShare;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AllocatorProperties {
    private static final long CAPACITY = 256 << 20;

    enum Action {
        ALLOCATE,
        FREE,
        RESIZE
    }

    record Step(Action action, long bytes, int alignmentLog, int pick) {}

    record Block(long offset, long bytes) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        Arbitrary<Long> sizes = Arbitraries.oneOf(
                Arbitraries.longs().between(1, 300), Arbitraries.longs().between(1, 3 << 20));
        return Combinators.combine(
                        Arbitraries.of(Action.class),
                        sizes,
                        Arbitraries.integers().between(0, 21),
                        Arbitraries.integers().between(0, 99))
                .as(Step::new)
                .list()
                .ofMaxSize(40);
    }

    @Property(tries = 100)
    void blocksAreAlignedApartAndZeroedAndAllCoalesceAgain(
            @ForAll("steps") List<Step> steps, @ForAll boolean hugePages) {
        SharedMemory memory = new SharedMemory("test", CAPACITY, Mapping.HUGE_PAGE_BYTES);
        try {
            SymmetricHeap heap = new SymmetricHeap(
                    memory.address(), CAPACITY, Mapping.HUGE_PAGE_BYTES, new MachineShare(List.of()), hugePages);
            List<Block> live = new ArrayList<>();
            for (Step step : steps) {
                if (step.action == Action.ALLOCATE || live.isEmpty()) {
                    long offset = heap.reserve(step.bytes, 1L << step.alignmentLog);
                    assertNotEquals(SymmetricHeap.NO_ROOM, offset);
                    assertEquals(0, offset % Math.max(64, 1L << step.alignmentLog));
                    commitAndMark(heap, memory, offset, step.bytes);
                    live.add(new Block(offset, step.bytes));
                    continue;
                }
                Block block = live.remove(step.pick % live.size());
                long bytes = step.action == Action.FREE ? 0 : step.bytes;
                if (bytes <= block.bytes) {
                    heap.shrink(block.offset, block.bytes, bytes);
                } else if (heap.extend(block.offset, block.bytes, bytes)) {
                    commitAndMark(heap, memory, block.offset + block.bytes, bytes - block.bytes);
                } else {
                    bytes = block.bytes;
                }
                if (bytes > 0) {
                    live.add(new Block(block.offset, bytes));
                }
            }
            for (Block block : live) {
                assertAll(memory, block.offset, block.bytes, 1);
                heap.shrink(block.offset, block.bytes, 0);
            }
            assertTrue(CAPACITY - heap.freshBytes(0, CAPACITY) <= 4 << 20, "pages went back to the kernel");
            assertEquals(0, heap.reserve(CAPACITY, 1));
        } finally {
            memory.release();
        }
    }

    @Example
    void offsetsPassFourGibibytesAndFreedRoomIsReused() {
        Allocator allocator = new Allocator(1L << 40);
        assertEquals(0, allocator.allocate(5L << 30, 64));
        assertEquals(5L << 30, allocator.allocate(64, 64));
        assertEquals(Allocator.NO_ROOM, allocator.allocate(1L << 40, 64));
        allocator.free(0, 5L << 30);
        assertEquals(0, allocator.allocate(1L << 32, 1L << 30));
    }

    /** A block that overlapped a live one would find its marks, or wipe them. */
    private static void commitAndMark(SymmetricHeap heap, SharedMemory memory, long offset, long bytes) {
        assertTrue(heap.commit(offset, bytes));
        assertEquals(0, heap.freshBytes(offset, bytes));
        assertAll(memory, offset, bytes, 0);
        Memory.ALL.asSlice(memory.address() + offset, bytes).fill((byte) 1);
    }

    private static void assertAll(SharedMemory memory, long offset, long bytes, int value) {
        long start = memory.address() + offset;
        assertEquals(value, Memory.get(1, start));
        assertEquals(-1, Memory.ALL.asSlice(start, bytes - 1).mismatch(Memory.ALL.asSlice(start + 1, bytes - 1)));
    }
}
