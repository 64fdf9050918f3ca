package dev.jshmem.tools.check.watch;

/** Takes what threads did to a buffer before any call used it. */
public interface PastAccesses {
    /** Bytes that a strand accessed at one tick. */
    record Run(int sequence, long tick, String thread, int location, boolean write, long offset, long bytes) {}

    void add(Run run);
}
