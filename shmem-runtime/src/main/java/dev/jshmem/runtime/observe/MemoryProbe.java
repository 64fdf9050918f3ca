package dev.jshmem.runtime.observe;

import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.TransferReports;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.MemoryObserver;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each allocation the {@link Block} that tools know it as, and tells the listener of allocations and locks. */
final class MemoryProbe implements MemoryObserver {
    private static final int EMPTY_ID = -1;

    private final Access defaultAccess;
    private final TransferReports reports;
    private final Listener listener;
    /** All PEs allocate on the world team in the same order, so counting gives its blocks the same ids everywhere. */
    private int worldBlocks;

    MemoryProbe(Access defaultAccess, TransferReports reports) {
        this.defaultAccess = defaultAccess;
        this.reports = reports;
        listener = reports.listener;
    }

    /**
     * The ids below {@link #EMPTY_ID} are dealt out to the PEs in turn, and a team's block takes its first member's next.
     * A PE that has used up its share begins again.
     */
    static int teamBlockId(int firstPe, int jobSize, long serial) {
        int share = Integer.MAX_VALUE / jobSize;
        return EMPTY_ID - 1 - ((int) (serial % share) * jobSize + firstPe);
    }

    @Override
    public void allocated(SymmetricAllocation allocation, ElementType type, long length) {
        allocated(allocation, type.count(length));
    }

    @Override
    public void allocated(SymmetricAllocation allocation, String description) {
        Members members = allocation.members;
        Block block = allocation.isAlikeOnAllPes()
                ? new Block(worldBlocks++, allocation.bytes, description)
                : new Block(
                        teamBlockId(members.worldPes[0], members.pe.jobSize, allocation.serial),
                        allocation.bytes,
                        description + " of " + members);
        allocation.block = block;
        allocation.counter = listener.counter(block);
        if (allocation.bytes > 0) {
            reports.addBlock(allocation);
        }
        listener.allocated(block);
        if (reports.detailed && !allocation.region.isHeap() && allocation.bytes > 0) {
            listener.segment(block, members.pe.number, allocation.region.localBuffer(), 1);
        }
    }

    @Override
    public void allocatedEmpty(SymmetricAllocation allocation) {
        allocation.block = new Block(EMPTY_ID, 0, "an empty array");
        allocation.counter = listener::count;
    }

    @Override
    public void named(SymmetricAllocation allocation, String name) {
        listener.named(block(allocation), name);
    }

    @Override
    public void freed(SymmetricAllocation allocation) {
        reports.removeBlock(allocation);
        listener.freed(block(allocation));
    }

    @Override
    public Blocking beginLockWait(SymmetricAllocation lock) {
        Blocking wait = new Blocking.Lock("lock", block(lock));
        listener.blocking(wait);
        return wait;
    }

    @Override
    public void endLockWait(@Nullable Blocking wait, boolean acquired) {
        listener.unblocked(Objects.requireNonNull(wait), acquired);
    }

    @Override
    public void locked(SymmetricAllocation lock) {
        listener.locked(block(lock));
    }

    @Override
    public void unlocking(SymmetricAllocation lock) {
        defaultAccess.impliedQuiet();
        listener.unlocking(block(lock));
    }

    private static Block block(SymmetricAllocation allocation) {
        return Objects.requireNonNull(allocation.block);
    }
}
