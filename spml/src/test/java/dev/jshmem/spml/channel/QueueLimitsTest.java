package dev.jshmem.spml.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueLimitsTest {
    private final QueueLimits limits = new QueueLimits(2, 8000);

    @ParameterizedTest
    @CsvSource({"2, 1024", "64, 256", "10000, 16"})
    void thePeersShareAChannelsOperations(int pes, int most) {
        assertEquals(most, new QueueLimits(pes, 8000).mostOperations());
    }

    @Test
    void collectedBuffersMayTakeAnEighthOfTheHeap() {
        limits.add(600);
        assertTrue(limits.hasRoomFor(400));
        assertFalse(limits.hasRoomFor(401));
        limits.add(5000);
        assertTrue(limits.hasRoomFor(0), "a flag, or a symmetric buffer");
        limits.remove(5000);
        assertTrue(limits.hasRoomFor(400));
    }

    @Test
    void oneBufferAloneMayBeOfAnySize() {
        limits.add(0);
        assertTrue(limits.hasRoomFor(5000));
    }

    @Test
    void whenAllQueuesHoldTooManyEachKeepsAFew() {
        for (int operation = 0; operation < QueueLimits.MAX_IN_ALL; operation++) {
            limits.add(0);
        }
        assertEquals(16, limits.mostOperations());
        limits.remove(0);
        assertEquals(1024, limits.mostOperations());
    }
}
