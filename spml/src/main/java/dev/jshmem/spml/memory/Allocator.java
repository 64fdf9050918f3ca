package dev.jshmem.spml.memory;

import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Best-fit allocation of offsets in a range. It is deterministic, so PEs that make the same calls agree on every offset
 * unsaid, and its books are Java objects, which no put can reach. Not thread-safe.
 */
final class Allocator {
    static final long NO_ROOM = -1;

    /** A free range. They order by size, then by place. */
    record Gap(long start, long end) implements Comparable<Gap> {
        @Override
        public int compareTo(Gap other) {
            int bySize = Long.compare(end - start, other.end - other.start);
            return bySize != 0 ? bySize : Long.compare(start, other.start);
        }
    }

    private final NavigableMap<Long, Gap> byStart = new TreeMap<>();
    private final NavigableSet<Gap> bySize = new TreeSet<>();
    private final boolean fromTop;

    Allocator(long capacity) {
        this(capacity, false);
    }

    /** With {@code fromTop}, a block takes the end of its gap, so the range fills downwards. */
    Allocator(long capacity, boolean fromTop) {
        this.fromTop = fromTop;
        add(0, capacity);
    }

    /** Returns a multiple of {@code alignment}, a power of two, or {@link #NO_ROOM}. */
    long allocate(long bytes, long alignment) {
        Gap gap = bySize.ceiling(new Gap(0, bytes));
        if (gap != null && !fits(gap, bytes, alignment)) {
            // Rather than try every gap in between, take the smallest that fits wherever it starts, or else the
            // largest.
            Gap roomy = bySize.ceiling(new Gap(0, bytes + alignment - 1));
            gap = roomy != null ? roomy : bySize.last();
        }
        if (gap == null || !fits(gap, bytes, alignment)) {
            return NO_ROOM;
        }
        long start = fromTop ? (gap.end - bytes) & -alignment : alignedStart(gap, alignment);
        take(gap, start, start + bytes);
        return start;
    }

    /** Takes the {@code bytes} that follow a block's {@code end}, if they are free. */
    boolean extend(long end, long bytes) {
        Gap gap = byStart.get(end);
        if (gap == null || gap.end - end < bytes) {
            return false;
        }
        take(gap, end, end + bytes);
        return true;
    }

    /** Frees a range, and returns the gap that it has become part of. */
    Gap free(long start, long bytes) {
        Map.Entry<Long, Gap> before = byStart.floorEntry(start);
        Gap after = byStart.get(start + bytes);
        long from = before != null && before.getValue().end == start ? remove(before.getValue()).start : start;
        return add(from, after != null ? remove(after).end : start + bytes);
    }

    private static boolean fits(Gap gap, long bytes, long alignment) {
        return gap.end - alignedStart(gap, alignment) >= bytes;
    }

    private static long alignedStart(Gap gap, long alignment) {
        return (gap.start + alignment - 1) & -alignment;
    }

    private void take(Gap gap, long start, long end) {
        remove(gap);
        if (gap.start < start) {
            add(gap.start, start);
        }
        if (end < gap.end) {
            add(end, gap.end);
        }
    }

    private Gap add(long start, long end) {
        Gap gap = new Gap(start, end);
        byStart.put(start, gap);
        bySize.add(gap);
        return gap;
    }

    private Gap remove(Gap gap) {
        byStart.remove(gap.start);
        bySize.remove(gap);
        return gap;
    }
}
