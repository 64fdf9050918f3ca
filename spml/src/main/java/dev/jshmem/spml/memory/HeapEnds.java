package dev.jshmem.spml.memory;

/**
 * Keeps the two ends of a PE's heap apart. The world team fills its address space from the bottom, and all other teams
 * from the top. So neither needs a fixed share, and the world's offsets do not depend on what teams do.
 */
final class HeapEnds {
    private long unclaimedBytes;

    HeapEnds(long capacity) {
        unclaimedBytes = capacity;
    }

    /** Moves one end this much towards the other, unless they would overlap. */
    synchronized boolean tryAdvance(long bytes) {
        if (bytes > unclaimedBytes) {
            return false;
        }
        unclaimedBytes -= bytes;
        return true;
    }

    synchronized void retreat(long bytes) {
        unclaimedBytes += bytes;
    }
}
