package dev.jshmem.spml.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueLimitsTest {
    private final QueueLimits limits = new QueueLimits(2, 8000);

    @ParameterizedTest
    @CsvSource({"2, 1024", "64, 256", "10000, 16"})
    void thePeersShareAChannelsOperations(int pes, int most) {
        assertEquals(most, new QueueLimits(pes, 8000).mostOperations(0));
    }

    @Test
    void pastAnEighthOfTheHeapACollectedBufferWaitsForAllEarlierOperations() {
        limits.add(600);
        assertEquals(1024, limits.mostOperations(400));
        assertEquals(1, limits.mostOperations(401));
        limits.add(5000);
        assertEquals(1024, limits.mostOperations(0), "a flag, or a symmetric buffer");
        limits.remove(5000);
        assertEquals(1024, limits.mostOperations(400));
    }

    @Test
    void whenAllQueuesHoldTooManyEachKeepsAFew() {
        for (int operation = 0; operation < QueueLimits.MAX_IN_ALL; operation++) {
            limits.add(0);
        }
        assertEquals(16, limits.mostOperations(0));
        limits.remove(0);
        assertEquals(1024, limits.mostOperations(0));
    }
}
