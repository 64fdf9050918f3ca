package dev.jshmem.runtime.memory;

import dev.jshmem.Shmem;
import dev.jshmem.linux.Memory;
import dev.jshmem.mca.Sizes;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.PendingUses;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.OffsetExchange.Outcome;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.memory.RegionTable;
import dev.jshmem.spml.memory.SymmetricHeap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The collective side of the heap, for one team: all members take a block, or all get the same exception. The world's
 * blocks lie at one offset on all PEs. Another team's members each pick their own, and tell the others.
 *
 * <p>The list of live blocks changes only inside the team's gate.
 */
public final class Allocations {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    private static final long MAX_ALIGNMENT = 1 << 30;

    public final CollectiveGate gate;
    public final MemoryObserver observer;

    private final PeState pe;
    private final Members members;
    private final SymmetricHeap heap;
    private final HeapAccount account;
    private final RoomAgreement room;
    private final @Nullable Runnable afterRelease;

    /** Each knows its index here, which is quicker than hashing a new object. */
    private final List<SymmetricAllocation> live = new ArrayList<>();

    /** The live arrays of no elements. They come and go outside the gate. */
    private final AtomicLong empties = new AtomicLong();

    /** For the world team. {@code limit} is the size of a fixed heap, or {@link #NO_LIMIT}. */
    public Allocations(CollectiveGate gate, MemoryObserver observer, long limit) {
        this(gate, observer, gate.members.pe.spml.memory().heap(), new HeapAccount(limit), null);
    }

    private Allocations(
            CollectiveGate gate,
            MemoryObserver observer,
            SymmetricHeap heap,
            HeapAccount account,
            @Nullable Runnable afterRelease) {
        this.gate = gate;
        this.observer = observer;
        this.heap = heap;
        this.account = account;
        this.afterRelease = afterRelease;
        members = gate.members;
        pe = members.pe;
        room = new RoomAgreement(gate, heap, account);
    }

    /** Equal on all members for the same place in the same allocation. {@code offset} is in this PE's region. */
    public static long place(SymmetricAllocation allocation, long offset) {
        return Signature.hash(
                allocation.members.id + allocation.region.id(), allocation.firstOffset() + offset - allocation.offset);
    }

    /**
     * Those of another team, under the same limit.
     *
     * @param afterRelease runs outside the gate, after each call that may have ended an allocation
     */
    public Allocations forTeam(CollectiveGate teamGate, Runnable afterRelease) {
        return new Allocations(teamGate, observer, pe.spml.memory().teamsHeap(), account, afterRelease);
    }

