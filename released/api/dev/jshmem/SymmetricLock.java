package dev.jshmem;

public interface SymmetricLock {
    void lock();

    boolean tryLock();

    void unlock();

    default void withLock(Runnable action) {
        throw null;
    }

    void free();
}
