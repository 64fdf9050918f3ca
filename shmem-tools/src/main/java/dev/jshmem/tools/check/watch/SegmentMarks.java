package dev.jshmem.tools.check.watch;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * {@link ArrayMarks} for the segments of one block, for the thread that initialized its PE. They are found by a table that
 * is filled before any loop runs. A lookup that could miss at first would keep every check inside that loop.
 */
public final class SegmentMarks {
    /** For a thread that has none. */
    static final @Nullable SegmentMarks[] NONE = new SegmentMarks[1];

    private static final int SLOTS = 1 << 16;
    private static final int SLOT_SHIFT = 10;

    /** A longer access is logged at once. It is the size of the longest vector. */
    private static final int MOST_BYTES = 64;

    private final ProgramThread thread;
    private final MemorySegment.Scope scope;
    private final long address;
    private final long blockBytes;
    private final int shift;
    private final ArrayMarks loads;
    private final ArrayMarks stores;

    private SegmentMarks(ProgramThread thread, MemorySegment whole, ArrayMarks loads, ArrayMarks stores) {
        this.thread = thread;
        this.loads = loads;
        this.stores = stores;
        scope = whole.scope();
        address = whole.address();
        shift = loads.watch.shift;
        blockBytes = whole.byteSize() >>> shift << shift;
    }

    /** For elements of a width. Returns what ends them. Where there is no room, accesses take the long way. */
    public static Runnable add(ProgramThread thread, MemorySegment whole, WatchedMemory memory, int width) {
        int shift = Integer.numberOfTrailingZeros(width);
        long length = whole.byteSize() >>> shift;
        ArrayMarks loads = thread.marks.addArray(memory.watch(shift, false), length);
        ArrayMarks stores = loads == null ? null : thread.marks.addArray(memory.watch(shift, true), length);
        if (loads == null || stores == null) {
            return loads == null ? () -> {} : () -> thread.marks.removeArray(loads);
        }
        SegmentMarks marks = new SegmentMarks(thread, whole, loads, stores);
        marks.replaceInTable(true);
        return marks::end;
    }

    /** Returns false if the access has to take the long way. It lies within the segment. */
    @SuppressWarnings("ReferenceEquality") // a call of equals would be virtual
    static boolean tryMark(MemorySegment segment, long offset, long bytes, boolean write, int location) {
        @Nullable SegmentMarks[] table = ThreadRegistry.current().segments;
        SegmentMarks marks = table[middleOf(segment.address(), segment.byteSize()) & (table.length - 1)];
        if (marks == null || marks.scope != segment.scope() || bytes > MOST_BYTES) {
            return false;
        }
        long at = segment.address() - marks.address + offset;
        if (at < 0 || at > marks.blockBytes - bytes || ((at | bytes) & ((1 << marks.shift) - 1)) != 0) {
            return false;
        }
        ArrayMarks array = write ? marks.stores : marks.loads;
        int first = (int) (at >>> marks.shift);
        array.mark(first, location);
        if (bytes >>> marks.shift > 1) {
            for (int lane = 1; lane < bytes >>> marks.shift; lane++) {
                array.mark(first + lane, location);
            }
        }
        return true;
    }

    /** A segment is looked up by its middle, since its ends may share their slots with other blocks. */
    private static int middleOf(long start, long bytes) {
        return (int) ((start + (bytes >>> 1)) >>> SLOT_SHIFT) & (SLOTS - 1);
    }

    private void end() {
        replaceInTable(false);
        thread.marks.removeArray(loads);
        thread.marks.removeArray(stores);
    }

    private void replaceInTable(boolean add) {
        synchronized (thread.marks) {
            @Nullable
            SegmentMarks[] table = thread.segments.length == SLOTS ? thread.segments : new SegmentMarks[SLOTS];
            for (long step = 0; step <= Math.min(SLOTS, (blockBytes >>> SLOT_SHIFT) + 1); step++) {
                int slot = middleOf(address + (step << SLOT_SHIFT), 0);
                SegmentMarks old = table[slot];
                if (add ? old == null || middleOf(old.address, old.blockBytes) != slot : equals(old)) {
                    table[slot] = add ? this : null;
                }
            }
            thread.segments = table;
        }
    }
}
