package dev.jshmem.suite.contract;

import static dev.jshmem.suite.harness.Api.call;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;

/** The traps of puts, gets, atomics and signals. */
final class TransferChecks {
    private TransferChecks() {}

    static void theTargetMayBeTheCaller(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 6);
        call(array, "put", 0, type.arrayOf(1, 2), pe.me);
        call(array, "put", 2, type.value(3), pe.me);
        pe.shmem.quiet();
        call(array, "getInto", 0, array.slice(3, 3), pe.me);
        assertHolds(type.arrayOf(1, 2, 3, 1, 2, 3), call(array, "toArray"));
    }

    /** Both spans end at the last element, where count times stride would not fit. */
    static void eachStrideBelongsToItsSideAndTheSpanIsExact(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 7);
        call(array, "putStrided", 0, 3, type.arrayOf(1, 9, 2, 9, 3), 2, 3, pe.right);
        call(array, "putStrided", 7, 100, type.newArray(0), 100, 0, pe.right);
        pe.shmem.barrierAll();
        assertHolds(type.arrayOf(1, 0, 0, 2, 0, 0, 3), call(array, "toArray"));
        Object strided = type.arrayOf(9, 9, 9, 9, 9);
        call(array, "getStridedInto", 0, 3, strided, 2, 3, pe.right);
        assertHolds(type.arrayOf(1, 9, 2, 9, 3), strided);
        Object blocks = type.arrayOf(9, 9, 9, 9, 9);
        call(array, "getBlocksInto", 0, 5, blocks, 3, 2, 2, pe.right);
        assertHolds(type.arrayOf(1, 0, 9, 0, 3), blocks);
    }

    static void aRefusedStridedCallGivesItsOwnNameAndOffset(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 8);
        Object local = type.newArray(100);
        pe.assertRefuses(
                IndexOutOfBoundsException.class,
                "putBlocks: 12 elements from index 90 are outside the local side, whose length is 100",
                () -> call(array, "putBlocks", 0, 4, local, 90, 8, 4, 2, pe.right));
        pe.assertRefuses(
                IndexOutOfBoundsException.class,
                "getStridedInto: index -1 is outside the local side",
                () -> call(array, "getStridedInto", 0, 1, local, -1, 1, 1, pe.right));
        MemorySegment closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = arena.allocate(Long.BYTES);
        }
        pe.assertRefuses(
                IllegalStateException.class,
                "putStrided: the local segment has been closed",
                () -> call(array, "putStrided", 0, 1, closed, 1, 1, pe.right));
    }

    /** Mapped memory copies the shortest blocks in passes of pairs, and longer ones in one loop. */
    static void blocksOfEveryShortLengthArriveFromEveryKindOfBuffer(Pe pe, Type type) {
        int blocks = pe.configuration.parameters.containsKey("spml_lazy") ? 3 : 259;
        for (int length : new int[] {1, 2, 3, 7, 8, 65}) {
            int stride = length + 2;
            Object sent = type.arrayOf(IntStream.range(0, blocks * (length + 1))
                    .mapToDouble(i -> i % 101 + 1)
                    .toArray());
            Object spread = type.newArray(blocks * stride);
            Object packed = type.newArray(blocks * length);
            for (int block = 0; block < blocks; block++) {
                System.arraycopy(sent, block * (length + 1), spread, block * stride + 1, length);
                System.arraycopy(sent, block * (length + 1), packed, block * length, length);
            }
            SymmetricArray<?> array = pe.array(type, (long) blocks * stride);
            for (boolean segments : new boolean[] {false, true}) {
                call(array, "fill", type.value(0));
                pe.shmem.barrierAll();
                call(
                        array,
                        "putBlocks",
                        1,
                        stride,
                        segments ? Type.memoryOf(sent) : sent,
                        length + 1,
                        length,
                        blocks,
                        pe.right);
                pe.shmem.barrierAll();
                assertHolds(spread, call(array, "toArray"));
                Object fetched = type.newArray(blocks * length);
                call(
                        array,
                        "getBlocksInto",
                        1,
                        stride,
                        segments ? Type.memoryOf(fetched) : fetched,
                        length,
                        length,
                        blocks,
                        pe.right);
                assertHolds(packed, fetched);
                pe.shmem.barrierAll();
            }
        }
    }

    static void aBlockMayOverlapItsCopy(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 8);
        call(array, "copyFrom", 0, type.arrayOf(1, 2, 3, 0, 4, 5, 6, 0), 0, 8);
        call(array, "getBlocksInto", 0, 4, array.slice(1, 7), 4, 3, 2, pe.me);
        assertHolds(type.arrayOf(1, 1, 2, 3, 4, 4, 5, 6), call(array, "toArray"));
    }

    static void notANumberKeepsItsBits(Pe pe) {
        SymmetricDoubles array = (SymmetricDoubles) pe.array(Type.DOUBLES, 3);
        long bits = 0x7ff8_0000_dead_beefL;
        double odd = Double.longBitsToDouble(bits);
        array.put(0, odd, pe.right);
        array.put(1, new double[] {odd}, pe.right);
        array.atomicSet(2, odd, pe.right);
        pe.shmem.barrierAll();
        assertArrayEquals(new long[] {bits, bits, bits}, array.segment().toArray(ValueLayout.JAVA_LONG));
        assertEquals(bits, Double.doubleToRawLongBits(array.get(0, pe.right)));
    }

    /** The owner takes part too, so local and remote callers must use the same hardware atomic. */
    static void atomicsOnOneWordExcludeEachOther(Pe pe, Type type) {
        if (!type.hasAtomics()) {
            return;
        }
        SymmetricArray<?> words = pe.array(type, 2);
        int rounds = Math.min(pe.rounds(200), 100_000);
        long tickets = 0;
        for (int i = 0; i < rounds; i++) {
            tickets += ((Number) call(words, "atomicFetchInc", 0, 0)).longValue();
            call(words, "atomicAdd", 1, type.value(2), 0);
        }
        pe.shmem.barrierAll();
        long total = (long) rounds * pe.n;
        assertEquals(total * (total - 1) / 2, pe.world.reduceLong(Reduction.SUM, tickets));
        assertEquals(type.value(2.0 * total), call(words, "atomicFetch", 1, 0));
    }

    static void anEmptyPutStillSignals(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 1);
        SymmetricLongs signal = pe.longs(1);
        for (Object nothing : new Object[] {
            type.newArray(0), array.slice(0, 0), array.segment().asSlice(0, 0)
        }) {
            call(array, "putSignal", 1, nothing, signal, 0, 1, SignalOp.ADD, pe.right);
            call(array, "putSignalNbi", 1, nothing, signal, 0, 1, SignalOp.ADD, pe.right);
        }
        pe.shmem.barrierAll();
        assertEquals(6, signal.waitUntil(0, Cmp.GE, 0L));
    }

    private static void assertHolds(Object expected, Object actual) {
        assertEquals(Call.show(expected), Call.show(actual));
    }
}
