package dev.jshmem.spml.memory;

import dev.jshmem.Protection;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.progress.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * This PE's regions by id, and their registrations. Every incoming operation is checked against it.
 *
 * <p>Only the world team exposes memory. Every PE does that in the same order, so the ids agree without an exchange. A
 * block of the heap has the heap's id, and any team may register one at any time. Keys need an exchange, which the caller
 * supplies as a function that returns every member's words in order.
 */
public final class RegionTable {
    /** A smaller block is quicker to reach by messages than to register. */
    private static final long MIN_REGISTERED_BLOCK_BYTES = 4 << 10;

    private final int size;
    private final Links links;
    private final Waiter waiter;
    private final Set<Region> registered = ConcurrentHashMap.newKeySet();

    /** Written again after each change of an element, so that serving threads read it with no lock. */
    private volatile @Nullable Region[] regions = new Region[0];

    private final BitSet takenIds = new BitSet();

    /** No lower id is free. */
    private int lowestFreeId;

    public RegionTable(int size, Links links, Waiter waiter) {
        this.size = size;
        this.links = links;
        this.waiter = waiter;
    }

    /** Collective. Makes a region of the program's own memory. Peers may use it after one more barrier. */
    public Region expose(MemorySegment memory, Protection protection, UnaryOperator<long[]> allGather) {
        int id = takenIds.nextClearBit(lowestFreeId);
        lowestFreeId = id;
        RegionKeys keys =
                new RegionKeys(links, memory.address(), memory, protection, false, IntUnaryOperator.identity());
        Region region = new Region(
                id, memory.address(), memory.byteSize(), new long[size], keys, new ExposedMemory(id, memory));
        region.onClose(keys); // or an adapter could write to pages that have been freed
        exchange(region, keys, allGather);
        set(id, region);
        if (size > 1) {
            waiter.expectMessages();
        }
        return region;
    }

    /** Whether a new block of the heap must go through {@link #registerBlock}. All PEs agree. */
    public boolean wantsBlock(long bytes) {
        return links.anyPeRegistersHeap() && bytes >= MIN_REGISTERED_BLOCK_BYTES;
    }

    /** Collective over a team. Registers a block of the heap, and returns the heap with every member's keys to it. */
    public Region registerBlock(
            Region heap, long offset, long bytes, IntUnaryOperator memberOfPe, UnaryOperator<long[]> allGather) {
        MemorySegment block = Memory.ALL.asSlice(heap.localAddress(offset), bytes);
        RegionKeys keys = new RegionKeys(links, heap.localAddress(0), block, Protection.READ_WRITE, true, memberOfPe);
        Region region = heap.with(keys);
        exchange(region, keys, allGather);
        return region;
    }

    /** Undoes {@link #expose} or {@link #registerBlock}, once every member has completed its operations on the region. */
    public void withdraw(Region region) {
        if (region.hasKeys() && registered.remove(region)) {
            if (!region.isHeap()) {
                set(region.id(), null);
            }
            region.release();
        }
    }

    public void withdrawAll() {
        regions = new Region[0];
        for (Region region : registered) {
            region.release();
        }
        registered.clear();
    }

    /** The region that a peer names, or null if there is none. */
    public @Nullable Region find(int id) {
        @Nullable Region[] current = regions;
        return id >= 0 && id < current.length ? current[id] : null;
    }

    void set(int id, @Nullable Region region) {
        @Nullable Region[] changed = id < regions.length ? regions : Arrays.copyOf(regions, 2 * id + 2);
        changed[id] = region;
        regions = changed;
        takenIds.set(id, region != null);
        lowestFreeId = Math.min(lowestFreeId, id);
    }

    private void exchange(Region region, RegionKeys keys, UnaryOperator<long[]> allGather) {
        registered.add(region); // first, so that it is released even if the exchange fails
        keys.accept(allGather.apply(keys.words()));
    }
}
