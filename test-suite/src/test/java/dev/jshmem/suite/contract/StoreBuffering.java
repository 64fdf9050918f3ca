package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Cmp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;

/**
 * The litmus test in which PEs 0 and 1 each write a mark, order it, and read the other's. At least one must see the
 * other's mark.
 *
 * <p>A round overlapped if both saw a mark, or if both were in it at one time. The second needs one clock, and is for
 * routes on which the write and the read travel together, so that the other PE's seldom come between them.
 */
final class StoreBuffering {
    /** Each mark has a cache line of its own. The write then misses the cache, and stays buffered for long. */
    private static final int LINE = 8;

    private static final int ROUNDS_PER_MEETING = 4;
    private static final int SPINS = 2000;

    /** One PE's part of a round. */
    @FunctionalInterface
    interface Round {
        /** Writes {@code value} at {@code own}, and returns what is at {@code other}. */
        long run(SymmetricLongs marks, long own, long other, long value);
    }

    private final Pe pe;
    private final Round round;
    private final int rounds;
    private final SymmetricLongs marks;
    private final SymmetricLongs arrivals;
    private final SymmetricLongs partners;

    /** For each round: 1 if the other's mark was seen, and the times of the round's start and end. */
    private final long[] own;

    private long meetings;

    private StoreBuffering(Pe pe, int rounds, Round round) {
        this.pe = pe;
        this.round = round;
        this.rounds = rounds;
        marks = pe.longs(2L * LINE * rounds);
        arrivals = pe.longs(1);
        partners = pe.longs(3L * rounds);
        own = new long[3 * rounds];
    }

    /** Collective. */
    static void check(Pe pe, int overlapping, Round round) throws Exception {
        if (pe.n > 1) {
            Litmus.repeat(pe, overlapping, new StoreBuffering(pe, Math.min(overlapping, 1000), round)::batch);
        }
    }

    private int batch(long number) {
        for (int i = 0; i < rounds && pe.me < 2; i++) {
            if (i % ROUNDS_PER_MEETING == 0) {
                meet();
            }
            long mark = (2L * i + pe.me) * LINE;
            own[3 * i + 1] = System.nanoTime();
            own[3 * i] = round.run(marks, mark, mark ^ LINE, number) == number ? 1 : 0;
            own[3 * i + 2] = System.nanoTime();
        }
        if (pe.me == 1) {
            partners.put(0, own, 0);
        }
        pe.shmem.barrierAll();
        return pe.me == 0 ? judge(partners.toArray()) : 0;
    }

    private int judge(long[] other) {
        int overlapped = 0;
        int neither = 0;
        for (int i = 0; i < own.length; i += 3) {
            long seers = own[i] + other[i];
            boolean atOneTime = own[i + 1] < other[i + 2] && other[i + 1] < own[i + 2];
            overlapped += seers == 2 || atOneTime ? 1 : 0;
            neither += seers == 0 ? 1 : 0;
        }
        assertEquals(0, neither, "rounds of " + rounds + " in which each PE missed the other's mark");
        return overlapped;
    }

    /** Spins first, since a wait yields at once when PEs outnumber cores, and the two would not leave together. */
    private void meet() {
        arrivals.put(0, ++meetings, 1 - pe.me);
        for (int spin = 0; spin < SPINS; spin++) {
            if (arrivals.getLocal(0) >= meetings) {
                return;
            }
            Thread.onSpinWait();
        }
        arrivals.waitUntil(0, Cmp.GE, meetings);
    }
}
