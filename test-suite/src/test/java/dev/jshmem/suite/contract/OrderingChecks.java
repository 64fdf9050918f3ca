package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/** Litmus tests. Their loops run long enough to be compiled, and seldom wait, so that they are quick on few cores. */
final class OrderingChecks {
    private static final int ROUNDS = 10_000;

    private OrderingChecks() {}

    /** Message passing. Each PE streams to its right neighbour while it watches its left one. */
    static void aFenceKeepsDataAheadOfItsFlag(Pe pe) {
        int rounds = pe.rounds(ROUNDS);
        SymmetricLongs data = pe.longs(4L * rounds + 4);
        SymmetricLongs flag = pe.longs(1);
        long[] bulk = new long[2];
        for (long round = 1; round <= rounds; round++) {
            Arrays.fill(bulk, round);
            data.put(4 * round, round, pe.right);
            data.put(4 * round + 1, bulk, pe.right);
            data.atomicAdd(4 * round + 3, round, pe.right);
            pe.shmem.fence();
            flag.put(0, round, pe.right);
            long seen = flag.waitUntil(0, Cmp.GE, round - 1000);
            for (int i = 0; i < 4; i++) {
                assertEquals(seen, data.getLocal(4 * seen + i), "data behind its flag");
            }
        }
    }

    /** A large put may take a slower route than the word that overwrites its end. */
    static void aFenceOrdersPutsOfDifferentSizes(Pe pe) {
        SymmetricLongs data = pe.longs(100_000);
        SymmetricLongs source = pe.longs(100_000);
        source.fill(-1);
        for (int length : new int[] {1, 100, 3000, 100_000}) {
            data.putNbi(0, source, 0, length, pe.right);
            pe.shmem.fence();
            data.put(length - 1, (long) length, pe.right);
            pe.shmem.barrierAll();
            assertEquals(length, data.getLocal(length - 1));
            pe.shmem.barrierAll();
        }
    }

    /** Store buffering: of two PEs that each put, quiet and get, at least one sees the other's put. */
    static void quietOrdersAPutBeforeALaterGet(Pe pe) {
        int rounds = pe.n == 2 ? pe.rounds(ROUNDS) : pe.rounds(ROUNDS / 10);
        int partner = (pe.me ^ 1) < pe.n ? pe.me ^ 1 : pe.me;
        SymmetricLongs marks = pe.longs(rounds);
        SymmetricLongs seen = pe.longs(rounds);
        for (int round = 0; round < rounds; round++) {
            if (round % 200 == 0) {
                pe.shmem.syncAll();
            }
            marks.put(round, 1L, partner);
            pe.shmem.quiet();
            seen.setLocal(round, marks.get(round, pe.me));
        }
        pe.shmem.barrierAll();
        long[] partners = new long[rounds];
        seen.getInto(0, partners, partner);
        for (int round = 0; round < rounds; round++) {
            assertFalse(seen.getLocal(round) == 0 && partners[round] == 0, "both PEs missed the other's put");
        }
    }

    /** A third PE learns of the put only through the origin, so the put must have been applied, not merely sent. */
    static void quietMakesAPutVisibleToAThirdPe(Pe pe) {
        int rounds = pe.rounds(ROUNDS / 10);
        SymmetricLongs data = pe.longs(rounds + 1L);
        SymmetricLongs flag = pe.longs(1);
        for (long round = 1; round <= rounds; round++) {
            data.put(round, round, pe.right);
            pe.shmem.quiet();
            flag.put(0, round, pe.left);
            long seen = flag.waitUntil(0, Cmp.GE, round - 100);
            assertEquals(seen, data.get(seen, (pe.me + 2) % pe.n));
        }
    }

    static void aSignalWaitsForTheWholePayload(Pe pe) {
        int most = 150_000;
        SymmetricLongs inbox = pe.longs(most);
        SymmetricLongs outbox = pe.longs(most);
        SymmetricLongs signal = pe.longs(1);
        for (long round = 1; round <= pe.rounds(10); round++) {
            int length = most >> (round % 4 * 4);
            outbox.slice(0, length).fill(round);
            inbox.putSignalNbi(0, outbox, 0, length, signal, 0, 1, SignalOp.ADD, pe.right);
            assertEquals(round, signal.waitUntil(0, Cmp.GE, round));
            for (int i = length - 1; i >= 0; i -= 61) {
                assertEquals(round, inbox.getLocal(i), "payload behind its signal");
            }
            pe.shmem.barrierAll();
        }
    }

    /** The word flips between two patterns. A second read would return the wrong one, and a torn put a third. */
    static void aWaitReturnsTheWholeValueThatMetIt(Pe pe) throws Exception {
        SymmetricLongs word = pe.longs(1);
        int rounds = pe.rounds(ROUNDS / 2);
        FutureTask<Void> writer = Pe.spawn(0, () -> {
            for (int round = 0; round < rounds; round++) {
                word.put(0, 0L, pe.right);
                word.put(0, -1L, pe.right);
            }
            pe.shmem.fence();
            word.signal(0, -1L, SignalOp.SET, pe.right);
        });
        for (int round = 0; round < rounds; round++) {
            assertEquals(-1, word.waitUntil(0, Cmp.NE, 0L));
        }
        writer.get();
    }

    /** A compiled loop that had hoisted its read would never end. */
    static void remoteReadsAndTestsAreNotHoisted(Pe pe) throws Exception {
        SymmetricLongs flags = pe.longs(2);
        if (pe.me == 0) {
            for (int round = 0; round < 2; round++) {
                int flag = round;
                int owner = round == 0 ? 0 : pe.right;
                FutureTask<Void> poller = Pe.spawn(0, () -> {
                    while (flag == 0 ? !flags.test(0, Cmp.EQ, 1L) : flags.get(1, owner) == 0) {
                        // No call here: even a spin hint keeps the compiler from hoisting.
                    }
                });
                Thread.sleep(pe.n == 2 ? 200 : 1);
                flags.put(flag, 1L, owner);
                pe.shmem.quiet();
                poller.get();
            }
            assertTrue(flags.test(0, Cmp.EQ, 1L));
        }
    }
}
