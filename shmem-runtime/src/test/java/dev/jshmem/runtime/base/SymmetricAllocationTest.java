package dev.jshmem.runtime.base;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SymmetricAllocationTest {
    /** As for threads that checked the allocation just before it ended. */
    @Test
    void threadsThatRaceForTheFirstSegmentOfAnEndedAllocationGetDeadOnes() throws InterruptedException {
        SymmetricAllocation[] ended = Stream.generate(() -> new SymmetricAllocation(null, null, 0, null, 8, 8, false))
                .limit(20_000)
                .peek(SymmetricAllocation::end)
                .toArray(SymmetricAllocation[]::new);
        long[] alive = new long[2];
        Thread[] threads = IntStream.range(0, alive.length)
                .mapToObj(number -> Thread.ofPlatform().start(() -> {
                    for (SymmetricAllocation allocation : ended) {
                        alive[number] += allocation.segment(4096, 8).scope().isAlive() ? 1 : 0;
                    }
                }))
                .toArray(Thread[]::new);
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(0, alive[0] + alive[1]);
    }
}
