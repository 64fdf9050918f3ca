package dev.jshmem.btl.shm;

import dev.jshmem.linux.SharedMemory;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps memory that several PEs of this process use through one mapping until the last of them lets go. A progress
 * thread that slept on a word of a released mapping could no longer be woken.
 */
final class SharedMappings {
    private static final Map<Long, Entry> BY_ADDRESS = new HashMap<>();

    private record Entry(SharedMemory memory, int users) {}

    private SharedMappings() {}

    /** Takes over a mapping, whose first user is the caller. */
    static synchronized void add(SharedMemory memory) {
        BY_ADDRESS.put(memory.address(), new Entry(memory, 1));
    }

    /** Returns false if the mapping has been released already. */
    static synchronized boolean use(long address) {
        return changeUsers(address, 1);
    }

    static synchronized void release(long address) {
        changeUsers(address, -1);
    }

    private static boolean changeUsers(long address, int change) {
        Entry entry = BY_ADDRESS.remove(address);
        if (entry != null && entry.users + change > 0) {
            BY_ADDRESS.put(address, new Entry(entry.memory, entry.users + change));
        } else if (entry != null) {
            entry.memory.release();
        }
        return entry != null;
    }
}
