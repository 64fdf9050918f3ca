package dev.jshmem.btl.rdma;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.RegistrationCache;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.Nic;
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

    /** The attachment of a buffer that the device takes without a registration. */
    private static final Nic.MemoryRegion UNREGISTERED = new Nic.MemoryRegion(0, 0, 0);

    private final RegisteredRegions registrations;
    private final boolean needsKeys;
    private final RegistrationCache<Nic.MemoryRegion> cache;

    PinnedBuffers(RegisteredRegions registrations, LockedMemory memory) {
        this.registrations = registrations;
        cache = memory.cache;
        needsKeys = memory.device.needsLocalKeys();
    }

    static boolean isPinned(BulkTransfer transfer) {
        return transfer.attachment != null;
    }

    static long localKey(BulkTransfer pinned) {
        Object entry = Objects.requireNonNull(pinned.attachment);
        Nic.MemoryRegion region = entry instanceof RegistrationCache.Entry<?> cached
                ? (Nic.MemoryRegion) cached.registration()
                : entry instanceof RegisteredRegions.Entry listed ? listed.region : UNREGISTERED;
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
        if (!isPinned(transfer) && !needsKeys && !(toWrite && segment.isReadOnly())) {
            transfer.attachment = UNREGISTERED;
        }
        return isPinned(transfer);
    }

    /** Call it when the device is done with the buffer. It does nothing to a transfer that is not pinned. */
    void unpin(BulkTransfer transfer) {
        Object entry = transfer.attachment;
        transfer.attachment = null;
        if (entry instanceof RegistrationCache.Entry<?> cached) {
            cache.release(cached);
        } else if (entry instanceof RegisteredRegions.Entry listed) {
            registrations.release(listed);
        }
    }
}
