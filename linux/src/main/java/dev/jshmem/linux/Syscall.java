package dev.jshmem.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Locale;

/**
 * The system calls in use, with their numbers on x86-64 and AArch64.
 *
 * <p>All go through the C library's {@code syscall}, because each further signature costs about 13 ms to link. For the
 * same reason, each form of the call is linked on its first use.
 */
public enum Syscall {
    READ(0, 63),
    WRITE(1, 64),
    CLOSE(3, 57),
    MMAP(9, 222),
    MUNMAP(11, 215),
    RT_SIGACTION(13, 134),
    IOCTL(16, 29),
    SCHED_YIELD(24, 124),
    MADVISE(28, 233),
    GETPID(39, 172),
    SOCKET(41, 198),
    CONNECT(42, 203),
    SENDTO(44, 206),
    RECVFROM(45, 207),
    SENDMSG(46, 211),
    RECVMSG(47, 212),
    SHUTDOWN(48, 210),
    BIND(49, 200),
    LISTEN(50, 201),
    GETSOCKNAME(51, 204),
    SETSOCKOPT(54, 208),
    GETSOCKOPT(55, 209),
    WAIT4(61, 260),
    KILL(62, 129),
    FTRUNCATE(77, 46),
    PRCTL(157, 167),
    GETTID(186, 178),
    FUTEX(202, 98),
    SCHED_GETAFFINITY(204, 123),
    EPOLL_CTL(233, 21),
    TGKILL(234, 131),
    OPENAT(257, 56),
    PPOLL(271, 73),
    EPOLL_PWAIT(281, 22),
    TIMERFD_CREATE(283, 85),
    TIMERFD_SETTIME(286, 86),
    ACCEPT4(288, 242),
    EVENTFD2(290, 19),
    EPOLL_CREATE1(291, 20),
    PRLIMIT(302, 261),
    PROCESS_VM_READV(310, 270),
    PROCESS_VM_WRITEV(311, 271),
    GETRANDOM(318, 278),
    MEMFD_CREATE(319, 279);

    private final int number;

    Syscall(int x86, int arm) {
        this.number = Platform.IS_AARCH64 ? arm : x86;
    }

