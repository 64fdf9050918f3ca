package dev.jshmem.btl.ofi.peer;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class UnreportedWorkTest {
    private final UnreportedWork work = new UnreportedWork();

    @Test
    void onlyALongRunOfEmptyPollsIsTimed() {
        for (int poll = 0; poll < UnreportedWork.UNTIMED_POLLS; poll++) {
            assertFalse(work.timesNextPoll());
            work.onUntimedPoll(0);
        }
        assertTrue(work.timesNextPoll());
        assertFalse(work.onTimedPoll(0, 400));
        assertTrue(work.onTimedPoll(0, 50_000));
        assertFalse(work.onTimedPoll(1, 50_000));
        assertFalse(work.timesNextPoll());
    }

    @Test
    void pollsThatAreAlwaysSlowDoNotKeepThePeAwake() {
        for (int poll = 0; poll < 200; poll++) {
            work.onTimedPoll(0, 100_000);
        }
        assertFalse(work.onTimedPoll(0, 120_000));
        assertTrue(work.onTimedPoll(0, 400_000));
    }
}
