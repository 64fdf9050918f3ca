package dev.jshmem.btl.nic;

import dev.jshmem.Protection;
import dev.jshmem.linux.ErrnoException;

/**
 * An open network adapter's memory and events. A registration that it refuses throws {@link ErrnoException}. Any thread
 * may register, deregister and wake, even after the close. Only the progress thread arms and awaits.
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

    /** Asks for one event, at the next completion. Those that are in the queue already raise none. */
    void arm();

    /**
     * Sleeps until a {@link #wake} or the timeout. Returns whether it took an event, so that it must be armed again.
     *
     * @param forEvent whether an event must end the sleep too. If not, it may
     */
    boolean await(long timeoutNanos, boolean forEvent);

    /** Ends the current or the next {@link #await}. */
    void wake();
}
