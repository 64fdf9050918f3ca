package dev.jshmem.runtime.array;

import dev.jshmem.Protection;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricFloats;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.SymmetricShorts;
import dev.jshmem.runtime.access.RuntimeContext;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.Allocations;
import dev.jshmem.runtime.memory.Exposures;
import java.lang.foreign.MemorySegment;

/** Makes the arrays and locks of one team's allocations, and holds what they share. */
public final class ArrayFactory {
    public final Allocations allocations;

    final Indexed indexed;

    private final RuntimeContext context;

    /** New arrays are on {@code context}. */
    public ArrayFactory(Allocations allocations, RuntimeContext context) {
        this(allocations, context, new Indexed(context.pe.jobSize));
    }

    private ArrayFactory(Allocations allocations, RuntimeContext context, Indexed indexed) {
        this.allocations = allocations;
        this.context = context;
        this.indexed = indexed;
    }

    /** One for another team's allocations, whose arrays are on the same context. */
    public ArrayFactory forTeam(Allocations teamAllocations) {
        return new ArrayFactory(teamAllocations, context, indexed);
    }

    public SymmetricBytes allocateBytes(long length, long alignment) {
        return RuntimeBytes.of(this, allocate(ElementType.BYTE, length, alignment));
    }

    public SymmetricShorts allocateShorts(long length, long alignment) {
        return RuntimeShorts.of(this, allocate(ElementType.SHORT, length, alignment));
    }

    public SymmetricInts allocateInts(long length, long alignment) {
        return RuntimeInts.of(this, allocate(ElementType.INT, length, alignment));
    }

    public SymmetricLongs allocateLongs(long length, long alignment) {
        return RuntimeLongs.of(this, allocate(ElementType.LONG, length, alignment));
    }

    public SymmetricFloats allocateFloats(long length, long alignment) {
        return RuntimeFloats.of(this, allocate(ElementType.FLOAT, length, alignment));
    }

    public SymmetricDoubles allocateDoubles(long length, long alignment) {
        return RuntimeDoubles.of(this, allocate(ElementType.DOUBLE, length, alignment));
    }

    public SymmetricBytes expose(MemorySegment memory, Protection protection) {
        return bytesOf(Exposures.expose(allocations, memory, protection));
    }

    /** An array over memory that has been allocated already. */
    public SymmetricBytes bytesOf(SymmetricAllocation allocation) {
        return RuntimeBytes.of(this, View.owning(allocation, context, ElementType.BYTE));
    }

    public SymmetricLock allocateLock() {
        return new QueueLock(allocations, allocations.allocateInternal(Call.ALLOCATE_LOCK, QueueLock.BYTES, "a lock"));
    }

    private View allocate(ElementType type, long length, long alignment) {
        return View.owning(allocations.allocate(type, length, alignment), context, type);
    }
}
