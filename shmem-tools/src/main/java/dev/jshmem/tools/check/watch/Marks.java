package dev.jshmem.tools.check.watch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The accesses that one thread has made and not yet logged. Only that thread adds to them, and any may log them. */
final class Marks {
    /** A longer access is logged at once. */
    private static final int MOST_ELEMENTS = 16;

    private static final boolean[] NO_FLAGS = {};

    private final ProgramThread thread;
    private final MarkPages pages = new MarkPages();
    private final MarkRuns runs;

    /** Those who know that this thread has pages of theirs. */
    private final List<Employer> told = new ArrayList<>();

    private volatile boolean hasPages;

    /** Whether atomics of an {@link UpdateBurst} are among its pages. Guarded by this. */
    boolean hasBurst;

    // Only the thread that initialized a PE has any of these.
    private final List<@Nullable ArrayMarks> arrays = new ArrayList<>();
    private boolean[] markedArrays = NO_FLAGS;

    /** Counts the times that its thread has been asked to log. */
    private int interval;

    Marks(ProgramThread thread) {
        this.thread = thread;
        runs = new MarkRuns(thread);
    }

    int interval() {
        return interval;
    }

    void add(Watch watch, long offset, long bytes, int location) {
        long first = offset >>> watch.shift;
        long count = bytes >>> watch.shift;
        if (count > MOST_ELEMENTS || ((offset | bytes) & (watch.width() - 1)) != 0) {
            watch.log(thread, location, offset, bytes);
            return;
        }
        for (long element = first; element < first + count; element++) {
            add(watch, element, location);
        }
    }

    void add(Watch watch, long element, int location) {
        if (!pages.tryMark(watch, element, location) && install(watch, element, location)) {
            watch.memory.employer.limitUnlogged();
        }
    }

    /** The caller holds this monitor. */
    void addToBurst(Watch watch, long element, int location) {
        hasBurst = true;
        if (!pages.tryMark(watch, element, location)) {
            install(watch, element, location);
        }
    }

    /** Returns null if there is no room. */
    synchronized @Nullable ArrayMarks addArray(Watch watch, long length) {
        int number = arrays.contains(null) ? arrays.indexOf(null) : arrays.size();
        if (number == ArrayMarks.LIMIT) {
            return null;
        }
        markedArrays = markedArrays.length == 0 ? new boolean[ArrayMarks.LIMIT] : markedArrays;
        ArrayMarks array = ArrayMarks.create(watch, length, markedArrays, number);
        if (number < arrays.size()) {
            arrays.set(number, array);
        } else if (array != null) {
            arrays.add(array);
        }
        return array;
    }

    synchronized void removeArray(ArrayMarks array) {
        arrays.set(array.number, null);
        markedArrays[array.number] = false;
        array.discard();
    }

    void log() {
        interval++;
        int count = arrays.size();
        if (hasPages || (count > 0 && ArrayMarks.nextSet(markedArrays, 0, count) < count)) {
            logAll();
        }
    }

    private synchronized void logAll() {
        boolean byOwner = thread.isCurrent();
        for (int number = 0; number < arrays.size(); number++) {
            ArrayMarks array = arrays.get(number);
            if (array != null && markedArrays[number]) {
                array.takeAll(runs, byOwner);
            }
        }
        pages.takeAll(runs, byOwner);
        runs.finish();
        // Last, so that a thread that finds nothing to log knows that it is in the log.
        told.forEach(employer -> employer.removeUnlogged(thread));
        told.clear();
        hasBurst = false;
        hasPages = false;
    }

    /** Returns whether it is the first page of its PE's. */
    private synchronized boolean install(Watch watch, long element, int location) {
        Employer employer = watch.memory.employer;
        pages.mark(watch, element, location, runs);
        hasPages = true;
        if (told.contains(employer)) {
            return false;
        }
        told.add(employer);
        employer.addUnlogged(thread);
        return true;
    }
}
