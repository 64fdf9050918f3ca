package dev.jshmem.suite.contract;

import static dev.jshmem.suite.harness.Api.call;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;

/** Wait and test in all their forms, and their traps. */
final class WaitChecks {
    private WaitChecks() {}

    static void everyFormAgreesWithEveryComparison(Pe pe, Type type) {
        int[] held = {-2, 0, 1, 5};
        SymmetricArray<?> array = pe.array(type, held.length);
        call(array, "copyFrom", 0, type.arrayOf(-2, 0, 1, 5), 0, held.length);
        for (Cmp cmp : Cmp.values()) {
            if (type.isFloating() && cmp.name().startsWith("UNSIGNED")) {
                continue;
            }
            for (int i = 0; i < held.length; i++) {
                boolean met = holds(held[i], cmp, 1);
                assertEquals(met, call(array, "test", i, cmp, type.value(1)), held[i] + " " + cmp + " 1");
                assertEquals(met, call(array, "waitUntil", i, cmp, type.value(1), Duration.ZERO));
                assertEquals(met, call(array, "waitUntil", i, cmp, type.value(1), Duration.ofSeconds(Long.MIN_VALUE)));
            }
            for (int mask : new int[] {0, 0b0101, 0b1011, 0b1111}) {
                checkSetForms(array, cmp, held, new int[] {1, 1, 1, 1}, type.value(1), mask);
                checkSetForms(array, cmp, held, new int[] {3, 0, -1, 5}, type.arrayOf(3, 0, -1, 5), mask);
            }
        }
        assertEquals(-1L, call(array.slice(0, 0), "waitUntilAny", Cmp.EQ, type.value(1)));
    }

    private static void checkSetForms(Object array, Cmp cmp, int[] held, int[] values, Object operand, int mask) {
        boolean[] excluded = {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0, (mask & 8) != 0};
        long[] matches = LongStream.range(0, 4)
                .filter(i -> !excluded[(int) i] && holds(held[(int) i], cmp, values[(int) i]))
                .toArray();
        String what = cmp + " " + Call.show(operand) + " without " + Arrays.toString(excluded);
        boolean all = matches.length == 4 - Integer.bitCount(mask);
        assertEquals(all, call(array, "testAll", cmp, operand, excluded), what);
        if (all) {
            call(array, "waitUntilAll", cmp, operand, excluded);
        }
        for (String verb : all || matches.length > 0 ? List.of("test", "waitUntil") : List.of("test")) {
            long any = (Long) call(array, verb + "Any", cmp, operand, excluded);
            assertTrue(matches.length == 0 ? any == -1 : Arrays.binarySearch(matches, any) >= 0, what);
            long[] indices = new long[4];
            int count = (Integer) call(array, verb + "Some", indices, cmp, operand, excluded);
            assertArrayEquals(matches, Arrays.stream(indices, 0, count).sorted().toArray(), what);
        }
    }

    private static boolean holds(int element, Cmp cmp, int value) {
        boolean unsigned = cmp.name().startsWith("UNSIGNED");
        int order = unsigned ? Integer.compareUnsigned(element, value) : Integer.compare(element, value);
        return switch (cmp) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT, UNSIGNED_GT -> order > 0;
            case GE, UNSIGNED_GE -> order >= 0;
            case LT, UNSIGNED_LT -> order < 0;
            case LE, UNSIGNED_LE -> order <= 0;
        };
    }

    static void anyIsFairWhenTwoArraysAlternate(Pe pe) {
        List<SymmetricLongs> arrays = List.of(pe.longs(4), pe.longs(4));
        Set<String> reported = new HashSet<>();
        for (int i = 0; i < 2000; i++) {
            SymmetricLongs array = arrays.get(i % 2);
            reported.add(i % 2
                    + (i < 1000 ? " test " + array.testAny(Cmp.EQ, 0L) : " wait " + array.waitUntilAny(Cmp.EQ, 0L)));
        }
        assertEquals(16, reported.size(), reported::toString);
    }

    static void allWaitsForEachElement(Pe pe) throws Exception {
        SymmetricLongs flags = pe.longs(3);
        flags.setLocal(0, 1);
        flags.setLocal(2, 1);
        FutureTask<Void> waiter = Pe.spawn(0, () -> flags.waitUntilAll(Cmp.EQ, 1L));
        assertFalse(flags.waitUntil(1, Cmp.EQ, 1L, Duration.ofMillis(20)));
        assertFalse(waiter.isDone(), "the wait ended with one element unmet");
        pe.shmem.barrierAll();
        flags.put(1, 1L, pe.right);
        waiter.get();
    }

    @SuppressWarnings("ThreadPriorityCheck") // yields the core to other PEs, and does nothing for the library
    static void pollingDoesNotStarveIncomingTraffic(Pe pe) {
        SymmetricLongs flags = pe.longs(2);
        flags.put(0, 1L, pe.right);
        while (!flags.test(0, Cmp.EQ, 1L)) {
            Thread.yield();
        }
        assertEquals(0, flags.atomicFetchInc(1, pe.right));
        while (flags.atomicFetch(1, pe.me) == 0) {
            Thread.yield();
        }
    }

    static void aWaitKeepsTheInterruptFlag(Pe pe) {
        SymmetricLongs flag = pe.longs(1);
        Thread.currentThread().interrupt();
        assertFalse(flag.waitUntil(0, Cmp.EQ, 1L, Duration.ofMillis(5)));
        assertEquals(0, flag.get(0, pe.right));
        pe.shmem.barrierAll();
        assertTrue(Thread.interrupted());
    }
}