    public SymmetricAllocation allocate(ElementType type, long length, long alignment) {
        members.checkOpen(Call.ALLOCATE.method());
        checkLength(Call.ALLOCATE, length);
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > MAX_ALIGNMENT) {
            throw pe.mistakes.argument(
                    "allocate", "the alignment is " + alignment + ". Use a power of two up to " + MAX_ALIGNMENT + ".");
        }
        return allocate(Call.ALLOCATE, type, length, alignment);
    }

    /** For memory that does not count against the limit: a lock's, or a tool's. */
    public SymmetricAllocation allocateInternal(Call call, long bytes, String description) {
        Collectives collectives = gate.enter(call);
        try {
            SymmetricAllocation allocation = take(collectives, call, bytes, Shmem.DEFAULT_ALIGNMENT, 0);
            observer.allocated(allocation, description);
            return allocation;
        } finally {
            gate.exit();
        }
    }

    public SymmetricAllocation reallocate(SymmetricAllocation old, ElementType type, long length) {
        checkLength(Call.REALLOCATE, length);
        try {
            if (old.bytes > 0) {
                return reallocateBlock(old, type, length);
            }
            // It is an allocation, but a closed team takes only calls that outlive it.
            Call call = members.closable ? Call.REALLOCATE : Call.ALLOCATE;
            SymmetricAllocation fresh = allocate(call, type, length, old.alignment);
            endEmpty(old);
            return fresh;
        } finally {
            released();
        }
    }

    public void free(SymmetricAllocation allocation) {
        if (!allocation.region.isHeap()) {
            free(allocation, Call.FREE, 0, null);
        } else if (allocation.bytes == 0) {
            endEmpty(allocation);
            released();
        } else {
            free(allocation, Call.FREE, allocation.bytes, null);
        }
    }

    /**
     * Frees a block of the library's. {@code beforeRelease} runs once all members have made the call, and before any has
     * released its block.
     */
    public void freeInternal(SymmetricAllocation allocation, Call call, @Nullable Runnable beforeRelease) {
        free(allocation, call, 0, beforeRelease);
    }

    /** Not collective. */
    public void name(SymmetricAllocation allocation, String name) {
        allocation.name = name;
        if (!allocation.region.isHeap()) {
            allocation.region.setName(name);
        }
        observer.named(allocation, name);
    }

    /** Whether nothing is left that could need a collective. The answer is stable only while the gate is shut. */
    public boolean isEmpty() {
        return live.isEmpty() && empties.get() == 0;
    }

    /** It works on a copy of the list, since a thread that the program has left behind may still be inside the gate. */
    public void endAll() {
        for (Object allocation : live.toArray()) {
            if (allocation instanceof SymmetricAllocation present) {
                present.end();
            }
        }
    }

    /** Makes it end with the job, if not before. */
    SymmetricAllocation adopt(SymmetricAllocation allocation) {
        allocation.index = live.size();
        live.add(allocation);
        return allocation;
    }

    private SymmetricAllocation allocate(Call call, ElementType type, long length, long alignment) {
        if (length == 0) {
            return empty(alignment);
        }
        Collectives collectives = gate.enter(call, Signature.what(call, type, null, 0), length, alignment);
        try {
            long bytes = bytes(type, length);
            return announce(take(collectives, call, bytes, alignment, bytes), type, length);
        } finally {
            gate.exit();
        }
    }

    private SymmetricAllocation reallocateBlock(SymmetricAllocation old, ElementType type, long length) {
        Call call = Call.REALLOCATE;
        Collectives collectives = gate.enter(call, Signature.what(call, type, null, 0), length, place(old, old.offset));
        try {
            checkStillLive(call, old);
            PendingUses.awaitNone(old);
            barrier(collectives); // puts to the old block have landed
            long bytes = bytes(type, length);
            if (bytes > old.bytes) {
                return announce(grow(collectives, old, bytes), type, length);
            }
            end(old);
            heap.shrink(old.offset, old.bytes, bytes);
            account.giveBack(old.bytes - bytes);
            return bytes == 0
                    ? empty(old.alignment)
                    : announce(
                            track(collectives, old.offset, room.keep(collectives, old.offset), bytes, old.alignment),
                            type,
                            length);
        } finally {
            gate.exit();
        }
    }

    private void free(SymmetricAllocation allocation, Call call, long countedBytes, @Nullable Runnable beforeRelease) {
        try {
            Collectives collectives = gate.enter(call, Signature.what(call), 0, place(allocation, allocation.offset));
            try {
                checkStillLive(call, allocation);
                PendingUses.awaitNone(allocation);
                barrier(collectives);
                if (beforeRelease != null) {
                    beforeRelease.run();
                    barrier(collectives);
                }
                end(allocation);
                account.giveBack(countedBytes);
                if (allocation.region.isHeap()) {
                    heap.shrink(allocation.offset, allocation.bytes, 0);
                }
            } finally {
                gate.exit();
            }
        } finally {
            released();
        }
    }

    /** In a team other than the world, some members may extend their block while others move theirs. */
    private SymmetricAllocation grow(Collectives collectives, SymmetricAllocation old, long bytes) {
        boolean inPlace = heap.extend(old.offset, old.bytes, bytes);
        long offset = inPlace ? old.offset : heap.reserve(bytes, old.alignment);
        Outcome exchanged =
                room.commit(collectives, Call.REALLOCATE, offset, inPlace ? old.bytes : 0, bytes, bytes - old.bytes);
        end(old);
        if (!inPlace) {
            debugTaken(Call.REALLOCATE, offset, bytes);
            Memory.copy(old.region.localAddress(old.offset), old.region.localAddress(offset), old.bytes);
            heap.shrink(old.offset, old.bytes, 0);
        }
        if (!inPlace || exchanged != null) {
            collectives.meet(); // no put to a new block comes before the copy
        }
        return track(collectives, offset, exchanged, bytes, old.alignment);
    }

    private SymmetricAllocation take(
            Collectives collectives, Call call, long bytes, long alignment, long countedBytes) {
        long offset = heap.reserve(bytes, alignment);
        Outcome exchanged = room.commit(collectives, call, offset, 0, bytes, countedBytes);
        debugTaken(call, offset, bytes);
        return track(collectives, offset, exchanged, bytes, alignment);
    }

    /** Registers a committed block if a transport needs that, and makes its record. */
    private SymmetricAllocation track(
            Collectives collectives, long offset, @Nullable Outcome exchanged, long bytes, long alignment) {
        Region region = pe.spml.memory().heapRegion();
        RegionTable regions = pe.spml.memory().regions();
        if (regions.wantsBlock(bytes)) {
            region = regions.registerBlock(region, offset, bytes, members::indexOf, collectives::allGather);
        }
        SymmetricAllocation allocation = new SymmetricAllocation(
                members, region, offset, exchanged == null ? null : exchanged.offsets(), bytes, alignment, false);
        allocation.serial = exchanged == null ? 0 : exchanged.serial();
        return adopt(allocation);
    }

    private void debugTaken(Call call, long offset, long bytes) {
        if (pe.isDebugging()) {
            pe.debug(call.method() + " takes " + Sizes.format(bytes) + " at heap offset 0x" + Long.toHexString(offset));
        }
    }

    /** The caller has checked, but outside the gate, where another thread may have been quicker. */
    private void checkStillLive(Call call, SymmetricAllocation allocation) {
        if (allocation.isFreed()) {
            String it = allocation.name == null ? "it" : allocation.called("the array");
            throw pe.mistakes.state(
                    call.method(), "another thread has just freed or reallocated " + it + ". Let one thread do that.");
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

    private void released() {
        if (afterRelease != null) {
            afterRelease.run();
        }
    }

    private SymmetricAllocation empty(long alignment) {
        SymmetricAllocation empty =
                new SymmetricAllocation(members, pe.spml.memory().heapRegion(), 0, null, 0, alignment, false);
        empties.incrementAndGet();
        observer.allocatedEmpty(empty);
        return empty;
    }

    private synchronized void endEmpty(SymmetricAllocation empty) {
        if (!empty.isFreed()) {
            empty.end();
            empties.decrementAndGet();
        }
    }

    private static long bytes(ElementType type, long length) {
        return length > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : length * type.width();
    }
}
