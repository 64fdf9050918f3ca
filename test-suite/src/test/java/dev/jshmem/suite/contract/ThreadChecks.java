package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.ThreadLevel;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Platform and virtual threads, and locks. */
final class ThreadChecks {
    private ThreadChecks() {}

    static void anyThreadMayAskForTheState(Pe pe) throws Exception {
        assertEquals(
                List.of(ThreadLevel.SINGLE, ThreadLevel.FUNNELED, ThreadLevel.SERIALIZED, ThreadLevel.MULTIPLE),
                List.of(ThreadLevel.values()));
        for (int thread = 0; thread < 2; thread++) {
            Pe.spawn(thread, () -> {
                        assertTrue(Shmem.isInitialized());
                        assertEquals(ThreadLevel.MULTIPLE, pe.shmem.threadLevel());
                    })
                    .get();
        }
    }

    /** With more blocked virtual threads than carriers, the last one must still get to run and free the others. */
    static void blockedThreadsStallNoOther(Pe pe) throws Exception {
        assertEquals(ThreadLevel.MULTIPLE, pe.shmem.threadLevel());
        SymmetricLongs flag = pe.longs(1);
        SymmetricLock lock = pe.shmem.allocateLock();
        Team team = pe.world.splitStrided(0, 1, pe.n).orElseThrow();
        if (pe.me == 0) {
            lock.lock();
        }
        pe.shmem.barrierAll();
        List<FutureTask<Void>> blocked = new ArrayList<>();
        for (int i = 0; i < Runtime.getRuntime().availableProcessors() + 2; i++) {
            blocked.add(Pe.spawn(i == 0 ? 0 : 1, () -> flag.waitUntil(0, Cmp.EQ, 1L)));
            blocked.add(Pe.spawn(i == 0 ? 0 : 1, () -> lock.withLock(() -> assertTrue(flag.test(0, Cmp.GE, 0L)))));
        }
        blocked.add(Pe.spawn(1, () -> {
            if (pe.me == 0) {
                flag.waitUntil(0, Cmp.EQ, 1L);
            }
            team.sync();
        }));
        Thread.sleep(10);
        Pe.spawn(1, () -> {
                    assertEquals(pe.n, pe.world.reduceInt(Reduction.SUM, 1));
                    flag.atomicFetchInc(0, pe.right);
                })
                .get();
        if (pe.me == 0) {
            lock.unlock();
        }
        join(blocked);
        team.close();
        lock.free();
    }

    static void threadsRunCollectivesOnDifferentTeamsAtOnce(Pe pe) throws Exception {
        List<Team> teams = IntStream.range(0, 3)
                .mapToObj(_ -> pe.world.splitStrided(0, 1, pe.n).orElseThrow())
                .toList();
        inThreads(teams.size(), thread -> {
            try (Team team = teams.get(thread)) {
                for (int round = 0; round < pe.rounds(10); round++) {
                    assertEquals(pe.n * (1000 * thread + round), team.reduceInt(Reduction.SUM, 1000 * thread + round));
                }
            }
        });
    }

    static void quietCoversOtherThreadsOperations(Pe pe) throws Exception {
        SymmetricLongs data = pe.longs(4 * 500);
        try (Context context = pe.shmem.createContext()) {
            SymmetricLongs view = data.with(context);
            inThreads(4, thread -> IntStream.range(0, 500).forEach(i -> view.put(thread * 500L + i, 1L, pe.right)));
            context.quiet();
            pe.shmem.syncAll();
            assertTrue(data.testAll(Cmp.EQ, 1L));
        }
    }

    /** Quick handovers meet successors that are only half queued. The counter needs the quiet in unlock. */
    static void aLockExcludesEveryThreadOfEveryPe(Pe pe) throws Exception {
        SymmetricLongs counter = pe.longs(1);
        SymmetricLock lock = pe.shmem.allocateLock();
        int rounds = pe.rounds(10);
        inThreads(2, _ -> {
            for (int round = 0; round < rounds; round++) {
                if (round % 2 == 0 || !lock.tryLock()) {
                    lock.lock();
                }
                counter.put(0, counter.get(0, pe.n - 1) + 1, pe.n - 1);
                lock.unlock();
            }
        });
        lock.free();
        pe.shmem.barrierAll();
        assertEquals(2L * rounds * pe.n, counter.get(0, pe.n - 1));
    }

    static void aFailedTryLockLeavesNothingBehind(Pe pe) {
        SymmetricLock lock = pe.shmem.allocateLock();
        for (int holder = 0; holder < pe.n; holder++) {
            assertTrue(pe.me != holder || lock.tryLock());
            pe.shmem.barrierAll();
            assertFalse(pe.me != holder && lock.tryLock());
            pe.shmem.barrierAll();
            if (pe.me == holder) {
                lock.unlock();
            }
            pe.shmem.barrierAll();
        }
        lock.free();
    }

    /** Arrival cannot be observed, only made likely by pauses, so the pauses grow until the order shows. */
    static void aLockServesPesInOrderOfArrival(Pe pe) throws Exception {
        SymmetricLock lock = pe.shmem.allocateLock();
        boolean inOrder = false;
        for (int pause = 5; !inOrder && pause < 2000; pause *= 4) {
            SymmetricLongs served = pe.longs(1);
            long[] place = new long[1];
            Runnable enter = () -> place[0] = served.atomicFetchInc(0, 0);
            FutureTask<Void> waiter = null;
            if (pe.me == 0) {
                lock.lock();
                enter.run();
            }
            for (int next = pe.n - 1; next > 0; next--) {
                pe.shmem.barrierAll();
                if (pe.me == next) {
                    waiter = Pe.spawn(0, () -> lock.withLock(enter));
                    Thread.sleep(pause);
                }
            }
            pe.shmem.barrierAll();
            if (waiter == null) {
                lock.unlock();
            } else {
                waiter.get();
            }
            inOrder = pe.world.reduceInt(Reduction.MIN, place[0] == (pe.n - pe.me) % pe.n ? 1 : 0) == 1;
        }
        assertTrue(inOrder);
        lock.free();
    }

    private static void inThreads(int count, IntConsumer work) throws Exception {
        join(IntStream.range(0, count)
                .mapToObj(thread -> Pe.spawn(thread, () -> work.accept(thread)))
                .toList());
    }

    private static void join(List<FutureTask<Void>> tasks) throws Exception {
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
    }
}
