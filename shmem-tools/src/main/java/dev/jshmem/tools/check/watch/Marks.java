package dev.jshmem.tools.check.watch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The accesses that one thread has made and not yet logged. Only that thread adds to them, and any may log them. */
final class Marks {
    /** A longer access is logged at once. */
    private static final int MOST_ELEMENTS = 16;

    private final ProgramThread thread;
    private final MarkPages pages = new MarkPages();
    private final MarkRuns runs;

    /** Those who know that this thread has pages of theirs. */
    private final List<Employer> told = new ArrayList<>();

    private volatile boolean hasPages;

    /** Whether atomics of an {@link UpdateBurst} are among its pages. Guarded by this. */
    boolean hasBurst;

    // Only the thread that initialized a PE has any of these.
    private final List<ArrayMarks> arrays = new ArrayList<>();
    boolean hasMarkedArrays;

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
        ArrayMarks array = arrays.size() < ArrayMarks.LIMIT ? ArrayMarks.create(watch, length, this) : null;
        if (array != null) {
            arrays.add(array);
        }
        return array;
    }

    synchronized void removeArray(ArrayMarks array) {
        arrays.remove(array);
        array.discard();
    }

    void log() {
        interval++;
        if (hasPages || hasMarkedArrays) {
            logAll();
        }
    }

    private synchronized void logAll() {
        boolean byOwner = thread.isCurrent();
        for (int i = 0; i < arrays.size(); i++) {
            if (arrays.get(i).marked) {
                arrays.get(i).takeAll(runs, byOwner);
            }
        }
        if (byOwner) {
            hasMarkedArrays = false;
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
