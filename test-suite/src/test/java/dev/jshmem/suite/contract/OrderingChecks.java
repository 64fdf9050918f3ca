package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/** Litmus tests. Each says how it knows that a round overlapped, and {@link Litmus} repeats it until enough have. */
final class OrderingChecks {
    private static final int ROUNDS = 10_000;

    private OrderingChecks() {}

    /** Message passing. Each PE streams to its right neighbour while it watches its left one. */
    static void aFenceKeepsDataAheadOfItsFlag(Pe pe) throws Exception {
        int rounds = pe.rounds(ROUNDS);
        SymmetricLongs data = pe.longs(4L * rounds);
        SymmetricLongs flag = pe.longs(1);
        long[] bulk = new long[2];
        Litmus.repeat(pe, pe.rounds(ROUNDS / 10), batch -> {
            FlagWatch watch = new FlagWatch(flag, batch * rounds, rounds);
            for (int round = 0; round < rounds; round++) {
                Arrays.fill(bulk, batch);
                data.put(4L * round, batch, pe.right);
                data.put(4L * round + 1, bulk, pe.right);
                data.atomicInc(4L * round + 3, pe.right);
                pe.shmem.fence();
                flag.put(0, batch * rounds + round, pe.right);

                long seen = watch.awaitRound(round - 1000);
                for (int i = 0; i < 4 && seen >= 0; i++) {
                    assertEquals(batch, data.getLocal(4 * seen + i), "data behind its flag");
                }
            }
            return watch.overlapped;
        });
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

    static void quietOrdersAPutBeforeALaterGet(Pe pe) throws Exception {
        StoreBuffering.check(pe, pe.rounds(ROUNDS), (marks, own, other, value) -> {
            marks.put(own, value, 1 - pe.me);
            pe.shmem.quiet();
            return marks.get(other, pe.me);
        });
    }

    static void quietOfOnePeOrdersAPutBeforeALaterGet(Pe pe) throws Exception {
        int[] partner = {1 - pe.me};
        StoreBuffering.check(pe, pe.rounds(ROUNDS), (marks, own, other, value) -> {
            marks.put(own, value, partner[0]);
            pe.shmem.quiet(partner);
            return marks.get(other, pe.me);
        });
    }

    /** A fence orders only what goes to one target, so both marks lie on the last PE. */
    static void aFenceOrdersAnAtomicSetBeforeALaterFetch(Pe pe) throws Exception {
        StoreBuffering.check(pe, pe.rounds(ROUNDS), (marks, own, other, value) -> {
            marks.atomicSet(own, value, pe.n - 1);
            pe.shmem.fence();
            return marks.atomicFetch(other, pe.n - 1);
        });
    }

    /** A third PE learns of the put only through the origin, so the put must have been applied, not merely sent. */
    static void quietMakesAPutVisibleToAThirdPe(Pe pe) throws Exception {
        int rounds = pe.rounds(ROUNDS / 10);
        SymmetricLongs data = pe.longs(rounds);
        SymmetricLongs flag = pe.longs(1);
        Litmus.repeat(pe, pe.rounds(ROUNDS / 10), batch -> {
            FlagWatch watch = new FlagWatch(flag, batch * rounds, rounds);
            for (int round = 0; round < rounds; round++) {
                data.put(round, batch, pe.right);
                pe.shmem.quiet();
                flag.put(0, batch * rounds + round, pe.left);

                long seen = watch.awaitRound(round - 100);
                if (seen >= 0) {
                    assertEquals(batch, data.get(seen, (pe.me + 2) % pe.n), "a put that its origin has completed");
                }
            }
            return watch.overlapped;
        });
    }

    /** A round overlapped if the PE was already watching when the signal came. */
    static void aSignalWaitsForTheWholePayload(Pe pe) throws Exception {
        int most = 150_000;
        SymmetricLongs inbox = pe.longs(most);
        SymmetricLongs outbox = pe.longs(most);
        SymmetricLongs signal = pe.longs(1);
        Litmus.repeat(pe, pe.rounds(10), round -> {
            int length = most >> (round % 4 * 4);
            outbox.slice(0, length).fill(round);
            inbox.putSignalNbi(0, outbox, 0, length, signal, 0, 1, SignalOp.ADD, pe.right);
            boolean early = signal.getLocal(0) < round;
            assertEquals(round, signal.waitUntil(0, Cmp.GE, round));
            for (int i = length - 1; i >= 0; i -= 61) {
                assertEquals(round, inbox.getLocal(i), "payload behind its signal");
            }
            return early ? 1 : 0;
        });
    }

    /**
     * The word flips between two patterns. A second read would return the wrong one, and a torn put a third. A round
     * overlapped if the word was the wrong one just before the wait or just after it.
     */
    static void aWaitReturnsTheWholeValueThatMetIt(Pe pe) throws Exception {
        SymmetricLongs word = pe.longs(1);
        SymmetricLongs finished = pe.longs(1);
        int rounds = pe.rounds(ROUNDS / 2);
        Litmus.repeat(pe, pe.rounds(ROUNDS / 100), batch -> {
            FutureTask<Void> writer = Pe.spawn(0, () -> {
                for (int round = 0; round < rounds; round++) {
                    word.put(0, 0L, pe.right);
                    Thread.onSpinWait(); // or compiled code would hardly ever let another CPU see the 0
                    word.put(0, -1L, pe.right);
                    Thread.onSpinWait();
                }
                pe.shmem.fence();
                word.signal(0, -1L, SignalOp.SET, pe.right);
                pe.shmem.fence();
                finished.signal(0, batch, SignalOp.SET, pe.right);
            });
            int overlapped = 0;
            do {
                long before = word.getLocal(0);
                assertEquals(-1, word.waitUntil(0, Cmp.NE, 0L));
                overlapped += before == 0 || word.getLocal(0) == 0 ? 1 : 0;
            } while (!finished.test(0, Cmp.EQ, batch));
            writer.get();
            return overlapped;
        });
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
                Thread.sleep(pe.n <= 3 ? 200 : 1);
                flags.put(flag, 1L, owner);
                pe.shmem.quiet();
                poller.get();
            }
            assertTrue(flags.test(0, Cmp.EQ, 1L));
        }
    }

    /**
     * Follows a flag that another PE raises once in each of its rounds. A round overlapped if the flag moved during it,
     * and not only while this PE waited.
     */
    private static final class FlagWatch {
        private final SymmetricLongs flag;
        private final long first;
        private final long last;
        private long previous;
        int overlapped;

        FlagWatch(SymmetricLongs flag, long first, int rounds) {
            this.flag = flag;
            this.first = first;
            last = first + rounds - 1;
            previous = last; // the first look compares with nothing
        }

        /** Returns the latest round of the other PE, which is negative before its first. */
        long awaitRound(long round) {
            long found = flag.getLocal(0);
            overlapped += found > previous && found < last ? 1 : 0;
            previous = flag.waitUntil(0, Cmp.GE, round < 0 ? 0 : first + round);
            return previous - first;
        }
    }
}
