package dev.jshmem.btl.nic;

/** What the progress thread sleeps on. Only that thread arms and awaits. Any may wake it, even after the close. */
public interface NicEvents {
    /** Asks for one event, at the next completion. Those that are in the queue already raise none. */
    void arm();

    /**
     * Sleeps until a {@link #wake} or the timeout. Returns whether it took an event, so that it must be armed again.
     *
     * @param forEvent whether an event must end the sleep too. If not, other threads poll, and it may last while they do
     */
    boolean await(long timeoutNanos, boolean forEvent);

    /** Ends the current or the next {@link #await}. */
    void wake();
}
