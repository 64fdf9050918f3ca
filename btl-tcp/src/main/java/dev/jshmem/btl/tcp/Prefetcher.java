package dev.jshmem.btl.tcp;

import dev.jshmem.linux.Memory;

/**
 * Brings memory into the cache. It collects the addresses first, since a CPU overlaps only the misses of loads that are a
 * few instructions apart. One thread uses it at a time.
 */
final class Prefetcher {
    private final long[] addresses = new long[64];
    private int count;

    /** Java has no prefetch instruction. Storing what was loaded keeps the JIT from dropping the loads. */
    @SuppressWarnings("UnusedVariable")
    private long loaded;

    /** The address must stay readable until the next {@link #loadAll()}. */
    void add(long address) {
        addresses[count++] = address;
        if (count == addresses.length) {
            loadAll();
        }
    }

    void loadAll() {
        int pending = count;
        count = 0;
        long sum = 0;
        for (int index = 0; index < pending; index++) {
            sum += Memory.get(Byte.BYTES, addresses[index]);
        }
        loaded = sum;
    }
}
