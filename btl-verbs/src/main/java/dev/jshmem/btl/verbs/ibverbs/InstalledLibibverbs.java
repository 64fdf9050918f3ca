package dev.jshmem.btl.verbs.ibverbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls into libibverbs. All its arguments are integers and pointers, which x86-64 and AArch64 pass in registers. So one
 * signature serves for set-up and one for the data path; linking more would slow the start.
 */
@SuppressWarnings("restricted")
final class InstalledLibibverbs implements Libibverbs {
    /** The name without a version comes only with the development package. */
    private static final String NAME = "libibverbs.so.1";

    private static final int MAX_ARGUMENTS = 6;

    private static final MethodHandle SET_UP = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    private static final MethodHandle DATA_PATH =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup symbols;

    InstalledLibibverbs() throws UnusableDeviceException {
        try {
            symbols = SymbolLookup.libraryLookup(NAME, Arena.global());
        } catch (IllegalArgumentException e) {
            throw Libibverbs.noDevice(
                    NAME + " cannot be loaded. Install rdma-core (on Debian, libibverbs1 and ibverbs-providers)");
        }
        if (symbols.find(QUERY_GID).isEmpty()) {
            throw UnusableDeviceException.broken(NAME + " is too old. Install rdma-core 32 or newer");
        }
    }

    @Override
    public int dataPath(MemorySegment function, long a, long b, long c) {
        try {
            return (int) DATA_PATH.invokeExact(function, a, b, c);
        } catch (Throwable impossible) {
            throw new LinkageError(NAME, impossible);
        }
    }

    @Override
    public MemorySegment find(String function) {
        return symbols.findOrThrow(function);
    }

    @Override
    public long create(String function, long... arguments) {
        return call(function, true, arguments);
    }

    @Override
    public int attempt(String function, long... arguments) {
        return (int) call(function, false, arguments);
    }

    private long call(String function, boolean pointer, long[] arguments) {
        long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        MemorySegment target = find(function);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
            long result;
            try {
                result = (long) SET_UP.invokeExact(target, errno, a[0], a[1], a[2], a[3], a[4], a[5]);
            } catch (Throwable impossible) {
                throw new LinkageError(function, impossible);
            }
            if (pointer && result == 0) {
                throw new ErrnoException(function, errno.get(JAVA_INT, 0));
            }
            return result;
        }
    }
}
