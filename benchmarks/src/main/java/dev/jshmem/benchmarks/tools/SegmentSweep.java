package dev.jshmem.benchmarks.tools;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jshmem.Shmem;
import java.lang.foreign.MemorySegment;

/** Sweeps of a three-point mean through {@code segment()}, whose loads and stores only the checker's agent can see. */
final class SegmentSweep implements Runnable {
    private static final int LENGTH = 1 << 18;
    private static final int STEPS = 20;

    private final Shmem shmem;
    private final MemorySegment[] rows = new MemorySegment[2];

    SegmentSweep(Shmem shmem) {
        this.shmem = shmem;
        for (int i = 0; i < rows.length; i++) {
            var row = shmem.allocateDoubles(LENGTH);
            row.fill(1);
            rows[i] = row.segment();
        }
    }

    @Override
    public void run() {
        for (int step = 0; step < STEPS; step++) {
            sweep(rows[step % 2], rows[1 - step % 2]);
            shmem.barrierAll();
        }
        ToolKernels.verify(rows[0].getAtIndex(JAVA_DOUBLE, LENGTH / 2) == 1, "a constant row has changed");
    }

    private static void sweep(MemorySegment from, MemorySegment to) {
        for (int i = 1; i < LENGTH - 1; i++) {
            double sides = from.getAtIndex(JAVA_DOUBLE, i - 1L) + from.getAtIndex(JAVA_DOUBLE, i + 1L);
            to.setAtIndex(JAVA_DOUBLE, i, 0.25 * sides + 0.5 * from.getAtIndex(JAVA_DOUBLE, i));
        }
    }
}
