package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.OperatingSystemMXBean;
import dev.jshmem.AllocationHint;
import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The mistakes after which a job goes on. Each is refused with a message that names the PE, and no byte moves. */
final class MistakeChecks {
    private static final int LENGTH = 8;

    private final Pe pe;
    private final Type type;
    private final SymmetricArray<?> block;
    /** The middle of the block, so that a stray access would land in sight. */
    private final SymmetricArray<?> array;

    private final SymmetricLongs signal;
    private final Object local;
    private final Object one;
    private final List<String> complaints = new ArrayList<>();
    private final Class<? extends Throwable> expected;

    private MistakeChecks(Pe pe, Type type, Class<? extends Throwable> expected) {
        this.pe = pe;
        this.type = type;
        this.expected = expected;
        block = pe.array(type, 3 * LENGTH);
        array = block.slice(LENGTH, LENGTH);
        signal = pe.longs(1);
        local = type.arrayOf(1, 1, 1, 1);
        one = type.value(1);
    }

    static void anAccessOutsideEitherSideIsRefused(Pe pe, Type type) {
        MistakeChecks m = new MistakeChecks(pe, type, IndexOutOfBoundsException.class);
        for (long index : new long[] {-1, LENGTH, 1L << 32, 1L << 61, Long.MAX_VALUE, Long.MIN_VALUE}) {
            m.refuseEveryAccess(m.array, index, pe.right);
            m.refuseLocalAccess(m.array, index);
            m.refuse(m.array, "slice", index, 1);
            m.refuse(m.array, "putSignal", 0, m.local, m.signal, index, 1, SignalOp.SET, pe.right);
        }
        m.refuseBulkAccess(m.array, LENGTH - 3, pe.right);
        for (Object local : List.of(m.local, m.block.slice(0, 4))) {
            for (int[] range : new int[][] {{-1, 2}, {0, -1}, {3, 2}, {Integer.MAX_VALUE, 2}}) {
                for (String method : List.of("put", "putNbi", "getInto", "getIntoNbi")) {
                    m.refuse(m.array, method, 0, local, range[0], range[1], pe.right);
                }
            }
            long[][] shapes = {
                {8, 1, 1, 2},
                {1, 4, 1, 2},
                {0, 1, 1, 2},
                {1, 0, 1, 2},
                {-1, 1, 1, 2},
                {1, 2, 2, 2},
                {2, 1, 2, 2},
                {1, 1, 1, -1},
                {1, 1, -1, 1},
                {1L << 62, 1, 1, 3},
                {1, Long.MAX_VALUE, 1, 3},
                {4, 4, 1, (1L << 62) + 1}
            };
            for (long[] shape : shapes) {
                m.refuse(m.array, "putBlocks", 0, shape[0], local, shape[1], shape[2], shape[3], pe.right);
                m.refuse(m.array, "getBlocksInto", 0, shape[0], local, shape[1], shape[2], shape[3], pe.right);
            }
        }
        if (type.hasAtomics()) {
            m.refuse(m.array, "atomicFetchAddNbi", 0, m.one, m.local, 4, pe.right);
        }
        SymmetricArray<?> tooShort = m.block.slice(0, LENGTH - 1);
        m.refuse(pe.world, "broadcast", tooShort, m.array, 0);
        m.refuse(pe.world, "fcollect", tooShort, m.array);
        m.refuse(pe.world, "reduce", Reduction.SUM, tooShort, m.array);
        m.finish();
    }

    static void aBadArgumentIsRefused(Pe pe, Type type) {
        MistakeChecks m = new MistakeChecks(pe, type, IllegalArgumentException.class);
        for (int target : new int[] {-1, pe.n, Integer.MAX_VALUE}) {
            m.refuseEveryAccess(m.array, 0, target);
            m.refuse(m.array, "put", 0, type.newArray(0), target);
            m.refuse(m.array, "segment", target);
            m.refuse(pe.shmem, "quiet", (Object) new int[] {target});
            m.refuse(pe.world, "broadcast", m.array, m.array, target);
        }
        try (Team.Grid grid = pe.world.split2d(1);
                Context alone = grid.x().createContext()) {
            m.refuseEveryAccess(Api.call(m.array, "with", alone), 0, 1);
        }
        if (type.width > 1) {
            MemorySegment ragged =
                    MemorySegment.ofArray(new byte[type.width + 1]).fill((byte) 1);
            m.refuse(m.array, "put", 0, ragged, pe.right);
            m.refuse(m.array, "getInto", 0, ragged, pe.right);
        }
        m.refuse(pe.world, "reduce", type.isFloating() ? Reduction.XOR : Reduction.COMPLEX_SUM, m.array, m.array);
        m.refuse(pe.world, "reduce", Reduction.SUM, m.block.slice(LENGTH + 1, LENGTH), m.array);
        m.refuse(pe.shmem, type.allocator, -1);
        m.refuse(pe.shmem, type.allocator, 1, 24, new AllocationHint[0]);
        for (int[] triplet :
                new int[][] {{0, 1, pe.n + 1}, {-1, 1, 1}, {0, 0, 2}, {0, -1, 2}, {0, 1, 0}, {0, 1 << 30, 5}}) {
            m.refuse(pe.world, "splitStrided", triplet[0], triplet[1], triplet[2]);
        }
        m.refuse(pe.world, "split2d", 0);
        m.finish();
    }

