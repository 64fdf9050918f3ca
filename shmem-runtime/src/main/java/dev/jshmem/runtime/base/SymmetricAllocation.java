package dev.jshmem.runtime.base;

import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Threads;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.TrafficCounter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A block of symmetric memory, and the lifetime that all its views and segments share. */
public final class SymmetricAllocation {
    private static final long NAP_NANOS = 20_000;

    /** The PEs that have a copy. */
    public final Members members;

    public final Region region;
    /** Of this PE's copy. For another's, use {@link #offsetOn}. */
    public final long offset;

    public final long bytes;
    public final long alignment;

    /** Whether this PE exposed it from a read-only segment. */
    public final boolean readOnly;

    /**
     * All ones while it is alive, and then 0. An array masks its length with it, so that one comparison checks both an index
     * and the lifetime. It is plain, and so costs next to nothing. A call that races with a free finds the heap still mapped.
     */
    public long liveMask = -1;

    /** Its position in the list of live allocations, which makes removing it quick. */
    public int index;

    /** Outside the world team: a number that its first member gives to no other block. */
    public long serial;

    /** What tools know it as. Null unless one runs, and for their own memory. */
    public @Nullable Block block;

    /** What the tools count its traffic with. */
    public TrafficCounter counter = TrafficCounter.NONE;

    /** What the program has named it. */
    public volatile @Nullable String name;

    /** How many arguments of unfinished nonblocking collectives lie in it. */
    public final AtomicInteger pendingUses = new AtomicInteger();

    /** Made when the first segment is, because closing a shared arena stops every thread for a moment. */
    private @Nullable Arena segments;

    /** The whole address space, in the scope of {@link #segments}. */
    private volatile @Nullable MemorySegment scoped;

    /** Each member's offset, or null if all have the same. */
    private final long @Nullable [] offsets;

    private boolean freed;

    /** {@code offsets} holds each member's offset, or is null if all have this PE's. */
    public SymmetricAllocation(
            Members members,
            Region region,
            long offset,
            long @Nullable [] offsets,
            long bytes,
            long alignment,
            boolean readOnly) {
        this.members = members;
        this.offsets = offsets;
        this.readOnly = readOnly;
        this.region = region;
        this.offset = offset;
        this.bytes = bytes;
        this.alignment = alignment;
    }

    /** Where the copy of a member starts, by its number in the world. */
    public long offsetOn(int worldPe) {
        return offsets == null ? offset : offsets[members.indexOf(worldPe)];
    }

    /** Where the first member's copy starts. With the team, that tells it from all other live allocations. */
    public long firstOffset() {
        return offsets == null ? offset : offsets[0];
    }

    /** Whether every PE of the job has a copy, at this PE's offset. */
    public boolean isAlikeOnAllPes() {
        return offsets == null && members.size() == members.pe.jobSize;
    }

    /** For messages: {@code noun}, followed by the name if it has one. */
    public String called(String noun) {
        String given = name;
        return given == null ? noun : noun + " \"" + given + '"';
    }

    public boolean isLive() {
        return liveMask != 0;
    }

    /** A segment that dies with this allocation. */
    public MemorySegment segment(long address, long byteSize) {
        MemorySegment all = scoped;
        return (all != null ? all : openScope()).asSlice(address, byteSize);
    }

    @SuppressWarnings({"restricted", "MustBeClosedChecker"}) // end() closes it
    private synchronized MemorySegment openScope() {
        MemorySegment all = scoped;
        if (all == null) {
            segments = Arena.ofShared();
            all = Memory.ALL.reinterpret(segments, null);
            if (!isLive()) { // it has ended since the caller checked
                segments.close();
            }
            scoped = all; // last, or another thread could use it before that close
        }
        return all;
    }

    /** Whether it has been freed. If not, and it is not {@link #isLive()}, the program has closed its arena. */
    public boolean isFreed() {
        if (isLive()) {
            return false;
        }
        synchronized (this) {
            return freed;
        }
    }

    /** If another thread has a segment in an I/O call, that is the program's race, and the free goes on. */
    public void end() {
        tryEndAccess(true);
    }

    /** For exposed memory that is about to be freed by its arena. A transport may have a segment in a system call. */
    public void endAccess() {
        while (!tryEndAccess(false)) {
            Threads.nap(NAP_NANOS);
        }
    }

    /** Makes every later access throw, also through a segment. Returns false if a segment is in use, and stays open. */
    private synchronized boolean tryEndAccess(boolean byFree) {
        freed |= byFree;
        liveMask = 0;
        try {
            if (segments != null && segments.scope().isAlive()) {
                segments.close();
            }
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }
}
