package dev.jshmem.runtime.mailbox;

import static dev.jshmem.runtime.mailbox.FlushPolicy.BUSY_TURNS;
import static dev.jshmem.runtime.mailbox.FlushPolicy.PACKING_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlushPolicyTest {
    private final FlushPolicy policy = new FlushPolicy(0);

    @Test
    void oneWaitKeepsFlushingAndTheNextOnesPackForAWhile() {
        assertTrue(policy.flushesInSend(true, 0));
        assertTrue(policy.flushesInSend(true, 1));
        policy.sendReturns(2);
        assertFalse(policy.flushesInSend(true, 3));
        assertTrue(policy.flushesInFinish(true));
        policy.sendReturns(PACKING_NANOS);
        assertTrue(policy.flushesInSend(true, 2 + PACKING_NANOS), "short waits must not put it off for ever");
    }

    @Test
    void aWaitThatIsNeverIdleFlushesNowAndThen() {
        assertEquals(
                2,
                IntStream.range(0, 2 * BUSY_TURNS)
                        .filter(_ -> policy.flushesInSend(false, 0))
                        .count());
    }
}
