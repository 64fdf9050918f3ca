package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Reduction;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The traps of collectives. */
final class CollectiveChecks {
    /** More longs than any scratch buffer holds, and a prime, so that no team divides them evenly. */
    private static final int LARGE = 70_001;

    private CollectiveChecks() {}

    /** Long enough for two pieces and a short rest. Rounding shows any other order of the members. */
    static void aJavaArrayIsReducedToTheBitsOfASymmetricOne(Pe pe) {
        SplittableRandom random = new SplittableRandom(pe.me);
        double[] values = random.doubles(2 * 16_384 + 43, -1, 1).toArray();
        SymmetricDoubles array = pe.shmem.allocateDoubles(values.length);
        array.copyFrom(0, values, 0, values.length);
        pe.world.reduce(Reduction.SUM, array, array);
        pe.world.reduce(Reduction.SUM, values);
        if (pe.shmem.shared().nPes() == pe.n) { // between hosts, the order depends on the size of a piece
            assertArrayEquals(array.toArray(), values);
        }
        assertArrayEquals(array.toArray(), values, 1e-9);
        array.free();
    }

    static void aSourceMayBeOverwrittenOnReturn(Pe pe) {
        SymmetricLongs source = pe.longs(LARGE);
        SymmetricLongs result = pe.longs(LARGE);
        for (int length : new int[] {1, 1000, LARGE, LARGE}) {
            source.fill(length);
            pe.world.broadcast(result, source.slice(0, length), pe.n - 1);
            source.fill(1);
            assertHolds(result, length, _ -> length);
            pe.world.reduce(Reduction.SUM, result, source.slice(0, length));
            source.fill(-1);
            assertHolds(result, length, _ -> pe.n);
        }
    }

    static void aFastRootMayRunFarAhead(Pe pe) throws InterruptedException {
        SymmetricLongs data = pe.longs(100);
        Thread.sleep(pe.me == pe.n - 1 ? 10 : 0);
        for (int round = 0; round < pe.rounds(100); round++) {
            data.fill(pe.me == 0 ? round : -1);
            pe.world.broadcast(data, data.slice(0, 1 + round % 100), 0);
            assertEquals(round, data.getLocal(round % 100));
        }
    }

    /** Each team is reversed and overlaps the one before. */
    static void everyTeamSizeWorksWithEmptyAndOddLengths(Pe pe) {
        SymmetricLongs source = pe.longs(3);
        SymmetricLongs result = pe.longs(3L * pe.n);
        source.fill(pe.me);
        for (int size = 1; size <= pe.n; size++) {
            Team team = pe.world.splitStrided(size - 1, -1, size).orElse(null);
            if (team != null) {
                int last = size - 1;
                for (int length : new int[] {0, 3}) {
                    team.fcollect(result, source.slice(0, length));
                    assertHolds(result, size * length, i -> last - i / 3);
                    team.broadcast(result, source.slice(0, length), 0);
                    assertHolds(result, length, _ -> last);
                    team.reduce(Reduction.SUM, result, source.slice(0, length));
                    assertHolds(result, length, _ -> last * (last + 1L) / 2);
                }
                team.close();
            }
        }
    }

    static void aMemberThatGivesNothingStillCollects(Pe pe) {
        SymmetricLongs source = pe.longs(1);
        SymmetricLongs result = pe.longs(pe.n);
        source.fill(pe.me);
        assertEquals(pe.n / 2, pe.world.collect(result, source.slice(0, pe.me % 2)));
        assertHolds(result, pe.n / 2, i -> 2 * i + 1);
    }

    static void inPlaceWorksBeyondAnyScratchBuffer(Pe pe) {
        SymmetricLongs data = pe.longs(LARGE);
        long[] mine = LongStream.range(0, LARGE).map(i -> i + pe.me).toArray();
        data.copyFrom(0, mine, 0, LARGE);
        pe.world.reduce(Reduction.SUM, data, data);
        assertSums(data, pe.n);
        data.copyFrom(0, mine, 0, LARGE);
        pe.world.inclusiveScan(Reduction.SUM, data, data);
        assertSums(data, pe.me + 1);
        data.copyFrom(0, mine, 0, LARGE);
        pe.world.exclusiveScan(Reduction.SUM, data, data);
        assertSums(data, pe.me);
    }

    /** Member 0's source is the destination itself. Each other member's starts at its own index of another array. */
    static void eachMemberMayPassItsOwnSource(Pe pe) {
        SymmetricLongs result = pe.longs(LARGE);
        SymmetricLongs spare = pe.longs(LARGE + pe.n);
        long[] mine = LongStream.range(0, LARGE).map(i -> i + pe.me).toArray();
        for (int length : new int[] {3, LARGE}) {
            SymmetricLongs sums = result.slice(0, length);
            SymmetricLongs source = pe.me == 0 ? sums : spare.slice(pe.me, length);
            source.copyFrom(0, mine, 0, length);
            pe.world.reduce(Reduction.SUM, sums, source);
            assertHolds(sums, length, i -> i * pe.n + pe.n * (pe.n - 1L) / 2);
            source.copyFrom(0, mine, 0, length);
            pe.world.exclusiveScan(Reduction.SUM, sums, source);
            assertHolds(sums, length, i -> i * pe.me + pe.me * (pe.me - 1L) / 2);
        }
    }

    static void aTeamOfOneStillCopies(Pe pe) {
        SymmetricLongs source = pe.longs(2);
        SymmetricLongs result = pe.longs(2);
        try (Team.Grid grid = pe.world.split2d(1)) {
            source.fill(4);
            grid.x().reduce(Reduction.PROD, result, source);
            assertHolds(result, 2, _ -> 4);
            grid.x().exclusiveScan(Reduction.SUM, result, source);
            assertHolds(result, 2, _ -> 0);
            grid.x().alltoall(result, source);
            assertHolds(result, 2, _ -> 4);
        }
    }

    static void anExclusiveScanDoesNotSubtract(Pe pe) {
        SymmetricDoubles data = (SymmetricDoubles) pe.array(Type.DOUBLES, 1);
        data.fill(pe.me == pe.n - 1 ? 1e300 : 1);
        pe.world.exclusiveScan(Reduction.SUM, data, data);
        assertEquals(pe.me, data.getLocal(0));
    }

    static void floatingSumsHaveTheSameBitsEverywhereAndEachTime(Pe pe) {
        for (int length : new int[] {5, 2000, LARGE}) {
            double[] first = new SplittableRandom(pe.me).doubles(length).toArray();
            double[] second = first.clone();
            pe.world.reduce(Reduction.SUM, first);
            pe.world.reduce(Reduction.SUM, second);
            assertArrayEquals(first, second);
            assertEquals(
                    1,
                    Arrays.stream(pe.world.allGatherLong(Arrays.hashCode(first)))
                            .distinct()
                            .count());
        }
        assertEquals(Double.NaN, pe.world.reduceDouble(Reduction.MAX, pe.me == pe.n / 2 ? Double.NaN : 1));
        assertEquals(-0.0, pe.world.reduceDouble(Reduction.MIN, pe.me == pe.n / 2 ? -0.0 : 0.0));
    }

    private static void assertSums(SymmetricLongs data, int members) {
        assertHolds(data, LARGE, i -> i * members + members * (members - 1L) / 2);
    }

    private static void assertHolds(SymmetricLongs array, int length, LongUnaryOperator expected) {
        assertArrayEquals(
                LongStream.range(0, length).map(expected).toArray(),
                array.slice(0, length).toArray());
    }
}
