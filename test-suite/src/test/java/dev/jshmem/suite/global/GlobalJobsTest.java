package dev.jshmem.suite.global;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.JobFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GatherPlan;
import dev.jshmem.global.GlobalLongs;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What needs a job of its own: long arrays, a fixed heap, and members that give up. */
@Timeout(300)
class GlobalJobsTest {
    /** Several times every stage, batch and piece. */
    @Test
    void longTransfersCrossEveryScratchBuffer(@TempDir Path directory) {
        int length = 900_001;
        long[] values = new SplittableRandom(1).longs(length).toArray();
        long[] indices =
                new SplittableRandom(2).longs(50_000, 0, length).distinct().toArray();
        long[] picked = Arrays.stream(indices).map(index -> values[(int) index]).toArray();
        Shmem.run(3, shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.cyclic(length, 3));
            if (shmem.myPe() == 0) {
                array.put(0, values, 0, length);
                shmem.quiet();
                array.scatter(indices, new long[indices.length]);
                shmem.quiet();
                array.scatterAdd(indices, picked);
            }
            for (Distribution next : List.of(
                    Distribution.blockCyclic(length, 3, 3),
                    Distribution.ofLengths(1, length - 1, 0),
                    Distribution.blockCyclic(length, 20_000, 3),
                    Distribution.blockCyclic(length, 1000, 3))) {
                GlobalLongs old = array;
                array = old.redistribute(next);
                old.free();
                int from = 1 + 997 * shmem.myPe();
                long[] seen = new long[length];
                array.getInto(from, seen, from, length - from);
                assertEquals(-1, Arrays.mismatch(values, from, length, seen, from, length), next.toString());
                array.gather(indices, seen);
                assertArrayEquals(picked, Arrays.copyOf(seen, indices.length));
            }
            array.save(directory.resolve("long.npy"));
            GlobalLongs loaded = GlobalLongs.load(shmem.world(), directory.resolve("long.npy"));
            long[] seen = new long[length];
            loaded.getInto(0, seen, 0, length);
            assertArrayEquals(values, seen);
        });
    }

    /** The heap holds a few plans at a time. */
    @Test
    void thePlansMemoryReturns() {
        Shmem.run(2, Map.of("symmetric_size", "1m"), shmem -> {
            long[] all = LongStream.range(0, 10_000).toArray();
            for (int arrays = 0; arrays < 10; arrays++) {
                GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(all.length, 2));
                for (int plans = 0; plans < 8; plans++) {
                    try (GatherPlan<long[]> plan = array.planGather(all)) {
                        plan.start();
                    }
                }
                array.planGather(all).start();
                array.free();
            }
            assertEquals(1 << 20, shmem.allocateBytes(1 << 20).length());
        });
    }

    @Test
    void anExceptionComesOutOfAPlanThatANeighbourAwaits() {
        RuntimeException original = new IllegalArgumentException("the program's own");
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(2, 2));
                    try (GatherPlan<long[]> plan = array.planGather(new long[] {0, 1})) {
                        if (shmem.myPe() == 1) {
                            throw original;
                        }
                        plan.start();
                        plan.finishInto(new long[2], 0);
                    }
                }));
        assertEquals(1, failure.pe());
        assertSame(original, failure.getCause());
    }

    /** PE 1 takes from PE 0 and gives to PE 2, and stops after one round. The giver has two more in its buffers. */
    @Test
    void neighboursOfAClosedPlanThrowAndTheJobGoesOn() {
        Shmem.run(3, shmem -> {
            int me = shmem.myPe();
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.block(3, 3));
            try (GatherPlan<long[]> plan = array.planGather(new long[] {Math.max(0, me - 1)})) {
                Runnable round = () -> {
                    plan.start();
                    plan.finishInto(new long[1], 0);
                };
                for (int good = me == 0 ? 3 : 1; good > 0; good--) {
                    round.run();
                }
                if (me != 1) {
                    String message =
                            assertThrows(ShmemException.class, round::run).getMessage();
                    assertTrue(message.contains("PE 1 has closed the plan without its share of round 2"), message);
                    assertThrows(IllegalStateException.class, plan::start);
                }
            }
            array.free();
        });
    }

    @Test
    void repeatedCallsAllocateNothing() {
        Shmem.run(2, shmem -> {
            GlobalLongs array = GlobalLongs.allocate(shmem.world(), Distribution.cyclic(100, 2));
            long[] indices = {1, 8, 5, 2, 8};
            long[] values = new long[50];
            GatherPlan<long[]> plan = array.planGather(indices);
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            int rounds = 2000;
            long least = Long.MAX_VALUE;
            for (int lap = 0; lap < 20 && shmem.world().reduceLong(Reduction.MAX, least) >= rounds; lap++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int round = 0; round < rounds; round++) {
                    plan.start();
                    values[0] = array.get(round % 100);
                    array.getInto(3, values, 0, values.length);
                    array.gather(indices, values);
                    plan.finishInto(values, 0);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertTrue(least < rounds, least + " bytes in " + rounds + " rounds");
        });
    }
}
