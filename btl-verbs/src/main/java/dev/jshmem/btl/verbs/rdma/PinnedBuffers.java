package dev.jshmem.btl.verbs.rdma;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.RegistrationCache;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Decides whether the device may access a transfer's own buffer, and keeps the buffer registered while it does. The
 * registration is the transfer's attachment. For any number of threads.
 */
final class PinnedBuffers {
    /** Below this, a copy costs less than a wait for the completion. */
    static final long MIN_BYTES = 16 << 10;

    private final RegisteredRegions registrations;
    private final RegistrationCache<Device.MemoryRegion> cache;

    PinnedBuffers(RegisteredRegions registrations, RegistrationCache<Device.MemoryRegion> cache) {
        this.registrations = registrations;
        this.cache = cache;
    }

    static boolean isPinned(BulkTransfer transfer) {
        return transfer.attachment != null;
    }

    static int localKey(BulkTransfer pinned) {
        Object entry = Objects.requireNonNull(pinned.attachment);
        Device.MemoryRegion region = entry instanceof RegistrationCache.Entry<?> cached
                ? (Device.MemoryRegion) cached.registration()
                : ((RegisteredRegions.Entry) entry).region;
        return region.localKey();
    }

    /** Returns false if the transfer must be staged. It may register memory, which is slow, so call it under no lock. */
    @SuppressWarnings("ReferenceEquality") // only that one object stands for the library's own memory
    boolean pin(BulkTransfer transfer) {
        LocalBuffer buffer = transfer.buffer();
        if (transfer.bytes() < MIN_BYTES || !buffer.isNative() || !buffer.isSafeFromClose() || buffer.isFileBacked()) {
            return false;
        }
        MemorySegment segment = (MemorySegment) buffer.given();
        long offset = buffer.givenOffset() + transfer.position();
        boolean toWrite = !transfer.isPut();
        if (buffer.given() == Memory.ALL) {
            transfer.attachment = registrations.acquire(offset, transfer.bytes(), toWrite);
        } else if (RegistrationCache.isCacheable(segment) && !(toWrite && segment.isReadOnly())) {
            transfer.attachment =
                    cache.acquire(segment, offset, transfer.bytes(), toWrite ? Protection.WRITE : Protection.READ);
        }
        return isPinned(transfer);
    }

    /** Call it when the device is done with the buffer. It does nothing to a transfer that is not pinned. */
    void unpin(BulkTransfer transfer) {
        Object entry = transfer.attachment;
        transfer.attachment = null;
        if (entry instanceof RegistrationCache.Entry<?> cached) {
            cache.release(cached);
        } else if (entry != null) {
            registrations.release((RegisteredRegions.Entry) entry);
        }
    }
}
