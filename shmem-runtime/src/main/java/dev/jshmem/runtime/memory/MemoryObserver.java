package dev.jshmem.runtime.memory;

import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.tool.Blocking;
import org.jspecify.annotations.Nullable;

/** Hears of allocations and locks on behalf of the tools. */
public interface MemoryObserver {
    /** For a job without tools, and for the tools' own memory. */
    MemoryObserver NONE = new MemoryObserver() {};

    /** Inside the collective that made an array. */
    default void allocated(SymmetricAllocation allocation, ElementType type, long length) {}

    /** Inside the collective that made something else, such as "a lock". */
    default void allocated(SymmetricAllocation allocation, String description) {}

    /** An array of no elements has been made, which takes no collective. */
    default void allocatedEmpty(SymmetricAllocation allocation) {}

    /** The program has named it, on any thread. */
    default void named(SymmetricAllocation allocation, String name) {}

    /** Inside the collective that frees it, once every member has entered. */
    default void freed(SymmetricAllocation allocation) {}

    /** Before a thread waits for a lock. Returns what to pass to {@link #endLockWait}. */
    default @Nullable Blocking beginLockWait(SymmetricAllocation lock) {
        return null;
    }

    default void endLockWait(@Nullable Blocking wait, boolean acquired) {}

    default void locked(SymmetricAllocation lock) {}

    /** Before an unlock, and before the quiet that it implies. */
    default void unlocking(SymmetricAllocation lock) {}
}
