package dev.jshmem.btl.nic;

import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;
import static dev.jshmem.linux.KernelConstants.POLLIN;

import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One thread's sleep until one of a few descriptors is readable. Any thread may wake it. Nothing here allocates. */
public final class DescriptorSleep {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int POLLFD_BYTES = 8;
    private static final int POLLFD_EVENTS = 4;
    private static final int POLLFD_REVENTS = 6;

    // Offsets in the memory. It ends with a struct pollfd for the eventfd, and one for each descriptor.
    private static final int TIMEOUT = 0;
    private static final int ONE = 16;
    private static final int COUNT = 24;
    private static final int ENTRIES = 32;

    private final MemorySegment memory;
    private final int wakeUp;
    private boolean closed;

    /** The descriptors stay the caller's. */
    public DescriptorSleep(int... descriptors) {
        memory = Arena.ofAuto().allocate(ENTRIES + (descriptors.length + 1L) * POLLFD_BYTES, Long.BYTES);
        wakeUp = (int) Syscall.EVENTFD2.check(Syscall.EVENTFD2.call(0, O_CLOEXEC | O_NONBLOCK, 0));
        for (int index = -1; index < descriptors.length; index++) {
            Memory.setInt(entry(index), index < 0 ? wakeUp : descriptors[index]);
            Memory.set(Short.BYTES, entry(index) + POLLFD_EVENTS, POLLIN);
        }
        Memory.setLong(memory.address() + ONE, 1);
    }

    /** Watches the first {@code count} descriptors. Returns false if the time was up, or a signal came. */
    public boolean await(long timeoutNanos, int count) {
        long timeout = memory.address() + TIMEOUT;
        Memory.setLong(timeout, timeoutNanos / NANOS_PER_SECOND);
        Memory.setLong(timeout + Long.BYTES, timeoutNanos % NANOS_PER_SECOND);
        if (Syscall.PPOLL.callWithoutErrno(entry(-1), count + 1L, timeout, 0, 0) <= 0) {
            return false;
        }
        if (isReady(-1)) {
            Syscall.READ.callWithoutErrno(wakeUp, memory.address() + COUNT, Long.BYTES, 0, 0);
        }
        return true;
    }

    /** After an {@link #await} that watched the descriptor with this index, and returned true. */
    public boolean isReady(int index) {
        return Memory.get(Short.BYTES, entry(index) + POLLFD_REVENTS) != 0;
    }

    /** Ends the current or the next sleep. */
    public synchronized void wake() {
        if (!closed) {
            Syscall.WRITE.callWithoutErrno(wakeUp, memory.address() + ONE, Long.BYTES, 0, 0);
        }
    }

    public synchronized void close() {
        if (!closed) {
            closed = true;
            Syscall.CLOSE.call(wakeUp, 0, 0);
        }
    }

    private long entry(int index) {
        return memory.address() + ENTRIES + (index + 1L) * POLLFD_BYTES;
    }
}
