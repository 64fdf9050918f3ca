package dev.jshmem.runtime.mailbox;

import static dev.jshmem.runtime.mailbox.FlushPolicy.BUSY_TURNS;
import static dev.jshmem.runtime.mailbox.FlushPolicy.PACKING_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlushPolicyTest {
    private long now;
    private final FlushPolicy policy = new FlushPolicy(() -> now);

    @Test
    void oneWaitKeepsFlushingAndTheNextOnesPackForAWhile() {
        assertTrue(policy.flushesInSend(true));
        assertTrue(policy.flushesInSend(true));
        policy.sendReturns();
        now = PACKING_NANOS - 1;
        assertFalse(policy.flushesInSend(true));
        assertTrue(policy.flushesInFinish(true));
        policy.sendReturns();
        now = PACKING_NANOS;
        assertTrue(policy.flushesInSend(true), "short waits must not put it off for ever");
    }

    @Test
    void aWaitThatIsNeverIdleFlushesNowAndThen() {
        assertEquals(
                2,
                IntStream.range(0, 2 * BUSY_TURNS)
                        .filter(_ -> policy.flushesInSend(false))
                        .count());
    }
}
