package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.jshmem.ShmemException;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.suite.harness.Pe;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Planned gathers: what the generated programs do not reach. */
final class GatherPlanChecks {
    private static final int PART = 100;

    private GatherPlanChecks() {}

    /** Each PE takes from its left alone, and the last is slow, so the first could run far ahead. */
    static void aGiverNeverOverwritesWhatIsUnread(Pe pe) throws InterruptedException {
        GlobalLongs array = allocate(pe);
        long[] wanted = pe.me == 0 ? new long[0] : new long[] {start(pe.left) + 7, start(pe.left)};
        try (GatherPlan<long[]> plan = array.planGather(wanted)) {
            for (int round = 0; round < 12; round++) {
                fill(pe, array, round);
                plan.start();
                if (pe.me == pe.n - 1 && round % 5 == 0) {
                    Thread.sleep(5);
                }
                finish(plan, wanted, round);
            }
        }
        array.free();
    }

    static void plansAreInFlightInAnyOrderAndThePartMayChange(Pe pe) {
        GlobalLongs array = allocate(pe);
        long[] mixed = {start(pe.right) + 1, start(pe.me), start(pe.left) + 9, start(pe.right) + 1, start(pe.me) + 5};
        long[] runs = LongStream.concat(
                        LongStream.range(start(pe.right) + 60, start(pe.right) + 100),
                        LongStream.range(start(pe.right), start(pe.right) + 40))
                .toArray();
        long[] reused = mixed.clone();
        try (GatherPlan<long[]> one = array.planGather(reused);
                GatherPlan<long[]> other = array.planGather(runs)) {
            Arrays.fill(reused, -1);
            for (int round = 0; round < pe.rounds(40); round++) {
                fill(pe, array, round);
                long[] part = new long[PART + 3];
                array.local().copyTo(0, part, 3, PART);
                if ((round + pe.me) % 2 == 0) {
                    one.start();
                    other.start(part, 3);
                } else {
                    other.start();
                    one.start(part, 3);
                }
                array.local().fill(-1);
                Arrays.fill(part, -1);
                if ((round + pe.me) % 3 == 0) {
                    finish(one, mixed, round);
                    finish(other, runs, round);
                } else {
                    finish(other, runs, round);
                    finish(one, mixed, round);
                }
            }
        }
        array.free();
    }

    /** PEs 0 and 1 run all their rounds before the others run one. */
    static void onlyNeighboursAreAwaited(Pe pe) {
        GlobalLongs array = allocate(pe);
        boolean early = pe.me < 2;
        long[] wanted = {start(early ? (pe.me + 1) % Math.min(2, pe.n) : pe.me)};
        try (GatherPlan<long[]> plan = array.planGather(wanted)) {
            if (!early) {
                pe.world.sync();
            }
            for (int round = 0; round < 6; round++) {
                fill(pe, array, round);
                plan.start();
                finish(plan, wanted, round);
            }
            if (early) {
                pe.world.sync();
            }
        }
        array.free();
    }

    static void misuseIsRefusedAndTheRoundGoesOn(Pe pe) {
        GlobalLongs array = allocate(pe);
        fill(pe, array, 0);
        long[] wanted = {start(pe.right), start(pe.left)};
        GatherPlan<long[]> plan = array.planGather(wanted);
        GatherPlan<long[]> leftOpen = array.planGather(wanted);
        Class<IllegalStateException> state = IllegalStateException.class;
        pe.assertRefuses(state, "finishInto: no round", () -> plan.finishInto(new long[2], 0));
        pe.assertRefuses(IndexOutOfBoundsException.class, "start: ", () -> plan.start(new long[PART], 1));
        plan.start();
        pe.assertRefuses(state, "start: the plan's last round is not finished", plan::start);
        pe.assertRefuses(IndexOutOfBoundsException.class, "finishInto: ", () -> plan.finishInto(new long[2], 1));
        finish(plan, wanted, 0);
        plan.start();
        plan.close();
        plan.close();
        pe.assertRefuses(state, "closed", plan::start);
        pe.assertRefuses(state, "closed", () -> plan.finishInto(new long[2], 0));
        array.free();
        pe.assertRefuses(state, "freed", leftOpen::start);
        leftOpen.close();
    }

    static void aBadIndexOnOneMemberIsAnExceptionOnAll(Pe pe) {
        GlobalLongs array = allocate(pe);
        boolean last = pe.me == pe.n - 1;
        pe.assertRefuses(
                last ? IndexOutOfBoundsException.class : ShmemException.class,
                "PE " + (pe.n - 1) + ": planGather: indices[1]: index -4",
                () -> array.planGather(new long[] {0, last ? -4 : 0}));
        array.free();
    }

    static void aPlanKeepsItsMemoryUntilAllHaveClosedIt(Pe pe) throws Exception {
        GlobalLongs array = allocate(pe);
        fill(pe, array, 0);
        long[] wanted = {start(pe.right) + 2};
        GatherPlan<long[]> first = array.planGather(wanted);
        first.start();
        if (pe.me == 0) {
            first.close();
        }
        try (GatherPlan<long[]> second = array.planGather(wanted)) {
            fill(pe, array, 1);
            Pe.spawn(1, second::start).get();
            finish(second, wanted, 1);
        }
        if (pe.me != 0) {
            finish(first, wanted, 0);
        }
        array.free();
    }

    private static GlobalLongs allocate(Pe pe) {
        return GlobalLongs.allocate(pe.world, Distribution.block(start(pe.n), pe.n));
    }

    private static long start(int pe) {
        return (long) pe * PART;
    }

    private static long value(long index, int round) {
        return 1000 * index + round;
    }

    private static void fill(Pe pe, GlobalLongs array, int round) {
        long[] part = LongStream.range(start(pe.me), start(pe.me + 1))
                .map(index -> value(index, round))
                .toArray();
        array.local().copyFrom(0, part, 0, PART);
    }

    /** The elements beside the destination's range must stay 0. */
    private static void finish(GatherPlan<long[]> plan, long[] wanted, int round) {
        long[] expected = new long[wanted.length + 2];
        for (int i = 0; i < wanted.length; i++) {
            expected[i + 1] = value(wanted[i], round);
        }
        long[] seen = new long[expected.length];
        plan.finishInto(seen, 1);
        assertArrayEquals(expected, seen);
    }
}
