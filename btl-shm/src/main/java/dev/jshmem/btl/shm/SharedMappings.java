package dev.jshmem.btl.shm;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.SharedMemory;
import java.util.HashMap;
import java.util.Map;

/**
 * What the PEs of a host share if all are threads of this process: one mapping of their inboxes, and the addresses of
 * their memory. It stays until the last of them lets go, since a progress thread that slept on a word of a released
 * mapping could no longer be woken.
 */
final class SharedMappings {
    private static final Map<String, SharedMappings> BY_NAME = new HashMap<>();

    /** Each PE enters its own, and reads the others' after a collective. */
    final long[] symmetricAddresses;

    private final String name;
    private final SharedMemory inboxes;
    private int users;

    private SharedMappings(String name, long inboxesBytes, int size) {
        this.name = name;
        symmetricAddresses = new long[size];
        inboxes = new SharedMemory(name, inboxesBytes, Mapping.GRANULE_BYTES);
        inboxes.closeDescriptor();
    }

    /** The first user of a name makes the inboxes. */
    static SharedMappings use(String name, long inboxesBytes, int size) {
        synchronized (BY_NAME) {
            SharedMappings shared = BY_NAME.get(name);
            if (shared == null) {
                shared = new SharedMappings(name, inboxesBytes, size);
                BY_NAME.put(name, shared);
            }
            shared.users++;
            return shared;
        }
    }

    long inboxesAddress() {
        return inboxes.address();
    }

    void release() {
        synchronized (BY_NAME) {
            if (--users == 0) {
                BY_NAME.remove(name);
                inboxes.release();
            }
        }
    }
}
