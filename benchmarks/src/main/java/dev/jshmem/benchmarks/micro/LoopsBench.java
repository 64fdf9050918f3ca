package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The {@link Kernels} on PE 0's symmetric memory, or with the argument {@value CallsBench#OTHER_WAY} on Java arrays. The
 * data fits in the second-level cache, so that memory does not hide the code. A figure is for one call of a kernel.
 */
public final class LoopsBench {
    public static final List<String> KERNELS =
            List.of("daxpy", "dot", "five_point", "star", "box27", "histogram", "csr");

    private static final int SHORT = 1024;
    private static final int WIDTH = 128;
    private static final int LENGTH = 16384;
    private static final int PER_ROW = 16;
    private static final int ROWS = LENGTH / PER_ROW;

    /** The sizes are fields, since a program's are seldom constants. */
    private record Data<D, N, L>(D x, D y, D values, N keys, N starts, L bins, Sizes sizes) {
        Runnable kernel(String name, Kernels<D, N, L> form) {
            return switch (name) {
                case "daxpy" -> () -> form.daxpy(x, y, sizes.few);
                case "dot" -> () -> form.dot(x, y, sizes.few);
                case "five_point" -> () -> form.fivePoint(x, y, sizes.width, sizes.all);
                case "star" -> () -> form.star(x, y, sizes.width, sizes.all);
                case "box27" -> () -> form.box27(x, y, sizes.width, sizes.all);
                case "histogram" -> () -> form.histogram(keys, bins, sizes.all);
                default -> () -> form.csr(starts, keys, values, x, y, sizes.rows);
            };
        }
    }

    private record Sizes(int few, int width, int all, int rows) {}

    private final Data<double[], int[], long[]> arrays;
    private final Data<SymmetricDoubles, SymmetricInts, SymmetricLongs> symmetric;

    private LoopsBench(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(1);
        Sizes sizes = new Sizes(SHORT, WIDTH, LENGTH, ROWS);
        arrays = new Data<>(
                random.doubles(LENGTH).toArray(),
                new double[LENGTH],
                random.doubles(LENGTH).toArray(),
                random.ints(LENGTH, 0, ROWS).toArray(),
                IntStream.rangeClosed(0, ROWS).map(row -> row * PER_ROW).toArray(),
                new long[LENGTH],
                sizes);
        // The odd lengths keep the arrays from starting at the same place in a page.
        symmetric = new Data<>(
                shmem.allocateDoubles(LENGTH + 40),
                shmem.allocateDoubles(LENGTH + 40).slice(0, LENGTH),
                shmem.allocateDoubles(LENGTH + 40),
                shmem.allocateInts(LENGTH + 80),
                shmem.allocateInts(ROWS + 1),
                shmem.allocateLongs(LENGTH),
                sizes);
        symmetric.x.copyFrom(0, arrays.x, 0, LENGTH);
        symmetric.values.copyFrom(0, arrays.values, 0, LENGTH);
        symmetric.keys.copyFrom(0, arrays.keys, 0, LENGTH);
        symmetric.starts.copyFrom(0, arrays.starts, 0, ROWS + 1);
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean onArrays = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> {
            useOtherKindsOfArray(shmem);
            LoopsBench bench = new LoopsBench(shmem);
            Meter meter = new Meter(new ShmemCrew(shmem), rows);
            for (String name : KERNELS) {
                meter.measure(
                        name + "_int", 0, Who.PE0_ONLY, 1, Unit.NS, bench.loop(name, new IntIndexKernels(), onArrays));
                meter.measure(
                        name + "_long",
                        0,
                        Who.PE0_ONLY,
                        1,
                        Unit.NS,
                        bench.loop(name, new LongIndexKernels(), onArrays));
            }
        });
    }

    /** As a large program would, so that the JIT has seen more than the kernels' own case. */
    private static void useOtherKindsOfArray(Shmem shmem) {
        SymmetricDoubles own = shmem.allocateDoubles(128);
        List<SymmetricDoubles> views = List.of(
                own,
                own.slice(32, 64),
                shmem.allocateBytes(1024).asDoubles(),
                shmem.expose(Arena.global().allocate(1024, Long.BYTES), Protection.READ_WRITE)
                        .asDoubles());
        for (int i = 0; i < 200_000; i++) {
            SymmetricDoubles view = views.get(i % views.size());
            view.setLocal(i & 63, view.getLocal(i & 63) + 1);
        }
    }

    private Loop loop(String name, Kernels<SymmetricDoubles, SymmetricInts, SymmetricLongs> form, boolean onArrays) {
        Runnable plain = arrays.kernel(name, new ArrayKernels());
        Runnable local = symmetric.kernel(name, form);
        Runnable timed = onArrays ? plain : local;
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                timed.run();
            }
        };
        return loop.verifiedBy(() -> {
            Arrays.fill(arrays.y, 1);
            Arrays.fill(arrays.bins, 0);
            symmetric.y.fill(1);
            symmetric.bins.fill(0);
            plain.run();
            local.run();
            check(name + "'s first wrong double", -1, Arrays.mismatch(arrays.y, symmetric.y.toArray()));
            check(name + "'s first wrong bin", -1, Arrays.mismatch(arrays.bins, symmetric.bins.toArray()));
        });
    }
}
