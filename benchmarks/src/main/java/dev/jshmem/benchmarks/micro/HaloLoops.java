package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Cmp;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalDoubles;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Rounds in which two PEs each take some of the other's elements into a Java array: by a plan, or by hand. */
final class HaloLoops {
    private static final int LINE = 8;

    private final Shmem shmem;
    private final int peer;
    private final boolean scattered;
    private final GlobalDoubles array;
    private final SymmetricDoubles part;

    /** The local indices that each PE takes from the other: one run, or about every fourth. */
    private final int[] border;

    private final double[] ghosts;
    private long round;

    HaloLoops(Shmem shmem, int count, boolean scattered) {
        this.shmem = shmem;
        this.scattered = scattered;
        peer = 1 - shmem.myPe();
        array = GlobalDoubles.allocate(shmem.world(), Distribution.block(8L * count, 2));
        part = array.local();
        SplittableRandom random = new SplittableRandom(1);
        border = IntStream.range(0, count)
                .map(i -> scattered ? 4 * i + random.nextInt(4) : i)
                .toArray();
        ghosts = new double[count];
        for (long i = 0; i < part.length(); i++) {
            part.setLocal(i, (double) array.distribution().globalIndex(i, shmem.myPe()));
        }
    }

    Loop loop(boolean byHand) {
        return (byHand ? byHand() : planned()).verifiedBy(() -> {
            for (int i = 1; i < border.length; i++) {
                check("halo", array.distribution().globalIndex(border[i], peer), (long) ghosts[i]);
            }
        });
    }

    private Loop planned() {
        long start = array.distribution().start(peer);
        GatherPlan<double[]> plan =
                array.planGather(Arrays.stream(border).mapToLong(i -> start + i).toArray());
        return n -> {
            for (int i = 0; i < n; i++) {
                part.setLocal(border[0], (double) ++round);
                plan.start();
                plan.finishInto(ghosts, 0);
                check("halo", round, (long) ghosts[0]);
            }
        };
    }

    /** Two inboxes in turn need no acknowledgement. A run goes straight from the part, with no packing. */
    private Loop byHand() {
        int count = border.length;
        SymmetricDoubles inboxes = shmem.allocateDoubles(2L * count);
        SymmetricLongs signals = shmem.allocateLongs(2 * LINE);
        double[] packed = new double[count];
        return n -> {
            for (int i = 0; i < n; i++) {
                part.setLocal(border[0], (double) ++round);
                long inbox = (round & 1) * count;
                long word = (round & 1) * LINE;
                if (scattered) {
                    pack(packed);
                    inboxes.putSignal(inbox, packed, signals, word, round, SignalOp.SET, peer);
                } else {
                    inboxes.putSignal(inbox, part, 0, count, signals, word, round, SignalOp.SET, peer);
                }
                signals.waitUntil(word, Cmp.GE, round);
                inboxes.copyTo(inbox, ghosts, 0, count);
                check("halo", round, (long) ghosts[0]);
            }
        };
    }

    private void pack(double[] packed) {
        for (int i = 0; i < border.length; i++) {
            packed[i] = part.getLocal(border[i]);
        }
    }
}
