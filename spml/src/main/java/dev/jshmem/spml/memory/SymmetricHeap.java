package dev.jshmem.spml.memory;

import static dev.jshmem.linux.Mapping.GRANULE_BYTES;
import static dev.jshmem.linux.Mapping.HUGE_PAGE_BYTES;

import dev.jshmem.Shmem;
import dev.jshmem.linux.Cgroups;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.MachineShare;
import java.util.BitSet;

/**
 * One end of this PE's heap: which offsets are taken, and which have pages. A block is reserved, then claimed, and then
 * committed. Pages are counted by their <i>depth</i>, which is their distance from this end.
 *
 * <p>An object of this class is the world team's end, for one thread at a time. Every PE makes the same calls in the
 * same order, so the answers agree, except for {@link #claim}, {@link #availableBytes()} and {@link #commit}.
 */
public sealed class SymmetricHeap permits TeamsHeap {
    public static final long NO_ROOM = Allocator.NO_ROOM;

    /** From this size on, a block is worth rounding its pages out to huge ones. */
    private static final long HUGE_BLOCK_BYTES = 512 << 10;

    /** A gap keeps this much committed, so that small blocks come and go with no system call. */
    private static final long RETAINED_BYTES = 4 << 20;

    /** Left for the JVMs and the kernel when a block takes nearly all free memory. */
    private static final int RESERVE_FRACTION = 32;

    private final long base;
    private final long capacity;
    private final long maxAlignment;
    private final MachineShare share;
    private final boolean hugePages;
    private final boolean fromTop;
    private final HeapEnds ends;
    private final Allocator allocator;
    private final Cgroups cgroups;

    /** The granules that have pages, by depth. All others read as zeros. */
    private final BitSet committed = new BitSet();

    /** The other end stays beyond this depth. A multiple of the huge page, as the capacity is. */
    private long claimedBytes;

    SymmetricHeap(long base, long capacity, long maxAlignment, MachineShare share, boolean hugePages) {
        this.base = base;
        this.capacity = capacity;
        this.maxAlignment = maxAlignment;
        this.share = share;
        this.hugePages = hugePages;
        fromTop = false;
        ends = new HeapEnds(capacity);
        allocator = new Allocator(capacity);
        cgroups = Cgroups.ofThisProcess();
    }

    /** The other end of the same address space. */
    SymmetricHeap(SymmetricHeap bottom) {
        base = bottom.base;
        capacity = bottom.capacity;
        maxAlignment = bottom.maxAlignment;
        share = bottom.share;
        hugePages = bottom.hugePages;
        fromTop = true;
        ends = bottom.ends;
        allocator = new Allocator(capacity, true);
        cgroups = bottom.cgroups;
    }

    /** Whether all PEs that make a call get the same offset, and need the same {@link #freshBytes}. */
    public boolean isAlikeOnAllPes() {
        return !fromTop;
    }

    /** The address space reserved for the heap. */
    public long capacity() {
        return capacity;
    }

    /** Takes offsets for a block, with no pages yet, or returns {@link #NO_ROOM}. */
    public long reserve(long bytes, long alignment) {
        return bytes > capacity || alignment > maxAlignment
                ? NO_ROOM
                : allocator.allocate(padded(bytes), Math.max(alignment, Shmem.DEFAULT_ALIGNMENT));
    }

    /** Lengthens a block where it is, if what follows is free. */
    public boolean extend(long offset, long bytes, long newBytes) {
        if (newBytes > capacity) {
            return false;
        }
        long more = padded(newBytes) - padded(bytes);
        return more == 0 || allocator.extend(offset + padded(bytes), more);
    }

    /** Shortens a block, to nothing if {@code newBytes} is 0, and returns spare pages to the kernel. */
    public void shrink(long offset, long bytes, long newBytes) {
        long fewer = padded(bytes) - padded(newBytes);
        if (fewer == 0) {
            return;
        }
        Allocator.Gap gap = allocator.free(offset + padded(newBytes), fewer);
        long gapDepth = depth(gap.start(), gap.end() - gap.start());
        long gapEnd = gapDepth + gap.end() - gap.start();
        int first = granule(Memory.alignUp(gapDepth, GRANULE_BYTES));
        int end = Math.min(granule(gapEnd), committed.length());
        if (end > first && committedBytes(first, end) > RETAINED_BYTES) {
            discard(first, end);
        } else if (gapEnd == capacity && end > first + granule(RETAINED_BYTES)) {
            discard(first + granule(RETAINED_BYTES), end); // pages this deep would keep the other end out
        }
        long needed = Memory.alignUp(Math.max(gapDepth, committed.length() * GRANULE_BYTES), HUGE_PAGE_BYTES);
        if (gapEnd == capacity && needed < claimedBytes) {
            ends.retreat(claimedBytes - needed);
            claimedBytes = needed;
        }
    }

