package dev.jshmem.suite.harness;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.linux.Machine;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.BitSet;

/** Keeps the calling platform thread, and the threads that it starts, on one CPU until it is closed. */
public final class CpuPin implements AutoCloseable {
    @SuppressWarnings("restricted")
    private static final MethodHandle SET_AFFINITY = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("sched_setaffinity"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS));

    private final BitSet allowed = Machine.allowedCpus();

    /** Successive numbers get different CPUs, as far as the thread is allowed several. */
    public CpuPin(int number) {
        BitSet one = new BitSet();
        one.set(allowed.stream().toArray()[number % allowed.cardinality()]);
        allow(one);
    }

    @Override
    public void close() {
        allow(allowed);
    }

    private static void allow(BitSet cpus) {
        int result;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, cpus.toLongArray());
            result = (int) SET_AFFINITY.invokeExact(0, mask.byteSize(), mask);
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
        assertEquals(0, result, "sched_setaffinity to " + cpus);
    }
}
