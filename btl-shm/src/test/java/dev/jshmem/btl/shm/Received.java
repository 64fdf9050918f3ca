package dev.jshmem.btl.shm;

import dev.jshmem.Protection;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;

/** A receiver of messages alone, as a lambda. */
@FunctionalInterface
interface Received extends Receiver {
    @Override
    default boolean resolve(int source, int region, long offset, long bytes, Protection access, LocalBuffer memory) {
        throw new AssertionError("a ring carries no stream");
    }

    @Override
    default void onMemoryFailure(int source, int region, long offset, LocalBuffer memory) {
        throw new AssertionError("a ring carries no stream");
    }
}
