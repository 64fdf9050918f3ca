package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.KIB;
import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Global arrays on two PEs. With the argument {@value CallsBench#OTHER_WAY}, each row runs on symmetric arrays. The other
 * arguments are rows, as for {@link ShmemBench}.
 */
public final class GlobalBench {
    /** Short enough for a core's cache, so that no miss hides the arithmetic. */
    private static final int LENGTH = 2001;

    /** Too many for the branch predictor to learn their owners. */
    private static final int TARGETS = 1 << 15;

    private GlobalBench() {}

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean otherWay = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> {
            Meter meter = new Meter(new ShmemCrew(shmem), rows);
            measureGet(shmem, meter, "global_get", Distribution.block(LENGTH, 2), otherWay);
            measureGet(shmem, meter, "global_get_cyclic", Distribution.blockCyclic(LENGTH, 3, 2), otherWay);
            measureGet(shmem, meter, "global_get_uneven", Distribution.ofLengths(700, LENGTH - 700), otherWay);
            for (boolean scattered : new boolean[] {false, true}) {
                meter.measureSizes(
                        scattered ? "halo_scattered" : "halo",
                        Who.TOGETHER,
                        Unit.NS,
                        bytes -> new HaloLoops(shmem, bytes / Double.BYTES, scattered).loop(otherWay),
                        8 * Double.BYTES,
                        8 * KIB,
                        256 * KIB);
            }
        });
    }

    /** Random elements. The symmetric get is given each one's local index and PE. */
    private static void measureGet(Shmem shmem, Meter meter, String row, Distribution distribution, boolean symmetric) {
        if (!meter.isChosen(row, Long.BYTES)) {
            return;
        }
        GlobalLongs global = GlobalLongs.allocate(shmem.world(), distribution);
        SymmetricLongs plain = shmem.allocateLongs(LENGTH);
        for (long i = 0; i < global.local().length(); i++) {
            global.local().setLocal(i, distribution.globalIndex(i, shmem.myPe()));
            plain.setLocal(i, distribution.globalIndex(i, shmem.myPe()));
        }
        shmem.barrierAll();
        int[] indices = new SplittableRandom(1).ints(TARGETS, 0, LENGTH).toArray();
        int[] locals = Arrays.stream(indices)
                .map(i -> (int) distribution.localIndex(i))
                .toArray();
        int[] pes = Arrays.stream(indices).map(distribution::owner).toArray();
        long expected = Arrays.stream(indices).sum();
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                check(row, expected, symmetric ? sum(plain, locals, pes) : sum(global, indices));
            }
        };
        meter.measure(row, Long.BYTES, Who.PE0_ONLY, TARGETS, Unit.NS, loop);
    }

    private static long sum(GlobalLongs array, int[] indices) {
        long sum = 0;
        for (int index : indices) {
            sum += array.get(index);
        }
        return sum;
    }

    private static long sum(SymmetricLongs array, int[] indices, int[] pes) {
        long sum = 0;
        for (int i = 0; i < indices.length; i++) {
            sum += array.get(indices[i], pes[i]);
        }
        return sum;
    }
}
