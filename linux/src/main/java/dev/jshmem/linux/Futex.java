package dev.jshmem.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on a 32-bit word of memory that processes share. Only the first calls allocate. */
public final class Futex {
    private static final int WAIT = 0;
    private static final int WAKE = 1;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private static final ThreadLocal<MemorySegment> TIMESPEC = new ThreadLocal<>() {
        @Override
        protected MemorySegment initialValue() {
            return Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);
        }
    };

    private Futex() {}

    /** Sleeps while the word holds {@code expected}, for at most this long. It may return early. */
    public static void await(long address, int expected, long timeoutNanos) {
        long timespec = TIMESPEC.get().address();
        Memory.setLong(timespec, timeoutNanos / NANOS_PER_SECOND);
        Memory.setLong(timespec + Long.BYTES, timeoutNanos % NANOS_PER_SECOND);
        Syscall.FUTEX.callWithoutErrno(address, WAIT, expected, timespec, 0);
    }

    public static void wakeAll(long address) {
        Syscall.FUTEX.callWithoutErrno(address, WAKE, Integer.MAX_VALUE, 0, 0);
    }
}
