package dev.jshmem.btl.tcp.socket;

import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;
import static dev.jshmem.linux.KernelConstants.POLLIN;
import static dev.jshmem.linux.KernelConstants.POLLOUT;

import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import dev.jshmem.linux.TimerDescriptor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A level-triggered epoll set, with an eventfd for wake-ups and a timer in it. Each socket has a token: its peer's
 * number once it is connected, and {@link #SETTING_UP} plus its descriptor before that.
 */
public final class TcpPoller {
    public static final int READABLE = POLLIN;
    public static final int WRITABLE = POLLOUT;

    public static final long WAKE_UP = -1;
    public static final long TIMER = -2;
    public static final long SETTING_UP = 1L << 32;

    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;

    /** The offset of the token in a struct epoll_event, which is packed on x86-64 alone. */
    private static final int TOKEN = System.getProperty("os.arch").equals("aarch64") ? 8 : 4;

    private static final int EVENT_BYTES = TOKEN + Long.BYTES;
    private static final int MAX_EVENTS = 64;

    /** The result of one wait. Each thread that may wait at the same time needs its own. */
    public static final class Events {
        private final MemorySegment memory = Arena.ofAuto().allocate((long) MAX_EVENTS * EVENT_BYTES, Long.BYTES);

        public Events() {}

        public int flags(int index) {
            return Memory.getInt(memory.address() + (long) index * EVENT_BYTES);
        }

        public long token(int index) {
            return Memory.getLong(memory.address() + (long) index * EVENT_BYTES + TOKEN);
        }
    }

    /** The argument of whichever synchronized method runs. */
    private final MemorySegment argument = Arena.ofAuto().allocate(EVENT_BYTES, Long.BYTES);

    // After close these are -1, so that a late call cannot reach a descriptor that was reused.
    private long epoll = -1;
    private long wakeUp = -1;

    private final TimerDescriptor timer = new TimerDescriptor();

    public TcpPoller() {
        try {
            epoll = Syscall.EPOLL_CREATE1.check(Syscall.EPOLL_CREATE1.call(O_CLOEXEC, 0, 0));
            wakeUp = Syscall.EVENTFD2.check(Syscall.EVENTFD2.call(0, O_CLOEXEC | O_NONBLOCK, 0));
            Syscall.EPOLL_CTL.check(control(ADD, wakeUp, READABLE, WAKE_UP));
            Syscall.EPOLL_CTL.check(control(ADD, timer.descriptor(), READABLE, TIMER));
        } catch (ErrnoException e) {
            close();
            throw e;
        }
    }

    /** Adds a socket that is being set up, or closes it and throws. */
    public void add(TcpSocket socket, int interest) {
        long result = control(ADD, socket.descriptor(), interest, SETTING_UP + socket.descriptor());
        if (result < 0) {
            socket.close();
            Syscall.EPOLL_CTL.check(result);
        }
    }

    public void modify(TcpSocket socket, int interest, long token) {
        control(MODIFY, socket.descriptor(), interest, token);
    }

    /** Closing alone would leave it in the set while a child process, between fork and exec, holds a copy. */
    public void removeAndClose(TcpSocket socket) {
        control(DELETE, socket.descriptor(), 0, 0);
        socket.close();
    }

    /** Returns the number of events. */
    public int await(Events events, long timeoutMillis) {
        return (int) Math.max(
                0, Syscall.EPOLL_PWAIT.callWithoutErrno(epoll, events.memory.address(), MAX_EVENTS, timeoutMillis, 0));
    }

    /** Ends the current or the next wait, with the token {@link #WAKE_UP}. */
    public synchronized void wake() {
        Memory.setLong(argument.address(), 1);
        Syscall.WRITE.callWithoutErrno(wakeUp, argument.address(), Long.BYTES, 0, 0);
    }

    /** Fires once, after less than a second. */
    public void startTimer(long nanos) {
        timer.start(nanos);
    }

    /** Resets {@link #WAKE_UP} or {@link #TIMER}, which is otherwise reported again. */
    public synchronized void acknowledge(long token) {
        if (token == TIMER) {
            timer.acknowledge();
        } else {
            Syscall.READ.callWithoutErrno(wakeUp, argument.address(), Long.BYTES, 0, 0);
        }
    }

    public synchronized void close() {
        for (long descriptor : new long[] {epoll, wakeUp}) {
            Syscall.CLOSE.call(descriptor, 0, 0);
        }
        epoll = -1;
        wakeUp = -1;
        timer.close();
    }

    private synchronized long control(int operation, long descriptor, int interest, long token) {
        Memory.setInt(argument.address(), interest);
        Memory.setLong(argument.address() + TOKEN, token);
        return operation == ADD // only adding can fail
                ? Syscall.EPOLL_CTL.call(epoll, operation, descriptor, argument.address(), 0, 0)
                : Syscall.EPOLL_CTL.callWithoutErrno(epoll, operation, descriptor, argument.address(), 0);
    }
}
