package dev.jshmem.benchmarks.micro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A warm-up of 2 PEs on a pretend clock. Its patience is 2 s. */
class WarmUpTest {
    private long now;
    private boolean compiling;
    private WarmUp warmUp = new WarmUp(2, false, () -> now, () -> compiling);

    @Test
    void aFastLoopIsWarmAfterEnoughIterations() {
        assertEquals(200, millisUntilOver(1_000, 10));
    }

    @Test
    void morePesNeedMoreIterations() {
        warmUp = new WarmUp(8, false, () -> now, () -> compiling);
        assertEquals(800, millisUntilOver(1_000, 10));
    }

    @Test
    void aSlowLoopIsWarmWhenThePatienceEnds() {
        assertEquals(2_000, millisUntilOver(10, 10));
    }

    @Test
    void aBulkLoopNeedsAQuarterOfThePatience() {
        assertEquals(500, millisUntilOver(1, 10));
    }

    @Test
    void oneSlowLapDoesNotMakeABulkLoop() {
        assertFalse(lap(1, 600));
        assertEquals(2_000, millisUntilOver(10, 10));
    }

    @Test
    void busyCompilersAreAwaitedForTwiceThePatience() {
        compiling = true;
        assertEquals(4_000, millisUntilOver(1_000, 10));
    }

    @Test
    void aLoopThatStillGetsQuickerIsNotWarm() {
        for (long iterations = 1_000; iterations < 1 << 20; iterations *= 2) {
            assertFalse(lap(iterations, 90));
        }
        assertEquals(1_320, millisUntilOver(1 << 19, 110));
    }

    private long millisUntilOver(long lapIterations, long lapMillis) {
        boolean over = false;
        while (!over) {
            over = lap(lapIterations, lapMillis);
        }
        return TimeUnit.NANOSECONDS.toMillis(now);
    }

    private boolean lap(long iterations, long millis) {
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        now += nanos;
        return warmUp.isOverAfter(iterations, nanos);
    }
}
