package dev.jshmem.btl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PollLeaseTest {
    private final PollLease lease = new PollLease();

    @Test
    void theProgressThreadNapsWhileAnyThreadPolls() {
        assertEquals(0, lease.nextNapNanos());
        lease.beginPolling();
        lease.beginPolling();
        lease.endPolling();
        assertTrue(lease.nextNapNanos() > 0);
        lease.endPolling();
        assertEquals(0, lease.nextNapNanos());
    }

    @Test
    void aRunOfShortWaitsCountsAsOneLongWait() {
        lease.beginPolling();
        assertTrue(lease.nextNapNanos() > 0);
        lease.endPolling();
        for (int wait = 0; wait < 100; wait++) {
            waitOnce();
        }
        assertTrue(lease.nextNapNanos() > 0);
        assertEquals(0, lease.nextNapNanos());
    }

    @Test
    void aCallThatServesNobodyKeepsTheProgressThreadBackOnlyOnceAfterEachWait() {
        assertFalse(lease.tryExtend());
        for (int round = 0; round < 2; round++) {
            waitOnce();
            assertTrue(lease.tryExtend());
            assertTrue(lease.nextNapNanos() > 0);
            lease.endPolling();
            assertFalse(lease.tryExtend());
            assertEquals(0, lease.nextNapNanos());
        }
    }

    private void waitOnce() {
        lease.beginPolling();
        lease.endPolling();
    }
}
