package dev.jshmem.btl.nic;

import dev.jshmem.Protection;
import dev.jshmem.linux.ErrnoException;

/**
 * Registers memory with an open network adapter. A registration that it refuses throws {@link ErrnoException}. Any thread
 * may call it, even after the adapter's close.
 */
public interface Nic {
    /**
     * Registered memory.
     *
     * @param localKey what this PE's requests name it by
     * @param remoteKey what a peer's name it by
     */
    record MemoryRegion(long handle, long localKey, long remoteKey) {}

    /** Registers the library's own buffers, for any request of this PE. */
    MemoryRegion registerBuffers(long address, long bytes);

    /** Registers the local side of transfers. Peers get no access. */
    MemoryRegion registerLocal(long address, long bytes, boolean writable);

    /** Registers memory that peers may access with exactly this protection. It also serves as a local side. */
    MemoryRegion registerRemote(long address, long bytes, Protection protection);

    void deregister(MemoryRegion region);

    /** Whether the local side of a transfer must be registered. If not, its key is 0. */
    default boolean needsLocalKeys() {
        return true;
    }
}