    /** Makes the call and returns its result, or the negated errno. */
    public long call(long a, long b, long c, long d, long e, long f) {
        MemorySegment state = Plain.STATE.get();
        try {
            return orErrno((long) Plain.HANDLE.invokeExact(state, (long) number, a, b, c, d, e, f), state);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** As the six-argument form, for calls that take three or fewer. */
    public long call(long a, long b, long c) {
        return call(a, b, c, 0, 0, 0);
    }

    /**
     * As {@link #call}, with 0 as the sixth argument. The native segment {@code held} cannot be freed meanwhile: a
     * thread that tries to close its arena gets an exception.
     *
     * @throws IllegalStateException if the segment is closed
     * @throws WrongThreadException if it is confined to another thread
     */
    public long callHolding(MemorySegment held, long a, long b, long c, long d, long e) {
        if (held.scope().equals(MemorySegment.NULL.scope())) {
            return call(a, b, c, d, e, 0);
        }
        MemorySegment state = Plain.STATE.get();
        try {
            return orErrno((long) Holding.HANDLE.invokeExact(state, (long) number, a, b, c, d, e, 0L, held), state);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Returns the result, or -1. The sixth argument is 0. Use it where nothing may be allocated: the forms that capture
     * errno allocate on each call, until the JIT has optimized them.
     */
    public long callWithoutErrno(long a, long b, long c, long d, long e) {
        return callHoldingWithoutErrno(MemorySegment.NULL, a, b, c, d, e);
    }

    /** As {@link #callWithoutErrno}, and holds a segment as {@link #callHolding} does. */
    public long callHoldingWithoutErrno(MemorySegment held, long a, long b, long c, long d, long e) {
        try {
            return (long) WithoutErrno.HANDLE.invokeExact((long) number, a, b, c, d, e, 0L, held);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Makes the forms without errno safe to call when the heap is full. The JDK generates a class for a method handle
     * at its 128th call, and without heap for that, every call from then on would throw. So this makes those calls now.
     */
    public static void prepareCallsWithoutErrno() {
        for (int call = 0; call < 128; call++) {
            GETPID.callWithoutErrno(0, 0, 0, 0, 0);
        }
    }

    /**
     * As {@link #call}, for a send or a receive on a segment that may be a Java array. The collector cannot run
     * meanwhile, so the call must not block and the segment must be of modest size.
     */
    public long callPinning(long descriptor, MemorySegment memory, long flags) {
        MemorySegment state = Plain.STATE.get();
        try {
            long bytes = memory.byteSize();
            return orErrno(
                    (long) Pinning.HANDLE.invokeExact(state, (long) number, descriptor, memory, bytes, flags, 0L, 0L),
                    state);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Passes a result of this call through, or throws if it is a negated errno. */
    public long check(long result) {
        if (result < 0) {
            throw new ErrnoException(name().toLowerCase(Locale.ROOT), (int) -result);
        }
        return result;
    }

    private static long orErrno(long result, MemorySegment state) {
        return result == -1 ? -state.get(JAVA_INT, 0) : result;
    }

    private RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof RuntimeException exception) {
            return exception;
        }
        throw thrown instanceof Error error ? error : new LinkageError(name(), thrown);
    }

    /** Asks the C library, with the signature of {@link #call}, which is linked anyway. C ignores the arguments. */
    static int pageBytes() {
        try {
            return (int) (long) Plain.link("getpagesize").invokeExact(Plain.STATE.get(), 0L, 0L, 0L, 0L, 0L, 0L, 0L);
        } catch (Throwable thrown) {
            throw new LinkageError("getpagesize", thrown);
        }
    }

    private static MethodHandle link(FunctionDescriptor signature, Linker.Option... options) {
        return link("syscall", signature, options);
    }

    /** Every call passes here first, so none is made on a platform that an entry point has failed to refuse. */
    @SuppressWarnings("restricted")
    private static MethodHandle link(String function, FunctionDescriptor signature, Linker.Option... options) {
        String refusal = Platform.refusal();
        if (refusal != null) {
            throw new LinkageError(refusal);
        }
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(function), signature, options);
    }

    /** The call's number and its six arguments. */
    private static FunctionDescriptor sevenWords() {
        return FunctionDescriptor.of(
                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    /** C ignores the extra argument, but the linker checks that segment and keeps it open during the call. */
    private static FunctionDescriptor sevenWordsAndSegment() {
        return sevenWords().appendArgumentLayouts(ADDRESS);
    }

    private static final class Plain {
        /** On Linux the captured state holds errno alone. */
        static final ThreadLocal<MemorySegment> STATE = new ThreadLocal<>() {
            @Override
            protected MemorySegment initialValue() {
                return Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
            }
        };

        static final MethodHandle HANDLE = link("syscall");

        static MethodHandle link(String function) {
            return Syscall.link(
                    function, sevenWords(), Linker.Option.captureCallState("errno"), Linker.Option.firstVariadicArg(1));
        }
    }

    private static final class Holding {
        static final MethodHandle HANDLE = link(
                sevenWordsAndSegment(), Linker.Option.captureCallState("errno"), Linker.Option.firstVariadicArg(1));
    }

    private static final class WithoutErrno {
        static final MethodHandle HANDLE = link(sevenWordsAndSegment(), Linker.Option.firstVariadicArg(1));
    }

    private static final class Pinning {
        static final MethodHandle HANDLE = link(
                FunctionDescriptor.of(
                        JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.critical(true),
                Linker.Option.captureCallState("errno"),
                Linker.Option.firstVariadicArg(1));
    }
}
