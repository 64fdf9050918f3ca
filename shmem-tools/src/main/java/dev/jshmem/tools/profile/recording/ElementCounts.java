package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.TrafficSums;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The main thread's direct operations on single elements. One takes a few nanoseconds, so it costs just two increments:
 * one by target, and one by array. Each has a cell for every kind and width, from which all else follows. Other threads
 * may read it at any time.
 */
@SuppressWarnings("EnumOrdinal") // the ordinals stay in this JVM
final class ElementCounts {
    private static final int WIDTHS = 4;
    private static final int CELLS = ThreadTimes.ONE_SIDED_KINDS * WIDTHS;

    /** In an embedded job, another PE's counts may lie next to these. */
    private static final int PADDING = 16;

    private static final Traffic[] KINDS = Traffic.values();

    private final int me;
    private final ThreadRecord main;
    private final long[] byTarget;

    /** For each of the {@link NamedArrays}: its counts, for each the count at which to trace one, and its number. */
    private final AtomicReferenceArray<long @Nullable []> byArray = new AtomicReferenceArray<>(NamedArrays.NUMBERS);

    private final AtomicReferenceArray<@Nullable SmallTransfers> traces =
            new AtomicReferenceArray<>(NamedArrays.NUMBERS * CELLS);
    private volatile int arrays;

    ElementCounts(int me, int pes, ThreadRecord main) {
        this.me = me;
        this.main = main;
        byTarget = new long[pes * CELLS + PADDING];
    }

    /** On the direct path the arguments are constants, so this folds away. */
    static boolean isElement(long bytes) {
        return bytes <= Long.BYTES && Long.bitCount(bytes) == 1;
    }

    /** What {@link #add} needs for one of the {@link NamedArrays}. */
    synchronized long[] cellsOf(int array) {
        long[] cells = byArray.get(array);
        if (cells == null) {
            cells = new long[2 * CELLS + PADDING];
            Arrays.fill(cells, CELLS, 2 * CELLS, SmallTransfers.FIRST_GAP);
            cells[2 * CELLS] = array;
            byArray.set(array, cells);
            arrays = Math.max(arrays, array + 1);
        }
        return cells;
    }

    void add(long[] cells, Traffic kind, int pe, long width) {
        int cell = kind.ordinal() * WIDTHS + Long.numberOfTrailingZeros(width);
        byTarget[pe * CELLS + cell]++;
        if (++cells[cell] == cells[CELLS + cell]) {
            trace(cells, cell, pe);
        }
    }

    void addTo(TrafficCounts counts) {
        for (int i = 0; i < byTarget.length - PADDING; i++) {
            long operations = byTarget[i];
            if (operations > 0) {
                counts.addToTarget(KINDS[i % CELLS / WIDTHS], i / CELLS, operations, width(i), Listener.DIRECT);
            }
        }
    }

    /** Adds those of all arrays. */
    void addTo(TrafficSums sums) {
        for (int array = arrays - 1; array >= 0; array--) {
            addTo(sums, array);
        }
    }

    void addTo(TrafficSums sums, int array) {
        long[] cells = byArray.get(array);
        for (int cell = 0; cells != null && cell < CELLS; cell++) {
            long operations = cells[cell];
            sums.add(cell / WIDTHS, operations, operations * width(cell));
        }
    }

    void addSitesTo(List<Map<String, Tally>> byKind) {
        for (int i = arrays * CELLS - 1; i >= 0; i--) {
            SmallTransfers traced = traces.get(i);
            if (traced != null) {
                traced.addTo(byKind.get(i % CELLS / WIDTHS), cellsOf(i / CELLS)[i % CELLS]);
            }
        }
    }

    private static long width(int cell) {
        return 1L << cell % WIDTHS;
    }

    private void trace(long[] cells, int cell, int pe) {
        int index = (int) cells[2 * CELLS] * CELLS + cell;
        SmallTransfers traced = traces.get(index);
        if (traced == null) {
            traced = new SmallTransfers();
            traces.set(index, traced);
        }
        long most = KINDS[cell / WIDTHS] == Traffic.PUT ? SmallTransfers.STORE_NANOS : SmallTransfers.DIRECT_NANOS;
        cells[CELLS + cell] =
                traced.sample(cells[cell], System.nanoTime(), main.waitedNanos, width(cell), most, pe != me);
    }
}
