package dev.jshmem.benchmarks.compare;

import java.lang.foreign.Arena;

/**
 * A virtual machine may hand pages that have been free for two seconds back to its host. Touching them then takes many
 * times as long, which would be charged to whichever side's job came first.
 */
final class FreeMemory {
    /** More than any job here takes. */
    private static final long BYTES = 5L << 29;

    private FreeMemory() {}

    /** Touches that much memory, and frees it again. */
    static void refresh() {
        try (Arena arena = Arena.ofConfined()) {
            // The JVM's limit is a quarter of the machine's memory.
            arena.allocate(Math.min(BYTES, Runtime.getRuntime().maxMemory() / 2));
        }
    }
}
