package dev.jshmem.linux;

import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A timerfd, which ends another thread's sleep later without waking it now. For any thread. Its use allocates nothing. */
public final class TimerDescriptor {
    private static final int CLOCK_MONOTONIC = 1;
    private static final int ITIMERSPEC_BYTES = 32;
    private static final int ITIMERSPEC_NANOS = 24;

    private final MemorySegment argument = Arena.ofAuto().allocate(ITIMERSPEC_BYTES, Long.BYTES);

    /** After the close it is -1, so that a late call cannot reach a descriptor that was reused. */
    private int descriptor;

    public TimerDescriptor() {
        descriptor = (int)
                Syscall.TIMERFD_CREATE.check(Syscall.TIMERFD_CREATE.call(CLOCK_MONOTONIC, O_CLOEXEC | O_NONBLOCK, 0));
    }

    public synchronized int descriptor() {
        return descriptor;
    }

    /** Makes the descriptor readable once, after less than a second. */
    public synchronized void start(long nanos) {
        Memory.zero(argument.address(), ITIMERSPEC_BYTES);
        Memory.setLong(argument.address() + ITIMERSPEC_NANOS, nanos);
        Syscall.TIMERFD_SETTIME.callWithoutErrno(descriptor, 0, argument.address(), 0, 0);
    }

    /** Makes it unreadable again. */
    public synchronized void acknowledge() {
        Syscall.READ.callWithoutErrno(descriptor, argument.address(), Long.BYTES, 0, 0);
    }

    public synchronized void close() {
        Syscall.CLOSE.call(descriptor, 0, 0);
        descriptor = -1;
    }
}
