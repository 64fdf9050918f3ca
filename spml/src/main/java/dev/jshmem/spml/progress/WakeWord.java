package dev.jshmem.spml.progress;

import dev.jshmem.linux.Futex;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.Health;
import java.lang.invoke.VarHandle;

/**
 * A 32-bit word in shared memory on which threads of any process can sleep. The 32 bits after it count the sleepers, so
 * that a writer makes no system call when there are none. The pair is aligned to 8 bytes.
 */
public final class WakeWord {
    private static final int BYTES = Integer.BYTES;

    private WakeWord() {}

    /** Stores a value, and wakes the sleepers. */
    public static void set(long word, int value) {
        Memory.setRelease(BYTES, word, value);
        VarHandle.fullFence();
        if (Memory.getAcquire(BYTES, word + BYTES) > 0) {
            Futex.wakeAll(word);
        }
    }

    /**
     * Changes the word from 0 to 1, and wakes the sleepers. One atomic does both the store and the read of the count, so
     * a spinning reader cannot take the cache line away between them. Every supported CPU is little-endian.
     */
    public static void raise(long word) {
        if (Memory.getAndAdd(Long.BYTES, word, 1) >>> Integer.SIZE != 0) {
            Futex.wakeAll(word);
        }
    }

    /** Sleeps until the word changes or the time is up, unless the condition is met. It may return early. */
    static void sleepUnlessMet(long word, Condition condition, long subject, long value, long nanos, Health health) {
        int seen = (int) Memory.getAcquire(BYTES, word);
        if (!condition.isMet(subject, value)) { // if it is met later, the word is no longer what was seen
            Memory.getAndAdd(BYTES, word + BYTES, 1);
            Futex.await(word, seen, nanos);
            health.checkNotFinalized(); // the next job may have unmapped the word by now
            Memory.getAndAdd(BYTES, word + BYTES, -1);
        }
    }
}
