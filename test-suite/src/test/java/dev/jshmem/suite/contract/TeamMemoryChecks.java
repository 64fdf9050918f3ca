package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The traps of a team's own arrays and locks, and of splits by color. */
final class TeamMemoryChecks {
    /** Large enough for every one-sided copy, and for the collectives that read their sources in place. */
    private static final int LARGE = 20_000;

    private TeamMemoryChecks() {}

    /** A team of this PE, with an array of its own size that moves its later blocks away from the other PEs'. */
    private record Skew(Team alone, SymmetricBytes padding) implements AutoCloseable {
        static Skew of(Pe pe) {
            Team alone = pe.world.split(pe.me, 0).orElseThrow();
            return new Skew(alone, alone.allocateBytes(1 + 4160L * (pe.me * 3 % 7)));
        }

        @Override
        public void close() {
            padding.free();
            alone.close();
        }
    }

    /** All PEs, in reverse order. */
    private static Team reversed(Pe pe) {
        return pe.world.split(0, -pe.me).orElseThrow();
    }

    /** The even or the odd PEs, in reverse order. */
    private static Team half(Pe pe) {
        return pe.world.split(pe.me % 2, -pe.me).orElseThrow();
    }

    private static int next(Team team) {
        return (team.myPe() + 1) % team.nPes();
    }

    private static int previous(Team team) {
        return (team.myPe() + team.nPes() - 1) % team.nPes();
    }

    private static long[] series(long first, int length) {
        return LongStream.range(first, first + length).toArray();
    }

    static void aSplitOrdersByKeyAndThenByNumber(Pe pe) {
        int[] keys = {Integer.MAX_VALUE, 0, Integer.MIN_VALUE};
        int color = pe.me == 1 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        Team team = pe.world.split(color, keys[pe.me % 3]).orElse(null);
        assertEquals(pe.me == 1, team == null);
        if (team != null) {
            long[] expected = LongStream.of(2, 1, 0)
                    .flatMap(rest -> LongStream.range(0, pe.n).filter(p -> p % 3 == rest && p != 1))
                    .toArray();
            assertArrayEquals(expected, team.allGatherLong(pe.me));
            team.close();
        }
        assertTrue(pe.world.split(-1, 0).isEmpty());
    }

