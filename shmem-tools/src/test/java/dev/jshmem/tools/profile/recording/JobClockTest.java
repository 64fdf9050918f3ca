package dev.jshmem.tools.profile.recording;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.tools.profile.recording.JobClock.Comparison;
import org.junit.jupiter.api.Test;

class JobClockTest {
    private static final Comparison START = new Comparison(1000, 5_000_000, 3);

    @Test
    void aDriftIsSpreadEvenlyBetweenTheComparisons() {
        JobClock clock = new JobClock(START, new Comparison(2000, 5_000_100, 7));
        assertEquals(5_001_000, clock.toJobTime(1000));
        assertEquals(5_001_550, clock.toJobTime(1500));
        assertEquals(5_002_200, clock.toJobTime(2100));
        assertEquals(7, clock.errorNanos());
    }

    @Test
    void aJobThatFailsHasOnlyTheFirst() {
        assertEquals(5_009_000, new JobClock(START, START).toJobTime(9000));
    }
}
