package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.fail;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Machine;
import dev.jshmem.suite.harness.CpuPin;
import dev.jshmem.suite.harness.Pe;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;

/**
 * Repeats a litmus test until enough of its rounds have overlapped. PEs that take turns on a core pass any such test,
 * so only a round in which they really raced counts.
 */
final class Litmus {
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);

    /** Some rounds, which check their own outcomes. */
    @FunctionalInterface
    interface Batch {
        /** Takes the batch's number, from 1, and returns how many rounds this PE knows to have overlapped. */
        int run(long number) throws Exception;
    }

    private Litmus() {}

    /** Collective, with a barrier after each batch. With one PE or one CPU nothing can overlap, and one batch runs. */
    static void repeat(Pe pe, int enough, Batch batch) throws Exception {
        if (pe.n == 1 || !hasSeveralCpus(pe)) {
            runOnce(pe, batch, 1);
            return;
        }
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        // On a busy machine, Linux would leave PEs that yield to each other on one CPU for good.
        try (CpuPin _ = new CpuPin(pe.me)) {
            long overlapped = 0;
            for (long number = 1; overlapped < enough; number++) {
                if (System.nanoTime() - deadline > 0) {
                    fail("only " + overlapped + " rounds overlapped in " + number + " batches, and " + enough
                            + " must");
                }
                overlapped += runOnce(pe, batch, number);
            }
        }
    }

    private static long runOnce(Pe pe, Batch batch, long number) throws Exception {
        int overlapped = batch.run(number);
        pe.shmem.barrierAll();
        return pe.world.reduceLong(Reduction.SUM, overlapped);
    }

    /** Between them, since each PE may be bound to one. */
    private static boolean hasSeveralCpus(Pe pe) {
        BitSet cpus = Machine.allowedCpus();
        return pe.world.reduceInt(Reduction.MIN, cpus.nextSetBit(0))
                < pe.world.reduceInt(Reduction.MAX, cpus.length() - 1);
    }
}
