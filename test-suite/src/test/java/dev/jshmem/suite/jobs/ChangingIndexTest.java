package dev.jshmem.suite.jobs;

import static dev.jshmem.suite.harness.Api.call;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricArray;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another thread changes an index during a call. That race is the program's, so either element may get the add. */
class ChangingIndexTest {
    private static final VarHandle INDEX = MethodHandles.arrayElementVarHandle(long[].class);

    /** Enough for the operands of each element to be combined. */
    private static final int COUNT = 2048;

    private static final int CALLS = 4000;

    @ParameterizedTest
    @EnumSource(names = {"INTS", "LONGS", "FLOATS", "DOUBLES"})
    void aScatterAddAddsEachOfItsOperandsOnceAndNoOther(Type type) {
        Shmem.run(1, shmem -> {
            SymmetricArray<?> array = Memory.HEAP.allocate(shmem, type, 2);
            SymmetricArray<?> other = Memory.HEAP.allocate(shmem, type, 2);
            long[] steady = new long[COUNT];
            long[] changing = new long[COUNT];
            int[] pes = new int[COUNT];
            Object ones = repeated(type, 1);
            Object threes = repeated(type, 3);
            AtomicBoolean done = new AtomicBoolean();
            Thread changer = Thread.ofPlatform().start(() -> {
                for (long turn = 0; !done.get(); turn++) {
                    INDEX.setOpaque(changing, 0, turn & 1);
                }
            });
            try {
                for (int i = 0; i < CALLS; i++) {
                    call(other, "scatterAdd", steady, threes, pes);
                    call(array, "scatterAdd", changing, ones, pes);
                    shmem.quiet();
                    assertEquals((i + 1L) * COUNT, element(array, 0) + element(array, 1));
                }
            } finally {
                done.set(true);
                changer.join();
            }
        });
    }

    private static Object repeated(Type type, double value) {
        return type.arrayOf(DoubleStream.generate(() -> value).limit(COUNT).toArray());
    }

    private static long element(SymmetricArray<?> array, int index) {
        return ((Number) call(array, "getLocal", index)).longValue();
    }
}
