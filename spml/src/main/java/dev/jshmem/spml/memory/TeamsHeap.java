package dev.jshmem.spml.memory;

/**
 * The top end of this PE's heap, which holds the blocks of all teams but the world. Each PE has other teams, so its
 * answers are its own. Several teams may allocate at once, so any thread may use it.
 */
final class TeamsHeap extends SymmetricHeap {
    private TeamsHeap(SymmetricHeap bottom) {
        super(bottom);
    }

    /** It returns the superclass, or verifying the caller would load this class. */
    static SymmetricHeap above(SymmetricHeap bottom) {
        return new TeamsHeap(bottom);
    }

    @Override
    public synchronized long reserve(long bytes, long alignment) {
        return super.reserve(bytes, alignment);
    }

    @Override
    public synchronized boolean extend(long offset, long bytes, long newBytes) {
        return super.extend(offset, bytes, newBytes);
    }

    @Override
    public synchronized void shrink(long offset, long bytes, long newBytes) {
        super.shrink(offset, bytes, newBytes);
    }

    @Override
    public synchronized long freshBytes(long offset, long bytes) {
        return super.freshBytes(offset, bytes);
    }

    @Override
    public synchronized boolean claim(long offset, long bytes) {
        return super.claim(offset, bytes);
    }

    @Override
    public synchronized boolean commit(long offset, long bytes) {
        return super.commit(offset, bytes);
    }
}
