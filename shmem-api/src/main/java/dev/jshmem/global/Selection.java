package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import org.jspecify.annotations.Nullable;

/** A list of positions whose elements are copied again and again. Where they form long runs, it copies those whole. */
final class Selection {
    /** Below this average, a copy for each run is slower than a loop over the elements. */
    private static final int MIN_AVERAGE_RUN = 16;

    final int count;

    /** Every position, or each run's first. */
    private final long[] positions;

    private final int @Nullable [] runLengths;

    Selection(long[] all) {
        count = all.length;
        int runs = 0;
        for (int i = 0; i < count; i++) {
            runs += beginsRun(all, i) ? 1 : 0;
        }
        if (runs > Math.max(1, count / MIN_AVERAGE_RUN)) {
            positions = all;
            runLengths = null;
            return;
        }
        positions = new long[runs];
        int[] lengths = new int[runs];
        for (int i = 0, run = -1; i < count; i++) {
            if (beginsRun(all, i)) {
                positions[++run] = all[i];
            }
            lengths[run]++;
        }
        runLengths = lengths;
    }

    private static boolean beginsRun(long[] all, int i) {
        return i == 0 || all[i] != all[i - 1] + 1;
    }

    boolean isOneRun() {
        return positions.length == 1;
    }

    long first() {
        return positions[0];
    }

    /** From this PE's copy of a symmetric array, in which positions count from {@code base}. */
    <A extends SymmetricArray<A>, J> void copyLocal(
            TypedCalls<A, J> calls, A source, long base, J destination, int offset) {
        if (runLengths == null) {
            calls.pickLocal(source, base, positions, destination, offset);
        } else if (isOneRun()) {
            calls.copyTo(source, base + first(), destination, offset, count);
        } else {
            for (int run = 0, to = offset; run < runLengths.length; to += runLengths[run++]) {
                calls.copyTo(source, base + positions[run], destination, to, runLengths[run]);
            }
        }
    }

    /** From a Java array, in which positions count from {@code base}. */
    <J> void copy(TypedCalls<?, J> calls, J source, int base, J destination) {
        if (runLengths == null) {
            calls.pick(source, base, positions, destination);
            return;
        }
        for (int run = 0, to = 0; run < runLengths.length; to += runLengths[run++]) {
            System.arraycopy(source, base + (int) positions[run], destination, to, runLengths[run]);
        }
    }
}