    static void largeTransfersAndSegmentsFindEachMembersOwnOffset(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team team = reversed(pe)) {
            SymmetricBytes bytes = team.allocateBytes(8L * (2 * LARGE + 1), 4096);
            assertEquals(0, bytes.segment().address() % 4096);
            SymmetricLongs inbox = bytes.slice(8, 8L * LARGE).asLongs();
            SymmetricLongs outbox = bytes.asLongs().slice(LARGE + 1, LARGE);
            outbox.copyFrom(0, series(1000L * team.myPe(), LARGE), 0, LARGE);
            inbox.put(0, outbox, next(team));
            pe.shmem.barrierAll();
            assertArrayEquals(series(1000L * previous(team), LARGE), inbox.toArray());
            long[] fetched = new long[LARGE];
            outbox.getInto(0, fetched, next(team));
            assertArrayEquals(series(1000L * next(team), LARGE), fetched);

            int right = team.translate(next(team), pe.world).orElseThrow();
            boolean mapped = pe.world.translate(right, pe.shmem.shared()).isPresent();
            for (var segment : List.of(outbox.segment(next(team)), outbox.segment(pe.world, right))) {
                assertEquals(mapped, segment.isPresent());
                segment.ifPresent(copy -> assertArrayEquals(fetched, copy.toArray(ValueLayout.JAVA_LONG)));
            }
            assertEquals(LARGE, outbox.length(next(team)));
            bytes.free();
        }
    }

    /** In the odd rounds, one member's block lies further from the previous one than the others' do. */
    static void eachOfManyBlocksIsFoundOnEveryMember(Pe pe) {
        try (Skew skew = Skew.of(pe);
                Team team = reversed(pe)) {
            List<SymmetricLongs> blocks = new ArrayList<>();
            List<SymmetricLongs> gaps = new ArrayList<>();
            for (int round = 0; round < 8; round++) {
                gaps.add(skew.alone.allocateLongs(round % 2 == 1 && round / 2 % pe.n == pe.me ? 8 : 0));
                blocks.add(team.allocateLongs(8));
                blocks.getLast().put(0, 100L * round + team.myPe(), next(team));
            }
            team.barrier();
            for (int round = 0; round < blocks.size(); round++) {
                assertEquals(100L * round + previous(team), blocks.get(round).getLocal(0));
            }
            blocks.forEach(SymmetricLongs::free);
            gaps.forEach(SymmetricLongs::free);
        }
    }

    /** These are long enough to be summed or sorted before they are sent. */
    static void longScatterAddsReachEachMembersCopy(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team team = reversed(pe)) {
            SymmetricLongs counts = team.allocateLongs(2);
            SymmetricDoubles sums = team.allocateDoubles(2);
            int count = 1024 * team.nPes();
            int[] members = IntStream.range(0, count).map(i -> i % team.nPes()).toArray();
            long[] indices = LongStream.generate(() -> 1).limit(count).toArray();
            counts.scatterAdd(indices, Arrays.stream(members).asLongStream().toArray(), members);
            sums.scatterAdd(indices, Arrays.stream(members).asDoubleStream().toArray(), members);
            team.barrier();
            assertArrayEquals(new long[] {0, (long) count * team.myPe()}, counts.toArray());
            assertArrayEquals(new double[] {0, (double) count * team.myPe()}, sums.toArray());
            counts.free();
            sums.free();
        }
    }

    static void aSignalMayBelongToAnotherTeamThanItsData(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team all = reversed(pe);
                Team half = half(pe)) {
            SymmetricLongs flags = all.allocateLongs(2);
            SymmetricLongs data = half.allocateLongs(LARGE);
            SymmetricLongs common = pe.longs(1);
            data.putSignal(0, series(half.myPe(), LARGE), flags, 0, 1, SignalOp.ADD, next(half));
            common.putSignal(0, new long[] {pe.me}, flags, 1, 1, SignalOp.ADD, pe.right);
            flags.waitUntilAll(Cmp.EQ, 1L);
            assertArrayEquals(series(previous(half), LARGE), data.toArray());
            assertEquals(pe.left, common.getLocal(0));
            if (pe.n > 1) {
                pe.assertRefuses(
                        IllegalArgumentException.class,
                        "has no copy",
                        () -> common.putSignal(0, new long[] {-1}, data, 0, 1, SignalOp.SET, pe.me % 2 == 0 ? 1 : 0));
            }
            data.free();
            flags.free();
            assertEquals(pe.left, common.getLocal(0));
        }
    }

    static void onAContextItTakesThatTeamsNumbersAndRefusesPesWithNoCopy(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team half = half(pe)) {
            SymmetricLongs array = half.allocateLongs(2).named("half");
            Context context = pe.shmem.createContext();
            SymmetricLongs byWorld = array.with(context);
            byWorld.put(
                    0, 1L + half.myPe(), half.translate(next(half), pe.world).orElseThrow());
            context.quiet();
            half.sync();
            assertEquals(1 + previous(half), array.getLocal(0));
            for (int other = -1; other <= pe.n; other++) {
                assertEquals(other >= 0 && other < half.nPes(), array.isAccessible(other));
                assertEquals(other >= 0 && other < pe.n && other % 2 == pe.me % 2, byWorld.isAccessible(other));
            }
            pe.assertRefuses(IllegalArgumentException.class, "there is no PE", () -> array.get(0, half.nPes()));
            if (pe.n > 1) {
                refusesAnOutsider(pe, byWorld, 1 - pe.me % 2);
            }
            context.close();
            pe.assertRefuses(IllegalStateException.class, "has been closed", () -> byWorld.put(1, 9L, pe.me));
            half.barrier();
            assertEquals(0, array.getLocal(1));
            array.free();
        }
    }

    private static void refusesAnOutsider(Pe pe, SymmetricLongs array, int outsider) {
        long[] ones = LongStream.generate(() -> 1).limit(4096).toArray();
        int[] pes = IntStream.range(0, ones.length)
                .map(i -> i < ones.length - 1 ? pe.me : outsider)
                .toArray();
        List<Runnable> calls = List.of(
                () -> array.put(1, 9L, outsider),
                () -> array.get(1, outsider),
                () -> array.atomicInc(1, outsider),
                () -> array.put(1, new long[1], outsider),
                () -> array.scatterAdd(ones, ones, pes),
                () -> array.length(outsider),
                () -> array.segment(outsider),
                () -> array.segment(pe.world, outsider));
        for (Runnable call : calls) {
            pe.assertRefuses(
                    IllegalArgumentException.class, "PE " + outsider + " has no copy of the array \"half\"", call::run);
        }
    }

    static void collectivesTakeTheArraysOfAnyTeamThatIncludesTheirs(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team all = reversed(pe);
                Team half = half(pe)) {
            List<SymmetricLongs> arrays = List.of(half.allocateLongs(LARGE), all.allocateLongs(LARGE), pe.longs(LARGE));
            long[] sums = LongStream.range(0, LARGE)
                    .map(i -> i * half.nPes() + half.nPes() * (half.nPes() - 1L) / 2)
                    .toArray();
            for (int to = 0; to < arrays.size(); to++) {
                SymmetricLongs destination = arrays.get(to);
                SymmetricLongs source = arrays.get((to + 1) % arrays.size());
                source.copyFrom(0, series(half.myPe(), LARGE), 0, LARGE);
                half.reduce(Reduction.SUM, destination, source);
                assertArrayEquals(sums, destination.toArray());
                half.broadcast(destination, source, half.nPes() - 1);
                assertArrayEquals(series(half.nPes() - 1, LARGE), destination.toArray());
            }
            if (pe.n > 1) {
                SymmetricLongs own = arrays.getFirst();
                String words = "includes all members of";
                pe.assertRefuses(IllegalArgumentException.class, words, () -> all.broadcast(own, arrays.get(1), 0));
                pe.assertRefuses(IllegalArgumentException.class, words, () -> all.broadcastNb(arrays.get(1), own, 0));
            }
            arrays.get(0).free();
            arrays.get(1).free();
        }
    }

    /** Each member's source lies as far from the destination as the others', but in another array. */
    static void sourcesAreComparedByTheirArrayAndNotByTheirDistance(Pe pe) {
        try (Team all = reversed(pe);
                Team alone = pe.world.split(pe.me, 0).orElseThrow()) {
            SymmetricLongs destination = all.allocateLongs(LARGE);
            SymmetricLongs hole = alone.allocateLongs(pe.me == 0 ? LARGE : 0);
            SymmetricLongs first = all.allocateLongs(LARGE);
            hole.free();
            SymmetricLongs second = all.allocateLongs(LARGE);
            SymmetricLongs source = pe.me == 0 ? second : first;
            source.fill(1L + pe.me);
            all.reduce(Reduction.SUM, destination, source);
            assertArrayEquals(
                    LongStream.generate(() -> pe.n * (pe.n + 1L) / 2)
                            .limit(LARGE)
                            .toArray(),
                    destination.toArray());
            List.of(destination, first, second).forEach(SymmetricLongs::free);
        }
    }

    /** The even PEs have room behind their block, and the odd ones must move theirs. */
    static void reallocateMayExtendOnOneMemberAndMoveOnAnother(Pe pe) {
        try (Team team = reversed(pe);
                Team alone = pe.world.split(pe.me, 0).orElseThrow()) {
            SymmetricLongs room = alone.allocateLongs(pe.me % 2 == 0 ? 2 * LARGE : 0);
            SymmetricLongs before = team.allocateLongs(LARGE);
            room.fill(-1L);
            room.free();
            long address = before.segment().address();
            before.put(0, 1L, next(team));
            pe.assertRefuses(HeapExhaustedException.class, "on every member", () -> before.reallocate(1L << 56));
            SymmetricLongs after = before.reallocate(2 * LARGE);
            assertEquals(pe.me % 2 == 0, after.segment().address() == address);
            after.put(LARGE - 1, 2L, next(team));
            after.put(2 * LARGE - 1, 3L, next(team));
            team.barrier();
            long[] expected = new long[2 * LARGE];
            expected[0] = 1;
            expected[LARGE - 1] = 2;
            expected[2 * LARGE - 1] = 3;
            assertArrayEquals(expected, after.toArray());
            after.free();
        }
    }

    static void arraysAndLocksOutliveTheirTeam(Pe pe) {
        Team team = half(pe);
        int next = next(team);
        int size = team.nPes();
        SymmetricLongs array = team.allocateLongs(1);
        SymmetricLongs empty = team.allocateLongs(0);
        SymmetricLock lock = team.allocateLock();
        team.close();
        pe.assertRefuses(IllegalStateException.class, "team has been closed", () -> team.allocateLongs(0));
        pe.assertRefuses(IllegalStateException.class, "team has been closed", team::allocateLock);
        pe.assertRefuses(IllegalStateException.class, "team has been closed", team::barrier);
        reversed(pe).close(); // it would get the closed team's block, if that had been given up
        lock.withLock(() -> array.put(0, array.get(0, 0) + 1, 0));
        lock.free();
        SymmetricLongs longer = array.reallocate(LARGE);
        assertEquals(size, longer.get(0, 0));
        longer.free();
        SymmetricLongs late = empty.reallocate(1);
        assertEquals(0, late.atomicFetchInc(0, next));
        late.free();
        assertFalse(late.isAccessible(next));
    }

    static void aTeamsLockExcludesItsMembersOnly(Pe pe) {
        try (Skew _ = Skew.of(pe);
                Team half = half(pe)) {
            SymmetricLock lock = half.allocateLock();
            SymmetricLongs counter = half.allocateLongs(1);
            assertTrue(half.myPe() > 0 || lock.tryLock());
            pe.shmem.barrierAll(); // both teams' locks are held
            if (half.myPe() == 0) {
                lock.unlock();
            }
            int rounds = pe.rounds(20);
            for (int round = 0; round < rounds; round++) {
                lock.withLock(() -> counter.put(0, counter.get(0, 0) + 1, 0));
            }
            lock.free();
            assertEquals((long) rounds * half.nPes(), counter.get(0, 0));
            counter.free();
        }
    }

    static void threadsAllocateOnSeveralTeamsAtOnce(Pe pe) throws InterruptedException, ExecutionException {
        try (Team all = reversed(pe);
                Team half = half(pe)) {
            FutureTask<Void> onAll = Pe.spawn(0, () -> churn(all, pe.rounds(10)));
            FutureTask<Void> onHalf = Pe.spawn(1, () -> churn(half, pe.rounds(10)));
            churn(pe.world, pe.rounds(10));
            churn(pe.shmem.shared(), 2);
            onAll.get();
            onHalf.get();
        }
    }

    private static void churn(Team team, int rounds) {
        for (int round = 0; round < rounds; round++) {
            int length = round % 4 == 0 ? 100_000 : 1 + 100 * round;
            SymmetricLongs block = team.allocateLongs(length);
            block.put(length - 1, 1L + team.myPe(), next(team));
            block = block.reallocate(length + 700);
            long[] expected = new long[length + 700];
            expected[length - 1] = 1L + previous(team);
            assertArrayEquals(expected, block.toArray());
            block.fill(-1L);
            block.free();
        }
    }
}