    static void aDeadObjectIsRefused(Pe pe, Type type) {
        MistakeChecks m = new MistakeChecks(pe, type, IllegalStateException.class);
        SymmetricArray<?> freed = pe.configuration.memory.allocate(pe.shmem, type, LENGTH);
        SymmetricArray<?> view = freed.slice(0, LENGTH);
        m.refuse(view, "free");
        m.refuse(view, "reallocate", 1);
        pe.configuration.memory.free(freed);
        for (Object dead : List.of(freed, view)) {
            m.refuseEveryAccess(dead, 0, pe.right);
            m.refuseLocalAccess(dead, 0);
            m.refuse(dead, "free");
            m.refuse(dead, "segment");
            m.refuse(m.array, "put", 0, dead, pe.right);
            m.refuse(pe.world, "broadcast", m.array, dead, 0);
        }

        Team team = pe.world.splitStrided(0, 1, pe.n).orElseThrow();
        List<Context> contexts = List.of(pe.shmem.createContext(), team.createContext());
        List<Object> views =
                contexts.stream().map(c -> Api.call(m.array, "with", c)).toList();
        contexts.getFirst().close();
        team.close();
        views.forEach(closed -> m.refuseEveryAccess(closed, 0, pe.right));
        contexts.forEach(closed -> m.refuse(closed, "quiet"));
        m.refuse(team, "sync");
        m.refuse(team, "splitStrided", 0, 1, 1);
        m.refuse(team, "reduce", Reduction.SUM, m.array, m.array);
        m.refuse(pe.world, "close");
        m.finish();
    }

    static void aSegmentDiesWithItsAllocation(Pe pe) {
        SymmetricLongs array = pe.shmem.allocateLongs(1);
        List<MemorySegment> segments =
                List.of(array.segment(), array.segment(pe.right).orElse(array.segment()));
        array.free();
        segments.forEach(s -> assertThrows(IllegalStateException.class, () -> s.get(ValueLayout.JAVA_LONG, 0)));
    }

    static void aMisusedLockIsRefused(Pe pe) {
        MistakeChecks m = new MistakeChecks(pe, Type.LONGS, IllegalStateException.class);
        SymmetricLock lock = pe.shmem.allocateLock();
        m.refuse(lock, "unlock");
        lock.withLock(() -> m.refuse(lock, "lock"));
        lock.free();
        m.refuse(lock, "lock");
        m.finish();
    }

    static void askingForMoreThanTheMachineHasFailsOnEveryPe(Pe pe) {
        MistakeChecks m = new MistakeChecks(pe, Type.BYTES, HeapExhaustedException.class);
        long machine = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        SymmetricLongs kept = pe.shmem.allocateLongs(1);
        kept.fill(7);
        for (long bytes : new long[] {4 * machine, 1L << 60}) {
            m.refuse(pe.shmem, "allocateBytes", bytes);
            m.refuse(kept, "reallocate", bytes / 8);
        }
        assertEquals(7, kept.get(0, pe.right));
        kept.free();
        m.finish();
    }

    private void refuseEveryAccess(Object on, long index, int target) {
        refuse(on, "put", index, one, target);
        refuse(on, "get", index, target);
        refuseBulkAccess(on, index, target);
        if (type.hasAtomics()) {
            refuse(on, "atomicFetch", index, target);
            refuse(on, "atomicSet", index, one, target);
            refuse(on, "atomicFetchAdd", index, one, target);
            refuse(on, "atomicSwapNbi", index, one, local, 0, target);
        }
        if (type == Type.LONGS) {
            refuse(on, "signal", index, 1, SignalOp.SET, target);
        }
    }

    private void refuseBulkAccess(Object on, long index, int target) {
        for (Object side : List.of(local, Type.memoryOf(local), block.slice(0, 4))) {
            for (String method : List.of("put", "putNbi", "getInto", "getIntoNbi")) {
                refuse(on, method, index, side, target);
            }
            refuse(on, "putSignal", index, side, signal, 0, 1, SignalOp.SET, target);
            refuse(on, "putStrided", index, 1, side, 1, 4, target);
            refuse(on, "getStridedInto", index, 1, side, 1, 4, target);
        }
    }

    private void refuseLocalAccess(Object on, long index) {
        refuse(on, "getLocal", index);
        refuse(on, "setLocal", index, one);
        refuse(on, "copyFrom", index, local, 0, 4);
        refuse(on, "copyTo", index, local, 0, 4);
        refuse(on, "test", index, Cmp.NE, one);
        refuse(on, "waitUntil", index, Cmp.NE, one);
    }

    private void refuse(Object receiver, String method, Object... arguments) {
        Object outcome;
        try {
            Api.call(receiver, method, arguments);
            outcome = "no exception";
        } catch (RuntimeException e) {
            if (expected.isInstance(e) && String.valueOf(e.getMessage()).contains("PE " + pe.me)) {
                return;
            }
            outcome = e;
        }
        complaints.add(method + Arrays.deepToString(arguments) + " gave " + outcome);
    }

    private void finish() {
        assertTrue(
                complaints.isEmpty(),
                () -> "On " + type + ", wanted " + expected + " naming PE " + pe.me + ":\n"
                        + String.join("\n", complaints));
        pe.shmem.barrierAll();
        assertArrayEquals(new byte[3 * LENGTH * type.width], block.segment().toArray(ValueLayout.JAVA_BYTE));
        assertEquals(Call.show(type.arrayOf(1, 1, 1, 1)), Call.show(local));
        assertEquals(0, signal.getLocal(0));
    }
}
