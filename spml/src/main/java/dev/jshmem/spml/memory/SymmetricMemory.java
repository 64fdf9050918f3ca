package dev.jshmem.spml.memory;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.peers.Roster;
import org.jspecify.annotations.Nullable;

/** The layout of a PE's symmetric memory, which is one sparse file: the heap, and after it the control zone. */
public final class SymmetricMemory {
    private static final long MAX_ALIGNMENT = 1 << 30;
    private static final int CONTROL_FRACTION = 8;

    private final SymmetricHeap heap;
    private final ControlZone controlZone;
    private final Region heapRegion;
    private final Region controlRegion;
    private final RegionTable regions;
    private @Nullable SymmetricHeap teamsHeap;

    /** Enters both parts in {@code regions}. The links are open, so the peers' files are mapped. */
    public SymmetricMemory(SharedMemory file, Roster roster, Links links, RegionTable regions, Parameters parameters) {
        this.regions = regions;
        long controlBytes = controlBytes(file.bytes());
        long heapBytes = file.bytes() - controlBytes;
        heap = new SymmetricHeap(
                file.address(),
                heapBytes,
                file.alignment(),
                roster.machineShare(),
                parameters.flag(Parameter.HEAP_HUGE_PAGES));
        controlZone = new ControlZone(file.address() + heapBytes, controlBytes);
        heapRegion = region(Region.HEAP, 0, heapBytes, roster, links);
        controlRegion = region(Region.CONTROL, heapBytes, controlBytes, roster, links);
        regions.set(Region.HEAP, heapRegion);
        regions.set(Region.CONTROL, controlRegion);
    }

    /** What a file of this size must be mapped at a multiple of, so that an aligned offset is an aligned address. */
    public static long alignment(long fileBytes) {
        return Math.min(MAX_ALIGNMENT, Long.highestOneBit(controlBytes(fileBytes)));
    }

    /** The world team's end of the heap. */
    public SymmetricHeap heap() {
        return heap;
    }

    /** The end of the heap that all other teams share. */
    public synchronized SymmetricHeap teamsHeap() {
        if (teamsHeap == null) {
            teamsHeap = TeamsHeap.above(heap);
        }
        return teamsHeap;
    }

    public Region heapRegion() {
        return heapRegion;
    }

    public ControlZone controlZone() {
        return controlZone;
    }

    public Region controlRegion() {
        return controlRegion;
    }

    public RegionTable regions() {
        return regions;
    }

    private static long controlBytes(long fileBytes) {
        return fileBytes / CONTROL_FRACTION & -Mapping.HUGE_PAGE_BYTES;
    }

    private static Region region(int id, long start, long bytes, Roster roster, Links links) {
        long[] bases = new long[roster.size()];
        for (int pe = 0; pe < bases.length; pe++) {
            bases[pe] = links.isDirect(pe) ? links.mappedAddress(pe) + start : 0;
        }
        return new Region(id, bases[roster.me()], bytes, bases, null, null);
    }
}
