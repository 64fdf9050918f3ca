package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricFloats;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Calls that have another way to do the same, on two PEs. With the argument {@value #OTHER_WAY}, each row runs that way.
 * The other arguments are rows, as for {@link ShmemBench}.
 */
public final class CallsBench {
    public static final String OTHER_WAY = "other-way";
    public static final int REDUCED_BYTES = 4 << 20;

    private static final int FEW_REGIONS = 4_000;
    private static final int MANY_REGIONS = 40_000;

    private CallsBench() {}

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean otherWay = rows.remove(OTHER_WAY);
        Shmem.run(shmem -> {
            Meter meter = new Meter(new ShmemCrew(shmem), rows);
            new StridedLoops(shmem, otherWay).measure(meter);
            ScatterLoops.measure(shmem, meter, otherWay);
            meter.measureSizes(
                    "reduce_array", Who.TOGETHER, Unit.NS, bytes -> reduce(shmem, bytes, otherWay), REDUCED_BYTES);
            if (meter.isChosen("expose_free", 0)) {
                meter.measure(
                        "expose_free",
                        0,
                        Who.TOGETHER,
                        1,
                        Unit.NS,
                        expose(shmem, otherWay ? FEW_REGIONS : MANY_REGIONS));
            }
        });
    }

    /** On a Java array, or from one symmetric array to another. The maximum keeps the values finite. */
    private static Loop reduce(Shmem shmem, int bytes, boolean symmetric) {
        float[] values = new float[bytes / Float.BYTES];
        Arrays.fill(values, shmem.myPe());
        SymmetricFloats shared = shmem.allocateFloats(values.length);
        SymmetricFloats result = shmem.allocateFloats(values.length);
        shared.copyFrom(0, values, 0, values.length);
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                if (symmetric) {
                    shmem.world().reduce(Reduction.MAX, result, shared);
                } else {
                    shmem.world().reduce(Reduction.MAX, values);
                }
            }
        };
        return loop.verifiedBy(() -> {
            for (float value : symmetric ? result.toArray() : values) {
                check("reduce_array", 1, (long) value);
            }
        });
    }

    /** Each turn exposes a region beside the live ones, and frees it. All are in one arena. */
    private static Loop expose(Shmem shmem, int regions) {
        MemorySegment memory = Arena.ofAuto().allocate(64, Long.BYTES);
        for (int i = 0; i < regions; i++) {
            shmem.expose(memory, Protection.READ);
        }
        return Loop.makingGarbage(n -> {
            for (int i = 0; i < n; i++) {
                shmem.expose(memory, Protection.READ).free();
            }
        });
    }
}
