package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricArray;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** More threads than bounce buffers get blocks, so the blocks of one call come partly by CMA and partly in messages. */
class BlocksGetTest {
    @Test
    void aBlockingGetReturnsWithEveryBlockWhateverItsProtocol() throws Exception {
        ProcessJob.run(Configuration.EXPOSED_CMA, 2, Map.of(), Scenario.class).assertSuccess();
    }

    static final class Scenario {
        private static final int THREADS = 48;
        private static final int BLOCKS = 4;
        private static final int BLOCK_BYTES = 64 << 10;

        /** How often a block must have found no bounce buffer. */
        private static final int SHORTAGES = 3000;

        private Scenario() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Map<Type, SymmetricArray<?>> arrays = new EnumMap<>(Type.class);
                for (Type type : Type.values()) {
                    arrays.put(type, Memory.EXPOSED.allocate(shmem, type, 2L * BLOCKS * BLOCK_BYTES / type.width));
                    arrays.get(type).segment().fill((byte) 1);
                }
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    getFromManyThreads(shmem, arrays);
                }
            });
        }

        private static void getFromManyThreads(Shmem shmem, Map<Type, SymmetricArray<?>> arrays) throws Exception {
            AtomicBoolean enough = new AtomicBoolean();
            List<FutureTask<Void>> threads = new ArrayList<>();
            while (threads.size() < THREADS) {
                arrays.forEach((type, array) -> threads.add(Pe.spawn(0, () -> getUntil(enough, type, array))));
            }
            Eventually.holds(
                    "bounce buffers have run short",
                    () -> shmem.counters().get("vader.bounce.shortages") >= SHORTAGES
                            || threads.stream().anyMatch(FutureTask::isDone));
            enough.set(true);
            for (FutureTask<Void> thread : threads) {
                Eventually.returns("a get", thread);
            }
            Map<String, Long> counters = shmem.counters();
            assertTrue(counters.get("cma.get") > 0 && counters.get("send.get") > 0, counters.toString());
        }

        private static void getUntil(AtomicBoolean enough, Type type, SymmetricArray<?> array) {
            int block = BLOCK_BYTES / type.width;
            Object into = type.newArray(BLOCKS * block);
            MemorySegment bytes = Type.memoryOf(into);
            while (!enough.get()) {
                Api.call(array, "getBlocksInto", 0, 2 * block, into, block, block, BLOCKS, 1);
                for (long last = BLOCK_BYTES - 1; last < bytes.byteSize(); last += BLOCK_BYTES) {
                    assertEquals(1, bytes.get(ValueLayout.JAVA_BYTE, last), "the end of a block");
                    bytes.set(ValueLayout.JAVA_BYTE, last, (byte) 0);
                }
            }
        }
    }
}