    /** The memory that {@link #commit} would take from the kernel for this range. With none, it is claimed already. */
    public long freshBytes(long offset, long bytes) {
        long depth = depth(offset, bytes);
        int first = firstGranule(depth, bytes);
        int end = endGranule(depth, bytes);
        return (end - first) * GRANULE_BYTES - committedBytes(first, end);
    }

    /** Keeps the other end out of a reserved range. Returns false if it is there already. */
    public boolean claim(long offset, long bytes) {
        long more = Memory.alignUp(depth(offset, bytes) + bytes, HUGE_PAGE_BYTES) - claimedBytes;
        if (more > 0 && !ends.tryAdvance(more)) {
            return false;
        }
        claimedBytes += Math.max(0, more);
        return true;
    }

    /** This PE's share of the memory that the machine and the cgroup have left. */
    public long availableBytes() {
        long available = share.availableMemoryBytes(cgroups);
        return available - available / RESERVE_FRACTION;
    }

    /** Gives a claimed range pages, and zeroes it. Returns false if the kernel refused. */
    public boolean commit(long offset, long bytes) {
        long depth = depth(offset, bytes);
        int first = firstGranule(depth, bytes);
        int end = endGranule(depth, bytes);
        boolean complete = true;
        for (int run = first, runEnd; run < end; run = runEnd) {
            boolean used = committed.get(run);
            int next = used ? committed.nextClearBit(run) : committed.nextSetBit(run);
            runEnd = next < 0 ? end : Math.min(next, end);
            if (used) {
                long from = Math.max(depth, run * GRANULE_BYTES);
                long length = Math.min(depth + bytes, runEnd * GRANULE_BYTES) - from;
                Memory.zero(base + offset(from, length), length);
            } else {
                long length = (runEnd - run) * GRANULE_BYTES;
                long from = offset(run * GRANULE_BYTES, length);
                complete = complete && populate(from, from + length, isHuge(bytes));
            }
        }
        committed.set(first, end); // even after a refusal, so that all PEs' books stay alike
        return complete;
    }

    private boolean populate(long from, long to, boolean huge) {
        for (long at = from, next; at < to; at = next) {
            next = Math.min(to, Memory.alignUp(at + 1, HUGE_PAGE_BYTES));
            boolean collapsed = huge && Mapping.makeHuge(base + (at & -HUGE_PAGE_BYTES));
            if (!collapsed && !Mapping.populate(base + at, next - at)) {
                return false;
            }
        }
        return true;
    }

    private void discard(int first, int end) {
        long bytes = (end - first) * GRANULE_BYTES;
        Mapping.discard(base + offset(first * GRANULE_BYTES, bytes), bytes);
        committed.clear(first, end);
    }

    private long committedBytes(int first, int end) {
        long granules = 0;
        for (int run = committed.nextSetBit(first); run >= 0 && run < end; ) {
            int runEnd = Math.min(end, committed.nextClearBit(run));
            granules += runEnd - run;
            run = committed.nextSetBit(runEnd);
        }
        return granules * GRANULE_BYTES;
    }

    private boolean isHuge(long bytes) {
        return hugePages && bytes >= HUGE_BLOCK_BYTES;
    }

    /** The depth of a range's nearer edge. */
    private long depth(long offset, long bytes) {
        return fromTop ? capacity - offset - bytes : offset;
    }

    /** The inverse of {@link #depth}, which is its own. */
    private long offset(long depth, long bytes) {
        return depth(depth, bytes);
    }

    private int firstGranule(long depth, long bytes) {
        return granule(isHuge(bytes) ? depth & -HUGE_PAGE_BYTES : depth);
    }

    private int endGranule(long depth, long bytes) {
        return granule(Memory.alignUp(depth + bytes, isHuge(bytes) ? HUGE_PAGE_BYTES : GRANULE_BYTES));
    }

    private static int granule(long depth) {
        return (int) (depth / GRANULE_BYTES);
    }

    /** No two blocks share a cache line. */
    private static long padded(long bytes) {
        return Memory.alignUp(bytes, Shmem.DEFAULT_ALIGNMENT);
    }
}
