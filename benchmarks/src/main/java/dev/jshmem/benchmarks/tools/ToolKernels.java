package dev.jshmem.benchmarks.tools;

import dev.jshmem.Shmem;
import java.util.Locale;
import java.util.stream.LongStream;

/** Times the small program that a row names, such as {@code stencil_check,0}. Whoever launches it chooses the tool. */
public final class ToolKernels {
    /** The compiler shares a PE's core, and needs this many runs to get through the checker's code. */
    private static final int WARM_UPS = 15;

    private static final int LEAST_MEASURED = 8;
    private static final long WARM_UP_NANOS = 1_000_000_000;
    private static final long MEASURED_NANOS = 1_500_000_000;

    private ToolKernels() {}

    public static void main(String[] args) {
        String row = args[0];
        Shmem.run(shmem -> {
            Runnable kernel = switch (row.split("_", -1)[0]) {
                case "ep" -> new NasEp(shmem);
                case "stencil" -> new Stencil(shmem);
                case "sort" -> new BucketSort(shmem);
                case "atomics" -> new RandomAtomics(shmem, false);
                case "fetches" -> new RandomAtomics(shmem, true);
                case "segment" -> new SegmentSweep(shmem);
                default -> throw new IllegalArgumentException("there is no row " + row);
            };
            repeat(shmem, kernel, WARM_UPS, WARM_UP_NANOS);
            long[] nanos = repeat(shmem, kernel, LEAST_MEASURED, MEASURED_NANOS);
            if (shmem.myPe() == 0) {
                // The lower quartile, since the machine's noise only adds time and is larger than what is measured.
                System.out.printf(Locale.ROOT, "%s,%.4f,ms%n", row, nanos[nanos.length / 4] / 1e6);
            }
        });
    }

    /** Returns the time of each run, sorted. PE 0's clock decides when there are enough. */
    private static long[] repeat(Shmem shmem, Runnable kernel, int leastRuns, long leastNanos) {
        LongStream.Builder times = LongStream.builder();
        long total = 0;
        for (int run = 0; run < leastRuns || total < leastNanos; run++) {
            shmem.barrierAll();
            long start = System.nanoTime();
            kernel.run();
            long nanos = shmem.world().broadcastLong(System.nanoTime() - start, 0);
            times.add(nanos);
            total += nanos;
        }
        return times.build().sorted().toArray();
    }

    static void verify(boolean right, String what) {
        if (!right) {
            throw new IllegalStateException("wrong result: " + what);
        }
    }
}
