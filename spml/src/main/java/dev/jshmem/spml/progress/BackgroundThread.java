package dev.jshmem.spml.progress;

/**
 * A thread of the library that waits for peers on behalf of one of the program's, perhaps on the same core. While that
 * one runs, the {@link Waiter} has this one sleep and not spin. Its waits do not count as the program's.
 */
public final class BackgroundThread extends Thread {
    private volatile Thread client = Thread.currentThread();

    public BackgroundThread(String name, Runnable task) {
        super(null, task, name, 0, false);
        setDaemon(true);
    }

    /** From now on, this thread works on behalf of the calling one. */
    public void serveCaller() {
        client = Thread.currentThread();
    }

    /** Whether the calling thread is one of these, and should leave the core to its client. */
    public static boolean shouldGiveWay() {
        return Thread.currentThread() instanceof BackgroundThread background
                && background.client.getState() == State.RUNNABLE;
    }
}
