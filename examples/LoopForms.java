import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricDoubles;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Times one loop, {@code y += x / 2}, in four forms: over Java arrays, and over symmetric memory by {@code getLocal}, by
 * its segment, and by the Vector API. The data fits in the cache, so the figures show the code and not the memory.
 *
 * <p>Argument: how often each form runs in a lap (default 20000).
 */
public class LoopForms {
    static final int LENGTH = 1024;
    static final int LAPS = 10;
    static final VectorSpecies<Double> LANES = DoubleVector.SPECIES_PREFERRED;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int turns = args.length > 0 ? Integer.parseInt(args[0]) : 20_000;
            double[] a = new double[LENGTH];
            double[] b = new double[LENGTH];
            SymmetricDoubles x = shmem.allocateDoubles(LENGTH);
            SymmetricDoubles y = shmem.allocateDoubles(LENGTH);
            Arrays.fill(a, 2);
            x.fill(2);
            Map<String, Runnable> forms = new LinkedHashMap<>();
            forms.put("Java arrays", () -> overArrays(a, b));
            forms.put("getLocal", () -> byGetLocal(x, y));
            forms.put("segment()", () -> bySegment(x.segment(), y.segment()));
            forms.put("Vector API", () -> byVectors(x.segment(), y.segment()));

            long start = System.nanoTime();
            StringBuilder table = new StringBuilder();
            forms.forEach((name, form) -> table.append(
                    "%-12s %5.2f ns for each element%n".formatted(name, bestLapNanos(form, turns) / turns / LENGTH)));
            double millis = (System.nanoTime() - start) / 1e6;

            for (int i = 0; i < LENGTH; i++) {
                if (b[i] != (double) LAPS * turns || y.getLocal(i) != 3 * b[i]) {
                    throw new IllegalStateException("Wrong result: element " + i + " is " + y.getLocal(i));
                }
            }
            y.free();
            x.free();
            if (shmem.myPe() == 0) {
                System.out.printf("%sLoop forms, %d PEs: %.2f ms, verified%n", table, shmem.nPes(), millis);
            }
        });
    }

    static double bestLapNanos(Runnable form, int turns) {
        double best = Double.MAX_VALUE;
        for (int lap = 0; lap < LAPS; lap++) {
            long start = System.nanoTime();
            for (int turn = 0; turn < turns; turn++) {
                form.run();
            }
            best = Math.min(best, (double) (System.nanoTime() - start));
        }
        return best;
    }

    static void overArrays(double[] x, double[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] += 0.5 * x[i];
        }
    }

    static void byGetLocal(SymmetricDoubles x, SymmetricDoubles y) {
        for (long i = 0; i < y.length(); i++) {
            y.setLocal(i, y.getLocal(i) + 0.5 * x.getLocal(i));
        }
    }

    static void bySegment(MemorySegment x, MemorySegment y) {
        long length = y.byteSize() / Double.BYTES;
        for (long i = 0; i < length; i++) {
            y.setAtIndex(JAVA_DOUBLE, i, y.getAtIndex(JAVA_DOUBLE, i) + 0.5 * x.getAtIndex(JAVA_DOUBLE, i));
        }
    }

    /** The length is a multiple of every vector's. Another would need a plain loop for the rest. */
    static void byVectors(MemorySegment x, MemorySegment y) {
        ByteOrder order = ByteOrder.nativeOrder();
        for (long at = 0; at < y.byteSize(); at += LANES.vectorByteSize()) {
            DoubleVector half =
                    DoubleVector.fromMemorySegment(LANES, x, at, order).mul(0.5);
            DoubleVector.fromMemorySegment(LANES, y, at, order).add(half).intoMemorySegment(y, at, order);
        }
    }
}
