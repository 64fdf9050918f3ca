package dev.jshmem.runtime.array;

import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Waiter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Gives a PE's one node of a {@link QueueLock} to its threads in turn. A thread that is parked in a JDK lock notices no
 * failure, and one that gives up loses its place. So only the first in line waits for the node, and it moves to the
 * {@link Waiter} if that takes long. When it throws, the next becomes the first, and throws too.
 */
final class NodeLock implements Condition {
    private static final long PARK_MILLIS = 50;

    private final Waiter waiter;
    private final Runnable checkUsable;
    private final ReentrantLock node = new ReentrantLock();
    private final ReentrantLock firstInLine = new ReentrantLock(true);
    private final AtomicInteger inLine = new AtomicInteger();

    /** @param checkUsable throws if a thread should not wait any longer */
    NodeLock(Waiter waiter, Runnable checkUsable) {
        this.waiter = waiter;
        this.checkUsable = checkUsable;
    }

    /** Fails if another thread has the node or waits for it. The caller must not have it already. */
    boolean tryLock() {
        return inLine.get() == 0 && node.tryLock();
    }

    void lock() {
        if (!tryLock()) {
            waitInLine();
        }
    }

    void unlock() {
        node.unlock();
    }

    boolean isLocked() {
        return node.isLocked();
    }

    boolean isHeldByCurrentThread() {
        return node.isHeldByCurrentThread();
    }

    @Override
    public boolean isMet(long subject, long value) {
        return !node.isLocked();
    }

    @Override
    public void checkPossible(long subject, long value) {
        checkUsable.run();
    }

    @Override
    public String describeWait(long subject, long value) {
        return "a lock, behind another of its own threads";
    }

    @SuppressWarnings("LockNotBeforeTry")
    private void waitInLine() {
        inLine.incrementAndGet();
        try {
            firstInLine.lock(); // a stack overflow can come before or after it has the lock
            checkUsable.run();
            for (boolean locked = tryLockSoon(); !locked; locked = node.tryLock()) {
                waiter.await(this, 0, 0);
            }
        } finally {
            inLine.decrementAndGet();
            if (firstInLine.isHeldByCurrentThread()) {
                firstInLine.unlock();
            }
        }
    }

    /** An unlock wakes a parked thread at once, while one in the waiter would finish its nap. */
    private boolean tryLockSoon() {
        try {
            return node.tryLock(PARK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
