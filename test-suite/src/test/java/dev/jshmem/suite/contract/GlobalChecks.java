package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jshmem.Reduction;
import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.GlobalType;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Global arrays: what the generated programs do not reach. */
final class GlobalChecks {
    private GlobalChecks() {}

    static void aPartHoldsItsElementsInOrder(Pe pe) {
        for (int length : new int[] {0, 1, 23}) {
            for (Distribution distribution : kinds(length, pe.n)) {
                GlobalLongs array = GlobalLongs.allocate(pe.world, distribution);
                assertEquals(length, array.length());
                assertSame(distribution, array.distribution());
                assertSame(pe.world, array.team());
                long[] own = LongStream.range(0, length)
                        .filter(index -> distribution.owner(index) == pe.me)
                        .toArray();
                assertArrayEquals(new long[own.length], array.local().toArray());
                pe.world.sync();
                if (pe.me == 0) {
                    array.put(0, LongStream.range(-1, length).toArray(), 1, length);
                }
                pe.world.barrier();
                assertArrayEquals(own, array.local().toArray());
                array.free();
            }
        }
    }

    static void atomicsReachTheOwner(Pe pe, Type type) {
        if (!type.hasAtomics()) {
            return;
        }
        Object array = new GlobalType(type).allocate(pe.world, Distribution.cyclic(5, pe.n));
        Api.call(array, "atomicAdd", 0, type.value(2));
        double ticket = ((Number) Api.call(array, "atomicFetchAdd", 1, type.value(1))).doubleValue();
        Api.call(array, "atomicMin", 2, type.value(-1 - pe.me));
        Api.call(array, "atomicMax", 3, type.value(1 + pe.me));
        Api.call(array, "scatterAdd", new long[] {0, 0}, type.arrayOf(1, 4));
        if (!type.isFloating()) {
            Object seen = Api.call(array, "atomicCompareSwap", 4, type.value(0), type.value(9));
            assertEquals(1, pe.world.reduceInt(Reduction.SUM, seen.equals(type.value(0)) ? 1 : 0));
        }
        pe.world.barrier();
        assertEquals(pe.n * (pe.n - 1) / 2.0, pe.world.reduceDouble(Reduction.SUM, ticket));
        double[] expected = {7 * pe.n, pe.n, -pe.n, pe.n, type.isFloating() ? 0 : 9};
        for (int index = 0; index < expected.length; index++) {
            assertEquals(type.value(expected[index]), Api.call(array, "get", index));
        }
        Api.call(array, "free");
    }

    static void aRefusedCallChangesNothing(Pe pe) {
        GlobalLongs array = GlobalLongs.allocate(pe.world, Distribution.cyclic(10, pe.n));
        long[] ones = {1, 1, 1};
        Class<IndexOutOfBoundsException> bounds = IndexOutOfBoundsException.class;
        pe.assertRefuses(bounds, "get: index 10 is outside the global array, whose length is 10", () -> array.get(10));
        pe.assertRefuses(bounds, "put: index -1 is", () -> array.put(-1, 1));
        pe.assertRefuses(bounds, "atomicAdd: index " + Long.MIN_VALUE, () -> array.atomicAdd(Long.MIN_VALUE, 1));
        pe.assertRefuses(bounds, "put: 3 elements from index 8", () -> array.put(8, ones, 0, 3));
        pe.assertRefuses(bounds, "the global array", () -> array.put(Long.MAX_VALUE, ones, 0, 2));
        pe.assertRefuses(bounds, "the Java array", () -> array.put(0, ones, 1, 3));
        pe.assertRefuses(bounds, "getInto: the count is -1", () -> array.getInto(0, ones, 0, -1));
        pe.assertRefuses(bounds, "scatter: indices[2]: index 10", () -> array.scatter(new long[] {0, 1, 10}, ones));
        pe.assertRefuses(bounds, "the array of values", () -> array.scatterAdd(new long[4], ones));
        pe.assertRefuses(bounds, "gather: indices[1]: index -2", () -> array.gather(new long[] {0, -2}, ones));
        Class<IllegalArgumentException> argument = IllegalArgumentException.class;
        Distribution tooWide = Distribution.block(10, pe.n + 1);
        pe.assertRefuses(argument, "is for " + (pe.n + 1) + " PEs", () -> GlobalLongs.allocate(pe.world, tooWide));
        pe.assertRefuses(argument, "is for " + (pe.n + 1) + " PEs", () -> array.redistribute(tooWide));
        pe.assertRefuses(argument, "has 11 elements", () -> array.redistribute(Distribution.block(11, pe.n)));
        pe.assertRefuses(IllegalStateException.class, "a view", array.local()::free);
        pe.world.barrier();
        assertArrayEquals(new long[] {1, 1, 1}, ones);
        assertArrayEquals(new long[10], all(array));
        array.free();
    }

