package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The traps of teams, contexts and sessions. */
final class TeamChecks {
    private TeamChecks() {}

    static void contextsKnowTheirTeam(Pe pe) {
        assertEquals(pe.world, pe.shmem.defaultContext().team());
        try (Context ofWorld = pe.shmem.createContext(Context.Option.PRIVATE, Context.Option.NOSTORE);
                Context ofShared = pe.shmem.shared().createContext()) {
            assertEquals(pe.world, ofWorld.team());
            assertEquals(pe.shmem.shared(), ofShared.team());
        }
    }

    static void theWorldHoldsEveryPeInOrder(Pe pe) {
        assertArrayEquals(LongStream.range(0, pe.n).toArray(), pe.world.allGatherLong(pe.me));
        assertEquals(pe.me, pe.world.myPe());
        assertEquals(Team.Config.DEFAULT, pe.world.config());
        for (int other = -1; other <= pe.n; other++) {
            boolean exists = other >= 0 && other < pe.n;
            assertEquals(exists, pe.shmem.isAccessible(other));
            assertEquals(exists, pe.world.translate(other, pe.world).isPresent());
        }
    }

    static void stridesMultiplyInNestedSplits(Pe pe) {
        pe.world.splitStrided(0, 2, (pe.n + 1) / 2).ifPresent(even -> {
            even.splitStrided(0, 2, (even.nPes() + 1) / 2).ifPresent(fourth -> {
                long[] members =
                        LongStream.range(0, pe.n).filter(p -> p % 4 == 0).toArray();
                assertArrayEquals(members, fourth.allGatherLong(pe.me));
                fourth.close();
            });
            even.splitStrided(even.nPes() - 1, 0, 1).ifPresent(last -> {
                assertEquals((pe.n - 1) / 2 * 2, last.translate(0, pe.world).orElseThrow());
                last.close();
            });
            even.close();
        });
    }

    /** Rows of 3 leave the last one short on 5 and 8 PEs, and are wider than a job of 1 or 2. */
    static void aGridHasRowsAndColumnsWithTheirOwnConfigurations(Pe pe) {
        Team.Config ofRow = new Team.Config(pe.me / 3);
        Team.Config ofColumn = new Team.Config(10 + pe.me % 3);
        try (Team.Grid grid = pe.world.split2d(3, ofRow, ofColumn)) {
            assertArrayEquals(
                    LongStream.range(0, pe.n).filter(p -> p / 3 == pe.me / 3).toArray(),
                    grid.x().allGatherLong(pe.me));
            assertArrayEquals(
                    LongStream.range(0, pe.n).filter(p -> p % 3 == pe.me % 3).toArray(),
                    grid.y().allGatherLong(pe.me));
            assertEquals(ofRow, grid.x().config());
            assertEquals(ofColumn, grid.y().config());
        }
    }

    static void aRecycledTeamStartsCleanAndOutlivesItsSlowestMember(Pe pe) {
        for (int round = 0; round < pe.rounds(30); round++) {
            try (Team team = reversed(pe)) {
                for (int i = 0; i <= round % 3; i++) {
                    assertEquals(round + pe.n - 1, team.broadcastLong(round + (long) pe.me, 0));
                }
            }
        }
    }

    static void manyTeamsLiveAtOnce(Pe pe) {
        List<Team> teams = new ArrayList<>();
        for (int i = 0; i < pe.rounds(60); i++) {
            teams.add(pe.world.splitStrided(0, 1, pe.n, new Team.Config(i)).orElseThrow());
        }
        for (Team team : teams) {
            assertEquals(
                    pe.n * teams.indexOf(team),
                    team.reduceInt(Reduction.SUM, team.config().contexts()));
            team.close();
        }
    }

    static void theSharedTeamListsPesThatMapEachOther(Pe pe) {
        SymmetricLongs name = pe.shmem.allocateLongs(1);
        name.setLocal(0, pe.me);
        pe.shmem.barrierAll();
        Team shared = pe.shmem.shared();
        long[] members = shared.allGatherLong(pe.me);
        assertEquals(pe.me, members[shared.myPe()]);
        for (int i = 0; i < members.length; i++) {
            assertEquals(members[i], shared.translate(i, pe.world).orElseThrow());
            assertEquals(members[i], name.segment(shared, i).orElseThrow().get(ValueLayout.JAVA_LONG, 0));
        }
        name.free();
    }

    static void signalsAndQuietUseTheContextsNumbers(Pe pe) {
        SymmetricLongs words = pe.longs(3);
        try (Team team = reversed(pe);
                Context context = team.createContext()) {
            int right = pe.n - 1 - pe.right;
            assertEquals(team, context.team());
            words.with(context).signal(0, pe.me + 1, SignalOp.SET, right);
            words.with(context).signal(1, pe.me + 1, SignalOp.ADD, right);
            words.with(context).put(2, pe.me + 1L, right);
            context.quiet(new int[0]);
            context.quiet(right, right);
            pe.shmem.syncAll();
            assertArrayEquals(new long[] {pe.left + 1, pe.left + 1, pe.left + 1}, words.toArray());
            assertEquals(pe.left + 1, words.signalFetch(0));
        }
    }

    static void aBatchKeepsEveryMeaningAndFlushesBeforeAWait(Pe pe) {
        SymmetricLongs words = pe.longs(3);
        try (Context context = pe.shmem.createContext()) {
            SymmetricLongs view = words.with(context);
            context.startSession(1_000_000, Context.SessionOption.BATCH);
            view.put(0, 5L, pe.right);
            context.fence();
            assertEquals(5, view.atomicFetchAdd(0, 1L, pe.right));
            view.put(1, 7L, pe.right);
            context.quiet();
            assertEquals(7, view.get(1, pe.right));
            view.put(2, 1L, pe.right);
            assertTrue(words.waitUntil(2, Cmp.EQ, 1L, Duration.ofSeconds(ProcessJob.TIMEOUT_SECONDS)));
            context.stopSession();
            context.stopSession();
        }
    }

    private static Team reversed(Pe pe) {
        return pe.world.splitStrided(pe.n - 1, -1, pe.n).orElseThrow();
    }
}
