package dev.jshmem.knem;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Each thread's memory for one system call: CMA's two iovecs, then knem's iovec and argument. */
final class Scratch {
    static final int CMA_LOCAL_OFFSET = 0;
    static final int CMA_REMOTE_OFFSET = 16;
    static final int IOVEC_OFFSET = 32;
    static final int ARGUMENT_OFFSET = 48;
    static final int ARGUMENT_BYTES = 64;

    private static final ThreadLocal<MemorySegment> SEGMENTS = new ThreadLocal<>() {
        @Override
        protected MemorySegment initialValue() {
            return Arena.ofAuto().allocate(ARGUMENT_OFFSET + ARGUMENT_BYTES, Long.BYTES);
        }
    };

    private Scratch() {}

    static MemorySegment current() {
        return SEGMENTS.get();
    }

    /** Writes a {@code struct iovec}, which knem's segments match, and returns its address. */
    static long iovec(long at, long base, long bytes) {
        Memory.setLong(at, base);
        Memory.setLong(at + Long.BYTES, bytes);
        return at;
    }
}
