package dev.jshmem.runtime.collective;

import org.jspecify.annotations.Nullable;

/** Hears of one nonblocking collective on behalf of the tools. */
public interface PendingObserver {
    PendingObserver NONE = new PendingObserver() {};

    /** A copy of the Java array for the algorithm to work on, so that the program's own changes show. Null for none. */
    default @Nullable Object standIn() {
        return null;
    }

    /** The algorithm has ended, on the thread that ran it. The result in the stand-in must now reach the array. */
    default void ran() {}

    /** A thread is about to wait for it. */
    default void awaiting() {}

    default void awaited(boolean normally) {}

    /** The program learns for the first time that it has succeeded. */
    default void completed() {}
}
