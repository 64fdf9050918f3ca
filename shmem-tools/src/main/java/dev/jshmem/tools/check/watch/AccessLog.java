package dev.jshmem.tools.check.watch;

/** Where one PE's accesses go. Once its job has ended, it drops them. */
public interface AccessLog {
    /** A run of bytes that a thread has loaded or stored since it last logged. */
    void accessed(ProgramThread thread, Watch watch, int location, long offset, long bytes);

    /** All atomics of an {@link UpdateBurst}'s line have been passed on. */
    void burstEnded(WatchedMemory announced);

    /** A call that is no transfer is about to use a Java array, which makes it a buffer too. */
    void addBuffer(Object array);

    /** Says something that the checker cannot see. */
    void note(String text);

    /** The line of a {@code getLocal} or {@code setLocal} that no agent has announced. */
    int guessLocation(ProgramThread thread, Watch watch);
}
