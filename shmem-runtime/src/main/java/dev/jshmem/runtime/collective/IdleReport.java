package dev.jshmem.runtime.collective;

/**
 * Tells the tools when a mailbox's call has nothing to do. The call ends each such stretch before it runs a handler, so
 * a handler's time does not count as waiting, and its own calls are never reported inside another.
 */
public interface IdleReport {
    IdleReport NONE = new IdleReport() {};

    /** Starts a stretch, unless one is going on. */
    default void begin() {}

    /** Ends the stretch, if there is one: {@code normally}, or by an exception. */
    default void end(boolean normally) {}
}
