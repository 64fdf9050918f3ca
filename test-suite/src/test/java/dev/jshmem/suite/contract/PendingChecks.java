package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The traps of nonblocking collectives. */
final class PendingChecks {
    /** More longs than any scratch buffer holds. */
    private static final int LARGE = 70_001;

    private PendingChecks() {}

    /** The others start theirs only when member 0 has returned from its call. */
    static void theCallWaitsForNoMember(Pe pe) {
        SymmetricLongs go = pe.longs(1);
        long[] data = {pe.me};
        if (pe.me > 0) {
            go.waitUntil(0, Cmp.EQ, 1);
        }
        Pending sum = pe.world.reduceNb(Reduction.SUM, data);
        Pending barrier = pe.world.barrierNb();
        if (pe.me == 0 && pe.n > 1) {
            assertFalse(sum.test() || barrier.test());
            for (int other = 1; other < pe.n; other++) {
                go.atomicSet(0, 1, other);
            }
        }
        barrier.await();
        sum.await();
        assertEquals(pe.n * (pe.n - 1L) / 2, data[0]);
    }

    /** Member 0 awaits only when the last member has the result. Quick rounds come first, after which no thread is woken. */
    static void itGoesOnWhileThePeDoesSomethingElse(Pe pe) {
        SymmetricLongs done = pe.longs(1);
        for (int length : new int[] {1, LARGE}) {
            for (int round = 0; round < 20; round++) {
                pe.world.barrierNb().await();
            }
            long[] data = new long[length];
            Arrays.fill(data, 1);
            Pending sum = pe.world.reduceNb(Reduction.SUM, data);
            if (pe.me == pe.n - 1) {
                sum.await();
                done.atomicSet(0, length, 0);
            }
            if (pe.me == 0) {
                done.waitUntil(0, Cmp.GE, length);
            }
            sum.await();
            assertEquals(pe.n, data[length - 1]);
        }
    }

    static void itGivesTheBitsOfTheBlockingForm(Pe pe) {
        SymmetricDoubles blocking = (SymmetricDoubles) pe.array(Type.DOUBLES, LARGE);
        SymmetricDoubles nonblocking = (SymmetricDoubles) pe.array(Type.DOUBLES, LARGE);
        for (int length : new int[] {0, 5, 2000, LARGE}) {
            double[] first = new SplittableRandom(pe.me).doubles(length).toArray();
            double[] second = first.clone();
            blocking.copyFrom(0, first, 0, length);
            nonblocking.copyFrom(0, first, 0, length);
            Pending array = pe.world.reduceNb(Reduction.SUM, second);
            pe.world.reduce(Reduction.SUM, first);
            Pending symmetric = pe.world.reduceNb(Reduction.SUM, nonblocking, nonblocking.slice(0, length));
            pe.world.reduce(Reduction.SUM, blocking, blocking.slice(0, length));
            symmetric.await();
            array.await();
            assertArrayEquals(first, second);
            assertArrayEquals(blocking.toArray(), nonblocking.toArray());
        }
    }

    /** The source is confined to this thread, though another may complete the put. */
    static void aBarrierCompletesEarlierPuts(Pe pe) {
        SymmetricLongs data = pe.longs(LARGE);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment source = arena.allocate(ValueLayout.JAVA_LONG, LARGE - 1);
            for (int round = 1; round <= 4; round++) {
                source.setAtIndex(ValueLayout.JAVA_LONG, LARGE - 2, round);
                data.putNbi(1, source, pe.right);
                data.put(0, round, pe.right);
                Pending barrier = pe.world.barrierNb();
                while (round % 2 == 0 && !barrier.test()) {
                    Thread.onSpinWait();
                }
                barrier.await();
                assertEquals(round, data.getLocal(0));
                assertEquals(round, data.getLocal(LARGE - 1));
                pe.world.sync();
            }
        }
    }

    static void membersMayStartTwoTeamsInDifferentOrders(Pe pe) {
        try (Team reversed = pe.world.splitStrided(pe.n - 1, -1, pe.n).orElseThrow()) {
            List<Team> teams = pe.me % 2 == 0 ? List.of(pe.world, reversed) : List.of(reversed, pe.world);
            int[] first = {pe.me};
            int[] second = {pe.me};
            Pending a = teams.get(0).broadcastNb(first, 0);
            Pending b = teams.get(1).broadcastNb(second, 0);
            a.await();
            b.await();
            assertEquals(pe.me % 2 == 0 ? 0 : pe.n - 1, first[0]);
            assertEquals(pe.me % 2 == 0 ? pe.n - 1 : 0, second[0]);
        }
    }

    static void anyThreadsMayAwaitInAnyOrder(Pe pe) throws InterruptedException, ExecutionException {
        int count = pe.rounds(60);
        int[][] data = new int[count][];
        List<Pending> all = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            data[i] = new int[] {i};
            all.add(pe.world.reduceNb(Reduction.SUM, data[i]));
        }
        List<FutureTask<Void>> threads = new ArrayList<>();
        for (int thread = 0; thread < 4; thread++) {
            SplittableRandom random = new SplittableRandom(thread * 100L + pe.me);
            threads.add(Pe.spawn(thread, () -> {
                Thread.currentThread().interrupt();
                random.ints(count, 0, count).forEach(i -> {
                    all.get(i).await();
                    assertEquals(i * pe.n, data[i][0]);
                });
                assertTrue(Thread.interrupted());
            }));
        }
        assertEquals(pe.n, pe.world.reduceInt(Reduction.SUM, 1));
        for (FutureTask<Void> thread : threads) {
            thread.get();
        }
        all.forEach(Pending::await);
    }

    /** The others start theirs only when member 0 has closed the team. */
    static void closingATeamWaitsForNobodyAndWhatIsPendingGoesOn(Pe pe) {
        long[] data = {1};
        Team team = pe.world.split(0, 0).orElseThrow();
        SymmetricLongs own = team.allocateLongs(1);
        if (pe.me > 0) {
            pe.world.sync();
        }
        Pending sum = team.reduceNb(Reduction.SUM, data);
        team.close();
        if (pe.me == 0) {
            pe.world.sync();
        }
        own.free();
        sum.await();
        assertEquals(pe.n, data[0]);
    }

    static void aBadArgumentIsRefusedAtTheCall(Pe pe) {
        SymmetricLongs data = pe.longs(2L * pe.n + 1);
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        pe.assertRefuses(bad, "reduceNb: XOR", () -> pe.world.reduceNb(Reduction.XOR, new float[1]));
        pe.assertRefuses(bad, "broadcastNb: there is no PE", () -> pe.world.broadcastNb(data, data, pe.n));
        pe.assertRefuses(
                bad, "alltoallNb: the destination overlaps", () -> pe.world.alltoallNb(data, data.slice(0, pe.n)));
        pe.assertRefuses(
                IndexOutOfBoundsException.class,
                "fcollectNb",
                () -> pe.world.fcollectNb(data.slice(0, pe.n - 1), data.slice(pe.n, 1)));
        pe.world.barrierNb().await();
    }
}
