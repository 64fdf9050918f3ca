package dev.jshmem.runtime.memory;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.linux.Memory;
import dev.jshmem.mca.Sizes;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.memory.SymmetricHeap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collective side of the heap: all members take the same block, or all get the same exception. Its state, and the
 * heap's, change only inside the team's gate.
 */
public final class Allocations {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    private static final long MAX_ALIGNMENT = 1 << 30;

    public final CollectiveGate gate;
    public final MemoryObserver observer;

    private final PeState pe;
    private final SymmetricHeap heap;

    /** Each knows its index here, which is quicker than hashing a new object. */
    private final List<SymmetricAllocation> live = new ArrayList<>();

    /** The usable bytes of a fixed heap. Padding and the library's own blocks do not count against them. */
    private final long limit;

    private long used;

    /** {@code limit} is the size of a fixed heap, or {@link #NO_LIMIT}. */
    public Allocations(CollectiveGate gate, MemoryObserver observer, long limit) {
        this.gate = gate;
        this.observer = observer;
        this.limit = limit;
        pe = gate.members.pe;
        heap = pe.spml.memory().heap();
    }

    public SymmetricAllocation allocate(ElementType type, long length, long alignment) {
        checkLength(Call.ALLOCATE, length);
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > MAX_ALIGNMENT) {
            throw pe.mistakes.argument(
                    "allocate", "the alignment is " + alignment + ". Use a power of two up to " + MAX_ALIGNMENT + ".");
        }
        if (length == 0) {
            return empty(alignment);
        }
        Collectives collectives =
                gate.enter(Call.ALLOCATE, Signature.what(Call.ALLOCATE, type, null, 0), length, alignment);
        try {
            long bytes = bytes(type, length);
            checkLimit(collectives, Call.ALLOCATE, bytes, 0);
            SymmetricAllocation allocation = reserve(collectives, Call.ALLOCATE, bytes, alignment);
            used += bytes;
            return announce(allocation, type, length);
        } finally {
            gate.exit();
        }
    }

    /** For memory that does not count against the limit: a lock's, or a tool's. */
    public SymmetricAllocation allocateInternal(Call call, long bytes, String description) {
        Collectives collectives = gate.enter(call);
        try {
            SymmetricAllocation allocation = reserve(collectives, call, bytes, Shmem.DEFAULT_ALIGNMENT);
            observer.allocated(allocation, description);
            return allocation;
        } finally {
            gate.exit();
        }
    }

    public SymmetricAllocation reallocate(SymmetricAllocation old, ElementType type, long length) {
        checkLength(Call.REALLOCATE, length);
        if (old.bytes == 0) {
            SymmetricAllocation fresh = allocate(type, length, old.alignment);
            old.end();
            return fresh;
        }
        Collectives collectives =
                gate.enter(Call.REALLOCATE, Signature.what(Call.REALLOCATE, type, null, 0), length, old.offset);
        try {
            checkStillLive(Call.REALLOCATE, old);
            barrier(collectives); // puts to the old block have landed
            long bytes = bytes(type, length);
            checkLimit(collectives, Call.REALLOCATE, bytes, old.bytes);
            SymmetricAllocation resized = resize(collectives, old, bytes);
            used += bytes - old.bytes;
            return bytes == 0 ? resized : announce(resized, type, length);
        } finally {
            gate.exit();
        }
    }

    public void free(SymmetricAllocation allocation) {
        if (!allocation.region.isHeap()) {
            free(allocation, Call.FREE, 0, null);
        } else if (allocation.bytes == 0) {
            allocation.end();
        } else {
            free(allocation, Call.FREE, allocation.bytes, null);
        }
    }

    /**
     * Frees a block of the library's. {@code beforeRelease} runs once all PEs have made the call, and before any has
     * released its block.
     */
    public void freeInternal(SymmetricAllocation allocation, Call call, @Nullable Runnable beforeRelease) {
        free(allocation, call, 0, beforeRelease);
    }

    private void free(SymmetricAllocation allocation, Call call, long countedBytes, @Nullable Runnable beforeRelease) {
        Collectives collectives =
                gate.enter(call, Signature.what(call), 0, Signature.hash(allocation.region.id(), allocation.offset));
        try {
            checkStillLive(call, allocation);
            barrier(collectives);
            if (beforeRelease != null) {
                beforeRelease.run();
                barrier(collectives);
            }
            end(allocation);
            used -= countedBytes;
            if (allocation.region.isHeap()) {
                heap.shrink(allocation.offset, allocation.bytes, 0);
            }
        } finally {
            gate.exit();
        }
    }

    /** Makes it end with the job, if not before. */
    SymmetricAllocation adopt(SymmetricAllocation allocation) {
        allocation.index = live.size();
        live.add(allocation);
        return allocation;
    }

    public void endAll() {
        for (SymmetricAllocation allocation : live) {
            allocation.end();
        }
        live.clear();
    }

    private SymmetricAllocation resize(Collectives collectives, SymmetricAllocation old, long bytes) {
        if (bytes <= old.bytes) {
            end(old);
            heap.shrink(old.offset, old.bytes, bytes);
            return bytes == 0 ? empty(old.alignment) : track(collectives, old.offset, bytes, old.alignment);
        }
        if (heap.extend(old.offset, old.bytes, bytes)) {
            commit(collectives, Call.REALLOCATE, old.offset, old.bytes, bytes);
            end(old);
            return track(collectives, old.offset, bytes, old.alignment);
        }
        SymmetricAllocation moved = reserve(collectives, Call.REALLOCATE, bytes, old.alignment);
        Memory.copy(old.region.localAddress(old.offset), moved.region.localAddress(moved.offset), old.bytes);
        end(old);
        heap.shrink(old.offset, old.bytes, 0);
        collectives.meet(); // no put to the new block comes before the copy
        return moved;
    }

    private SymmetricAllocation reserve(Collectives collectives, Call call, long bytes, long alignment) {
        long offset = heap.reserve(bytes, alignment);
        if (offset == SymmetricHeap.NO_ROOM) {
            collectives.meet();
            throw exhausted(
                    call,
                    bytes,
                    "the heap's address space is " + Sizes.format(heap.capacity())
                            + ", which follows from the machine's memory and ulimit -v. Ask for less, or spread the data over more hosts.");
        }
        commit(collectives, call, offset, 0, bytes);
        if (pe.isDebugging()) {
            pe.debug(call.method() + " takes " + Sizes.format(bytes) + " at heap offset 0x" + Long.toHexString(offset));
        }
        return track(collectives, offset, bytes, alignment);
    }

    /**
     * Gives the new part of a block zeroed pages, then meets, so that no put comes before the zeros. If any PE lacks the
     * memory, all give that part back and throw.
     */
    private void commit(Collectives collectives, Call call, long offset, long oldBytes, long bytes) {
        long fresh = heap.freshBytes(offset + oldBytes, bytes - oldBytes);
        gate.completeDefaultContext();
        if (fresh == 0) {
            heap.commit(offset + oldBytes, bytes - oldBytes);
            collectives.meet();
            return;
        }
        long available = least(collectives, heap.availableBytes());
        if (available < fresh || least(collectives, heap.commit(offset + oldBytes, bytes - oldBytes) ? 1 : 0) == 0) {
            heap.shrink(offset, bytes, oldBytes);
            throw exhausted(
                    call,
                    bytes,
                    "the fullest host has " + Sizes.format(available) + " left for each of its PEs, by its free"
                            + " memory and the cgroup's limit. Ask for less, free other arrays, or run fewer PEs per host.");
        }
    }

    private void checkLimit(Collectives collectives, Call call, long bytes, long replacedBytes) {
        if (limit != NO_LIMIT && bytes > limit - used + replacedBytes) {
            collectives.meet();
            throw exhausted(
                    call,
                    bytes,
                    "The parameter symmetric_size, or SHMEM_SYMMETRIC_SIZE, fixes the heap at " + Sizes.format(limit)
                            + ". Raise it, or unset it so that the heap grows on demand. SHMEM_INFO=1 shows where it is set.");
        }
    }

    private HeapExhaustedException exhausted(Call call, long bytes, String limitText) {
        String size = bytes == Long.MAX_VALUE ? "2^63 bytes or more" : Sizes.format(bytes);
        return new HeapExhaustedException(pe.mistakes.message(
                call.method(),
                "no room for " + size + " on every PE: " + Sizes.format(used) + " are in use, and " + limitText));
    }

    /** The caller has checked, but outside the gate, where another thread may have been quicker. */
    private void checkStillLive(Call call, SymmetricAllocation allocation) {
        if (allocation.isFreed()) {
            throw pe.mistakes.state(
                    call.method(), "another thread has just freed or reallocated it. Let one thread do that.");
        }
    }

    private void checkLength(Call call, long length) {
        pe.checkOpen(call.method());
        if (length < 0) {
            throw pe.mistakes.argument(call.method(), "the length is " + length + ". Use 0 or more.");
        }
    }

    /** Before a block goes away. It completes every context, so that no late operation lands in another's memory. */
    private void barrier(Collectives collectives) {
        pe.spml.completeAll();
        collectives.meet();
    }

    private SymmetricAllocation track(Collectives collectives, long offset, long bytes, long alignment) {
        Region region = pe.spml.memory().heapRegion();
        if (pe.spml.memory().regions().wantsBlock(bytes)) {
            region = pe.spml.memory().regions().registerBlock(region, offset, bytes, collectives::allGather);
        }
        return adopt(new SymmetricAllocation(region, offset, bytes, alignment, false));
    }

    private SymmetricAllocation announce(SymmetricAllocation allocation, ElementType type, long length) {
        observer.allocated(allocation, type, length);
        return allocation;
    }

    private void end(SymmetricAllocation allocation) {
        observer.freed(allocation);
        SymmetricAllocation last = live.getLast();
        live.set(allocation.index, last);
        last.index = allocation.index;
        live.removeLast();
        pe.spml.memory().regions().withdraw(allocation.region);
        allocation.end();
    }

    private SymmetricAllocation empty(long alignment) {
        SymmetricAllocation empty = new SymmetricAllocation(pe.spml.memory().heapRegion(), 0, 0, alignment, false);
        observer.allocatedEmpty(empty);
        return empty;
    }

    private static long least(Collectives collectives, long value) {
        return collectives.combineValue(Call.REDUCE, Reduction.MIN, ElementType.LONG, value, 0);
    }

    private static long bytes(ElementType type, long length) {
        return length > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : length * type.width();
    }
}
