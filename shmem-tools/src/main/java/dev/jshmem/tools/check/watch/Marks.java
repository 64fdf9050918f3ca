package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.log.Traits;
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

    /** A bit for a hash of each memory that has any of {@link #pages}. */
    private long pagedMemories;

    // The atomics of an UpdateBurst, and the lines that have announced them. Guarded by this.
    private final MarkPages updates = new MarkPages();
    private final List<WatchedMemory> bursts = new ArrayList<>();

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
        if (!pages.tryMark(watch, element, location)) {
            addPage(watch, element, location);
        }
    }

    boolean hasUnlogged() {
        return hasPages || hasMarkedArrays;
    }

    // For an UpdateBurst, which holds this monitor.

    boolean hasBurst() {
        return !bursts.isEmpty();
    }

    void beginBurst(WatchedMemory announced) {
        bursts.add(announced);
        tell(announced.employer);
    }

    void addToBurst(Watch watch, long element, int location) {
        if (!updates.tryMark(watch, element, location)) {
            updates.mark(watch, element, location, runs);
        }
    }

    /** Whether it may have loads or stores of a block. */
    boolean mayTouch(int block) {
        for (int i = 0; hasMarkedArrays && i < arrays.size(); i++) {
            if (arrays.get(i).marked && arrays.get(i).watch.memory.id == block) {
                return true;
            }
        }
        return (pagedMemories & (1L << block)) != 0;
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
        if (hasUnlogged()) {
            logAll();
        }
    }

    private synchronized void logAll() {
        boolean byOwner = thread.isCurrent();
        updates.takeAll(runs, byOwner); // first, since any load or store of their blocks came after them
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
        for (WatchedMemory burst : bursts) {
            AccessLog log = burst.employer.log();
            if (log != null) {
                log.burstEnded(burst);
            }
        }
        bursts.clear();
        // Last, so that a thread that finds nothing to log knows that it is in the log.
        told.forEach(employer -> employer.removeUnlogged(thread));
        told.clear();
        pagedMemories = 0;
        hasPages = false;
    }

    private void addPage(Watch watch, long element, int location) {
        synchronized (this) {
            pages.mark(watch, element, location, runs);
            pagedMemories |= (watch.memory.traits & Traits.BUFFER) == 0 ? 1L << watch.memory.id : 0;
            tell(watch.memory.employer);
        }
        watch.memory.employer.limitUnlogged();
    }

    private void tell(Employer employer) {
        if (!hasPages || !told.contains(employer)) {
            told.add(employer);
            employer.addUnlogged(thread);
            hasPages = true;
        }
    }
}
