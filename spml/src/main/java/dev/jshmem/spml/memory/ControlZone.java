package dev.jshmem.spml.memory;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;

/**
 * The part of this PE's symmetric memory that the library uses for itself. Its blocks need no collective, so their
 * offsets differ between PEs. They start out zero, and cost only the pages that get touched.
 */
public final class ControlZone {
    public static final long NO_ROOM = Allocator.NO_ROOM;

    private final long base;
    private final Allocator allocator;

    ControlZone(long base, long capacity) {
        this.base = base;
        allocator = new Allocator(capacity);
    }

    public synchronized long allocate(long bytes) {
        return allocator.allocate(Memory.alignUp(bytes, Mapping.GRANULE_BYTES), Mapping.GRANULE_BYTES);
    }

    public synchronized void free(long offset, long bytes) {
        long padded = Memory.alignUp(bytes, Mapping.GRANULE_BYTES);
        Mapping.discard(base + offset, padded);
        allocator.free(offset, padded);
    }
}
