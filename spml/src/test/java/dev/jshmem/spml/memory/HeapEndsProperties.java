package dev.jshmem.spml.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.spml.peers.MachineShare;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Both ends of a heap that is small enough for them to meet. */
class HeapEndsProperties {
    private static final long CAPACITY = 22 << 20;

    /** With no bytes, it frees a block. */
    record Step(boolean top, long bytes, int alignmentLog, int pick) {}

    record Block(SymmetricHeap end, long offset, long bytes, byte mark) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        Arbitrary<Long> sizes = Arbitraries.oneOf(
                Arbitraries.just(0L),
                Arbitraries.longs().between(1, 300),
                Arbitraries.longs().between(1, 7 << 20));
        return Combinators.combine(
                        Arbitraries.of(false, true),
                        sizes,
                        Arbitraries.integers().between(0, 21),
                        Arbitraries.integers().between(0, 99))
                .as(Step::new)
                .list()
                .ofMaxSize(60);
    }

    @Property(tries = 60)
    void theirBlocksAreAlignedApartAndZeroedAndTheSpaceReturns(
            @ForAll("steps") List<Step> steps, @ForAll boolean hugePages, @ForAll boolean topLast) {
        SharedMemory memory = new SharedMemory("test", CAPACITY, Mapping.HUGE_PAGE_BYTES);
        try {
            SymmetricHeap bottom = new SymmetricHeap(
                    memory.address(), CAPACITY, Mapping.HUGE_PAGE_BYTES, new MachineShare(List.of()), hugePages);
            SymmetricHeap top = TeamsHeap.above(bottom);
            List<Block> live = new ArrayList<>();
            for (Step step : steps) {
                if (step.bytes > 0) {
                    take(memory, step.top ? top : bottom, step, live);
                } else if (!live.isEmpty()) {
                    free(memory, live.remove(step.pick % live.size()));
                }
            }
            live.forEach(block -> free(memory, block));

            // An end that has no page left leaves everything to the other.
            SymmetricHeap first = topLast ? bottom : top;
            SymmetricHeap last = topLast ? top : bottom;
            for (SymmetricHeap end : List.of(first, last)) {
                drain(end);
            }
            assertEquals(0, last.reserve(CAPACITY, 1));
            assertEquals(first.freshBytes(0, CAPACITY) == CAPACITY, last.claim(0, CAPACITY));
        } finally {
            memory.release();
        }
    }

    @Example
    void aSmallBlockThatWasFreedDeepInOneEndLeavesRoomForTheOther() {
        SharedMemory memory = new SharedMemory("test", CAPACITY, Mapping.HUGE_PAGE_BYTES);
        try {
            SymmetricHeap bottom = new SymmetricHeap(
                    memory.address(), CAPACITY, Mapping.HUGE_PAGE_BYTES, new MachineShare(List.of()), false);
            List<Block> live = new ArrayList<>();
            take(memory, bottom, new Step(false, 14 << 20, 0, 0), live);
            take(memory, bottom, new Step(false, 8, 0, 0), live);
            live.forEach(block -> free(memory, block));
            SymmetricHeap top = TeamsHeap.above(bottom);
            assertTrue(top.claim(top.reserve(14 << 20, 1), 14 << 20));
        } finally {
            memory.release();
        }
    }

    private static void drain(SymmetricHeap end) {
        long bytes = 6 << 20;
        long offset = end.reserve(bytes, 1);
        if (end.claim(offset, bytes)) {
            assertTrue(end.commit(offset, bytes));
        }
        end.shrink(offset, bytes, 0);
    }

    private static void take(SharedMemory memory, SymmetricHeap end, Step step, List<Block> live) {
        long offset = end.reserve(step.bytes, 1L << step.alignmentLog);
        if (offset == SymmetricHeap.NO_ROOM) {
            return;
        }
        assertEquals(0, offset % Math.max(64, 1L << step.alignmentLog));
        if (end.freshBytes(offset, step.bytes) > 0 && !end.claim(offset, step.bytes)) {
            end.shrink(offset, step.bytes, 0);
            return;
        }
        assertTrue(end.commit(offset, step.bytes));
        Block block = new Block(end, offset, step.bytes, (byte) (1 + step.pick));
        assertAll(memory, block, (byte) 0);
        contents(memory, block).fill(block.mark);
        live.add(block);
    }

    private static void free(SharedMemory memory, Block block) {
        assertAll(memory, block, block.mark);
        block.end.shrink(block.offset, block.bytes, 0);
    }

    private static MemorySegment contents(SharedMemory memory, Block block) {
        return Memory.ALL.asSlice(memory.address() + block.offset, block.bytes);
    }

    private static void assertAll(SharedMemory memory, Block block, byte value) {
        MemorySegment bytes = contents(memory, block);
        assertEquals(value, Memory.get(1, bytes.address()));
        assertEquals(-1, bytes.asSlice(1).mismatch(bytes.asSlice(0, block.bytes - 1)));
    }
}
