package dev.jshmem.benchmarks.micro;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Warms a loop up, then times it by the rules of {@code measure} in the C benchmark. PE 0 keeps the time. */
final class Meter {
    /** Who runs a loop, and whose calls count as operations. */
    enum Who {
        PE0_ONLY,
        /** One call on every PE is one operation. */
        TOGETHER,
        /** Every PE's call is an operation of its own. */
        EACH
    }

    enum Unit {
        NS("ns"),
        MOPS("Mop/s"),
        GBPS("GB/s");

        private final String symbol;

        Unit(String symbol) {
            this.symbol = symbol;
        }

        double of(double nanosPerOperation, int bytes) {
            return switch (this) {
                case NS -> nanosPerOperation;
                case MOPS -> 1e3 / nanosPerOperation;
                case GBPS -> bytes / nanosPerOperation;
            };
        }
    }

    private static final long REPEAT_NANOS = 10_000_000;
    private static final long ROW_NANOS = 200_000_000;
    private static final long EARLY_WARM_UP_NANOS = 300_000_000;
    private static final int MIN_REPEATS = 3;
    private static final int DEFAULT_MAX_REPEATS = 15;

    private final Crew crew;
    private final List<String> chosen;
    private final int maxRepeats;
    private final boolean leader;
    private final boolean early;
    private boolean cold = true;

    Meter(Crew crew, List<String> chosen) {
        this(crew, chosen, DEFAULT_MAX_REPEATS);
    }

    Meter(Crew crew, List<String> chosen, int maxRepeats) {
        this(crew, chosen, maxRepeats, false);
    }

    private Meter(Crew crew, List<String> chosen, int maxRepeats, boolean early) {
        this.maxRepeats = maxRepeats;
        this.crew = crew;
        this.chosen = chosen;
        this.early = early;
        leader = crew.myPe() == 0;
    }

    /** Times each loop after a brief warm-up of fixed length, and puts {@code early_} before its row's name. */
    static Meter early(Crew crew, List<String> chosen) {
        return new Meter(crew, chosen, DEFAULT_MAX_REPEATS, true);
    }

    /** Measures one operation at each size, given the loop for a size. */
    void measureSizes(String name, Who who, Unit unit, IntFunction<Loop> loops, int... sizes) {
        boolean compiled = false;
        for (int bytes : sizes) {
            if (!isChosen(name, bytes)) {
                continue;
            }
            if (!early && !compiled && bytes > 8 * ShmemBench.KIB) {
                // Large calls are too slow to reach C2's thresholds by themselves.
                warmUp(loops.apply(8 * ShmemBench.KIB), who);
            }
            compiled = true;
            measure(name, bytes, who, 1, unit, loops.apply(bytes));
        }
    }

    /** Measures and prints a row whose loop makes {@code calls} calls in each iteration. */
    void measure(String name, int bytes, Who who, int calls, Unit unit, Loop loop) {
        if (!isChosen(name, bytes)) {
            return;
        }
        int iterations = warmUp(loop, who);
        if (leader) {
            Timing timing = lead(loop, iterations);
            double nanos = timing.nanos() / calls / (who == Who.EACH ? crew.nPes() : 1);
            loop.verify();
            System.out.printf(
                    Locale.ROOT,
                    "%s,%d,%.3f,%s,%.4g%n",
                    rowName(name),
                    bytes,
                    unit.of(nanos, bytes),
                    unit.symbol,
                    timing.allocatedBytes() / calls);
        } else {
            for (int n = crew.agree(0); n > 0; n = crew.agree(0)) {
                if (who != Who.PE0_ONLY) {
                    loop.run(n);
                }
            }
            loop.verify();
        }
        crew.barrier();
    }

    /** The cost of one iteration. */
    private record Timing(double nanos, double allocatedBytes) {}

    private Timing lead(Loop loop, int firstIterations) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] nanos = new double[maxRepeats];
        double[] allocated = new double[maxRepeats];
        int count = 0;
        int n = firstIterations;
        long began = System.nanoTime();
        while (count < maxRepeats && (count < MIN_REPEATS || System.nanoTime() - began < ROW_NANOS)) {
            crew.agree(n);
            long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
            long start = System.nanoTime();
            loop.run(n);
            long elapsed = System.nanoTime() - start;
            long allocatedAfter = threads.getCurrentThreadAllocatedBytes();
            if (elapsed >= REPEAT_NANOS / 2) {
                nanos[count] = (double) elapsed / n;
                allocated[count++] = (double) (allocatedAfter - allocatedBefore) / n;
            }
            n = fillRepeat(n, elapsed);
        }
        crew.agree(0);
        return new Timing(median(nanos, count), median(allocated, count));
    }

    /** Returns how many iterations fill a repeat. */
    private int warmUp(Loop loop, Who who) {
        long began = System.nanoTime();
        WarmUp warmUp =
                early ? null : new WarmUp(crew.nPes(), cold, System::nanoTime, new CompilerThreads()::anyHasRun);
        // Until the young generation has been filled, garbage costs page faults. The survivor spaces take two rounds.
        long enoughCollections = loop.makesGarbage() && !early ? collections() + 2 : 0;
        cold = false;
        int next = 1;
        for (int n = crew.agree(next); n > 0; ) {
            long elapsed = leader || who != Who.PE0_ONLY ? runLap(loop, n) : 0;
            next = fillRepeat(n, elapsed);
            boolean over = !leader
                    || (warmUp == null
                            ? System.nanoTime() - began >= EARLY_WARM_UP_NANOS
                            : warmUp.isOverAfter(n, elapsed) && collections() >= enoughCollections);
            n = crew.agree(over ? 0 : next);
        }
        return next;
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    /** Runs the iterations twice: in short runs, and then in one, as a repeat does. Returns the time of that one. */
    private static long runLap(Loop loop, int iterations) {
        // Short runs get the whole method compiled; a long run alone would only have its loop replaced.
        int run = iterations / 512 + 1;
        for (int left = iterations; left > 0; left -= run) {
            loop.run(Math.min(run, left));
        }
        // Only a long run fills buffers and sockets. If a repeat were the first to, it would time the recompilation.
        long start = System.nanoTime();
        loop.run(iterations);
        return System.nanoTime() - start;
    }

    boolean isChosen(String name, int bytes) {
        return chosen.isEmpty() || chosen.contains(rowName(name) + "," + bytes);
    }

    private String rowName(String name) {
        return early ? "early_" + name : name;
    }

    private static int fillRepeat(int iterations, long elapsedNanos) {
        double scale = Math.min(8, REPEAT_NANOS / (elapsedNanos + 1.0));
        return Math.toIntExact((long) (iterations * scale) + 1);
    }

    private static double median(double[] samples, int count) {
        Arrays.sort(samples, 0, count);
        return samples[count / 2];
    }
}
