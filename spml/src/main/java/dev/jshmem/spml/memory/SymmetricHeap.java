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
 * This PE's heap: which offsets are taken, and which have pages.
 *
 * <p>Every PE makes the same calls in the same order, so the answers agree, except for {@link #availableBytes()} and
 * {@link #commit}. One thread at a time, as in any collective.
 */
public final class SymmetricHeap {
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
    private final Allocator allocator;
    private final Cgroups cgroups = Cgroups.ofThisProcess();

    /** The granules that have pages. All others read as zeros. */
    private final BitSet committed = new BitSet();

    SymmetricHeap(long base, long capacity, long maxAlignment, MachineShare share, boolean hugePages) {
        this.base = base;
        this.capacity = capacity;
        this.maxAlignment = maxAlignment;
        this.share = share;
        this.hugePages = hugePages;
        allocator = new Allocator(capacity);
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
        int first = granule(Memory.alignUp(gap.start(), GRANULE_BYTES));
        int end = Math.min(granule(gap.end()), committed.length());
        if (end > first && committedBytes(first, end) > RETAINED_BYTES) {
            discard(first, end);
        }
    }

    /** The memory that {@link #commit} would take from the kernel for this range. */
    public long freshBytes(long offset, long bytes) {
        int first = firstGranule(offset, bytes);
        int end = endGranule(offset, bytes);
        return (end - first) * GRANULE_BYTES - committedBytes(first, end);
    }

    /** This PE's share of the memory that the machine and the cgroup have left. */
    public long availableBytes() {
        long available = share.availableMemoryBytes(cgroups);
        return available - available / RESERVE_FRACTION;
    }

    /** Gives a reserved range pages, and zeroes it. Returns false if the kernel refused. */
    public boolean commit(long offset, long bytes) {
        int first = firstGranule(offset, bytes);
        int end = endGranule(offset, bytes);
        boolean complete = true;
        for (int run = first, runEnd; run < end; run = runEnd) {
            boolean used = committed.get(run);
            int next = used ? committed.nextClearBit(run) : committed.nextSetBit(run);
            runEnd = next < 0 ? end : Math.min(next, end);
            if (used) {
                long from = Math.max(offset, run * GRANULE_BYTES);
                Memory.zero(base + from, Math.min(offset + bytes, runEnd * GRANULE_BYTES) - from);
            } else {
                complete = complete && populate(run * GRANULE_BYTES, runEnd * GRANULE_BYTES, isHuge(bytes));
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
        Mapping.discard(base + first * GRANULE_BYTES, (end - first) * GRANULE_BYTES);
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

    private int firstGranule(long offset, long bytes) {
        return granule(isHuge(bytes) ? offset & -HUGE_PAGE_BYTES : offset);
    }

    private int endGranule(long offset, long bytes) {
        return granule(Memory.alignUp(offset + bytes, isHuge(bytes) ? HUGE_PAGE_BYTES : GRANULE_BYTES));
    }

    private static int granule(long offset) {
        return (int) (offset / GRANULE_BYTES);
    }

    /** No two blocks share a cache line. */
    private static long padded(long bytes) {
        return Memory.alignUp(bytes, Shmem.DEFAULT_ALIGNMENT);
    }
}