    static void aFreedArrayIsRefused(Pe pe) {
        GlobalLongs array = GlobalLongs.allocate(pe.world, Distribution.block(3, pe.n));
        array.free();
        List<Runnable> calls = List.of(
                () -> array.get(0),
                () -> array.get(3),
                () -> array.atomicMax(0, 1),
                () -> array.getInto(0, new long[0], 0, 0),
                () -> array.scatter(new long[0], new long[0]),
                () -> array.planGather(new long[0]),
                () -> array.redistribute(array.distribution()),
                array::local,
                array::free);
        calls.forEach(call -> pe.assertRefuses(IllegalStateException.class, "freed", call::run));
        pe.assertRefuses(IllegalStateException.class, "freed", () -> array.save(Path.of("unwritten.npy")));
    }

    static void anArrayHasItsTeamsNumbersAndOutlivesIt(Pe pe) {
        GlobalLongs array;
        int member;
        try (Team team = pe.world.split(pe.me % 2, -pe.me).orElseThrow()) {
            member = team.myPe();
            array = GlobalLongs.allocate(team, Distribution.block(team.nPes(), team.nPes()));
            array.local().setLocal(0, pe.me);
            team.barrier();
        }
        assertEquals(pe.me, array.get(member));
        assertEquals(pe.me + 2L * member, array.get(0));
        pe.assertRefuses(IndexOutOfBoundsException.class, "index -1", () -> array.get(-1));
        array.free();
    }

    /** The threads share the array's scratch memory. */
    static void threadsTransferAtOnce(Pe pe) throws Exception {
        int threads = 3;
        int count = 500;
        GlobalLongs array =
                GlobalLongs.allocate(pe.world, Distribution.blockCyclic((long) threads * count * pe.n, 2, pe.n));
        List<FutureTask<Void>> tasks = IntStream.range(0, threads)
                .mapToObj(thread -> Pe.spawn(thread, () -> {
                    long from = (long) (pe.me * threads + thread) * count;
                    long[] indices = LongStream.range(from, from + count).toArray();
                    for (int round = 0; round < pe.rounds(10); round++) {
                        long step = round;
                        long[] values =
                                LongStream.of(indices).map(i -> i + step).toArray();
                        long[] seen = new long[count];
                        array.put(from, values, 0, count);
                        pe.shmem.quiet();
                        array.gather(indices, seen);
                        assertArrayEquals(values, seen);
                    }
                }))
                .toList();
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
        array.free();
    }

    /** The puts are not completed first, since a save begins with a barrier. */
    static void everyDistributionIsSavedInTheOrderOfItsIndices(Pe pe) throws IOException {
        long name = pe.world.broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        Path file = Path.of(System.getProperty("java.io.tmpdir"), "jshmem-check" + name + ".npy");
        long[] values = LongStream.range(0, 301).map(index -> index * index - 7).toArray();
        for (Distribution distribution : kinds(values.length, pe.n)) {
            GlobalLongs saved = GlobalLongs.allocate(pe.world, distribution);
            if (pe.me == pe.n - 1) {
                saved.put(0, values, 0, values.length);
            }
            saved.save(file);
            saved.free();
            GlobalLongs loaded = GlobalLongs.load(pe.world, file);
            assertEquals(Distribution.block(values.length, pe.n), loaded.distribution());
            assertArrayEquals(values, all(loaded));
            loaded.free();
        }
        if (pe.me == 0) {
            Files.delete(file);
        }
    }

    private static List<Distribution> kinds(int length, int pes) {
        long[] lengths = new long[pes];
        lengths[pes / 2] = length / 3;
        lengths[pes - 1] += length - length / 3;
        return List.of(
                Distribution.block(length, pes),
                Distribution.cyclic(length, pes),
                Distribution.blockCyclic(length, 4, pes),
                Distribution.ofLengths(lengths));
    }

    private static long[] all(GlobalLongs array) {
        long[] elements = new long[(int) array.length()];
        array.getInto(0, elements, 0, elements.length);
        return elements;
    }
}
