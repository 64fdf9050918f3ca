package dev.jshmem.spml.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread of the library that waits for peers while the program computes, perhaps on the same core. So the {@link
 * Waiter} lets it sleep and not spin, and its waits do not count as the program's.
 */
public final class BackgroundThread extends Thread {
    private final AtomicInteger hurries = new AtomicInteger();

    public BackgroundThread(String name, Runnable task) {
        super(null, task, name, 0, false);
        setDaemon(true);
    }

    /** Says that the program has nothing to do but wait for this thread, which may then spin as any other. */
    public void beginHurry() {
        hurries.incrementAndGet();
        LockSupport.unpark(this);
    }

    public void endHurry() {
        hurries.decrementAndGet();
    }

    /** Whether the calling thread is one of these, and should leave the core to the program. */
    static boolean isUnhurried() {
        return Thread.currentThread() instanceof BackgroundThread background && background.hurries.get() == 0;
    }
}
