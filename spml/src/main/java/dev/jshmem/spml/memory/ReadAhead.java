package dev.jshmem.spml.memory;

/**
 * Loading the elements of several atomics before the first is done. Plain loads overlap their cache misses, while on many
 * CPUs an atomic instruction waits out its own.
 */
public final class ReadAhead {
    /** How many elements are loaded at a time. */
    public static final int ELEMENTS = 128;

    @SuppressWarnings("UnusedVariable")
    private static long kept;

    private ReadAhead() {}

    /**
     * Takes the sum of the bytes that were loaded. Java has no prefetch instruction, and the JIT drops a load whose value is
     * not used. No sum of bytes equals {@code Long.MIN_VALUE}, so the store never happens, but the JIT cannot know that.
     */
    public static void keep(long sum) {
        if (sum == Long.MIN_VALUE) {
            kept = sum;
        }
    }
}
