package dev.jshmem.tools.check.watch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One thread's marks on any memory, in a table of small pages. When two pages want one slot of a full table, the older is
 * logged early, so the memory is bounded whatever the size of the arrays.
 */
final class MarkPages {
    static final int PAGE_SHIFT = 8;
    private static final int PAGE_MARKS = 1 << PAGE_SHIFT;
    private static final int FIRST_SLOTS = 16;
    private static final int MOST_SLOTS = 4096;

    /** An ended thread may be remembered for long, so only the main thread keeps more pages than this for later use. */
    private static final int SPARE_PAGES = 16;

    /** Those of all threads that hold marks. */
    private static final AtomicInteger IN_USE = new AtomicInteger();

    private static final Comparator<Page> BY_POSITION =
            Comparator.<Page>comparingInt(page -> page.watch.serial).thenComparingLong(page -> page.number);

    private static final class Page {
        final int[] marks = new int[PAGE_MARKS];
        Watch watch;
        long number;

        Page(Watch watch) {
            this.watch = watch;
        }
    }

    private @Nullable Page[] slots = new Page[FIRST_SLOTS];

    // Guarded by the thread's monitor, as are changes to the slots.
    private final List<Page> used = new ArrayList<>();
    private final List<Page> spare = new ArrayList<>();

    static long bytesInUse() {
        return (long) IN_USE.get() * PAGE_MARKS * Integer.BYTES;
    }

    /** Returns false if the element's page is not there. */
    boolean tryMark(Watch watch, long element, int location) {
        @Nullable Page[] all = slots;
        long number = element >>> PAGE_SHIFT;
        Page page = all[hash(watch, number) & (all.length - 1)];
        if (page == null || page.number != number || !page.watch.equals(watch)) {
            return false;
        }
        page.marks[(int) element & (PAGE_MARKS - 1)] = location;
        return true;
    }

    /** Adds the element's page, and marks it. */
    void mark(Watch watch, long element, int location, MarkRuns runs) {
        long number = element >>> PAGE_SHIFT;
        if (slots[hash(watch, number) & (slots.length - 1)] != null && slots.length < MOST_SLOTS) {
            grow(runs);
        }
        int slot = hash(watch, number) & (slots.length - 1);
        Page page = slots[slot];
        if (page == null) {
            page = spare.isEmpty() ? new Page(watch) : spare.removeLast();
            slots[slot] = page;
            used.add(page);
            IN_USE.incrementAndGet();
        } else {
            take(page, runs);
            runs.finish();
        }
        page.watch = watch;
        page.number = number;
        page.marks[(int) element & (PAGE_MARKS - 1)] = location;
    }

    /** Pages are used again only if their own thread takes them, since it may be writing to one while another does. */
    void takeAll(MarkRuns runs, boolean byOwner) {
        if (used.isEmpty()) {
            return;
        }
        used.sort(BY_POSITION);
        for (Page page : used) {
            slots[hash(page.watch, page.number) & (slots.length - 1)] = null;
            take(page, runs);
        }
        if (byOwner) {
            int room = ThreadRegistry.isOnFirstThread() ? MOST_SLOTS : SPARE_PAGES;
            spare.addAll(used.subList(0, Math.min(used.size(), room - spare.size())));
        }
        IN_USE.addAndGet(-used.size());
        used.clear();
    }

    private void grow(MarkRuns runs) {
        takeAll(runs, true);
        runs.finish();
        slots = new Page[4 * slots.length];
    }

    private static void take(Page page, MarkRuns runs) {
        runs.take(page.watch, page.marks, 0, PAGE_MARKS, page.number << PAGE_SHIFT);
    }

    /** Neighbours get neighbouring slots. Each stretch of pages starts somewhere else, so no two sweeps meet for long. */
    private static int hash(Watch watch, long number) {
        return (int) number + ((((watch.serial << 16) + (int) (number >>> 4)) * 0x9E3779B1) >>> 16);
    }
}
