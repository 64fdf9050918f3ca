package dev.jshmem.tools.check.watch;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One thread's marks on a whole symmetric array. Marking has no branch, so the JIT can still lift the checks out of the
 * program's loop. That makes a stencil several times as fast as {@link MarkPages}, at 4 bytes for each element.
 */
final class ArrayMarks {
    /** How many one thread may have. */
    static final int LIMIT = 256;

    /** The bytes that all may still take. Arrays that come later make do with pages. */
    private static final AtomicLong BUDGET =
            new AtomicLong(Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16));

    /** As long as the chunks of the longest array that fits the budget. */
    private static final boolean[] CLEAR = new boolean[1 << 14];

    final Watch watch;
    private final int[] marks;

    /** For each chunk of marks, whether any may be set. There are about as many chunks as a chunk has marks. */
    private final boolean[] chunks;

    private final int chunkShift;

    private final Marks all;

    /** Whether any chunk is. Unlike an element of an array, the JIT stores a field once for a whole loop body. */
    boolean marked;

    private ArrayMarks(Watch watch, int length, Marks all) {
        this.watch = watch;
        this.all = all;
        marks = new int[length];
        chunkShift = (Integer.SIZE - Integer.numberOfLeadingZeros(length)) / 2;
        chunks = new boolean[(length >>> chunkShift) + 1];
    }

    /** Returns null if there is no room. */
    static @Nullable ArrayMarks create(Watch watch, long length, Marks all) {
        long bytes = length * Integer.BYTES;
        boolean fits = BUDGET.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
        return fits ? new ArrayMarks(watch, (int) length, all) : null;
    }

    void mark(int element, int location) {
        marks[element] = location;
        chunks[element >>> chunkShift] = true;
        marked = true;
        all.hasMarkedArrays = true;
    }

    /** Another thread leaves the flags set, or a mark that is made meanwhile could lie there until much later. */
    void takeAll(MarkRuns runs, boolean byOwner) {
        for (int chunk = nextChunk(0); chunk < chunks.length; chunk = nextChunk(chunk + 1)) {
            runs.take(watch, marks, chunk << chunkShift, Math.min(marks.length, (chunk + 1) << chunkShift), 0);
            chunks[chunk] = !byOwner;
        }
        marked = !byOwner;
    }

    void discard() {
        BUDGET.addAndGet((long) marks.length * Integer.BYTES);
    }

    private int nextChunk(int from) {
        int first = Arrays.mismatch(chunks, from, chunks.length, CLEAR, 0, chunks.length - from);
        return first < 0 ? chunks.length : from + first;
    }
}
