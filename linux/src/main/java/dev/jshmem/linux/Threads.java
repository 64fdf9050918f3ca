package dev.jshmem.linux;

import java.util.concurrent.locks.LockSupport;

/** Blocking that an interrupt neither ends nor is lost to. */
public final class Threads {
    private Threads() {}

    /** Returns at once for the caller's own thread, which gets here when it ends the job. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Parks for at most this long. With the interrupt flag set, a plain park would return at once. */
    public static void nap(long nanos) {
        boolean interrupted = Thread.interrupted();
        if (interrupted) {
            // Setting the flag, as the last nap did, also grants the permit. That would end this park at once.
            LockSupport.parkNanos(1);
        }
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
