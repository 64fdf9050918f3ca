package dev.jshmem.spml.progress;

import static dev.jshmem.spml.progress.Backoff.LONG_WAIT_NANOS;
import static dev.jshmem.spml.progress.Backoff.MAX_YIELDS;
import static dev.jshmem.spml.progress.Backoff.SPIN_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.spml.progress.Backoff.Step;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final long NO_TRAFFIC = Long.MAX_VALUE;
    private static final Backoff ROOMY = new Backoff(false);
    private static final Backoff CROWDED = new Backoff(true);

    @Test
    void aBackgroundThreadSpinsBrieflyAndNeverYields() {
        assertEquals(Backoff.Step.SPIN, new Backoff(false).nextInBackground(0));
        assertEquals(Backoff.Step.NAP, new Backoff(false).nextInBackground(Backoff.BACKGROUND_SPIN_NANOS));
        assertEquals(Backoff.Step.NAP, new Backoff(true).nextInBackground(0));
    }

    @Test
    void aThreadSpinsThenYieldsThenNaps() {
        assertEquals(Step.SPIN, ROOMY.next(SPIN_NANOS - 1, NO_TRAFFIC, 0, false, false));
        assertEquals(Step.YIELD, ROOMY.next(SPIN_NANOS, NO_TRAFFIC, MAX_YIELDS - 1, false, false));
        assertEquals(Step.NAP, ROOMY.next(SPIN_NANOS, NO_TRAFFIC, MAX_YIELDS, false, false));
        assertEquals(Step.NAP, ROOMY.next(LONG_WAIT_NANOS, NO_TRAFFIC, 0, false, false));
    }

    @Test
    void onlyAPlatformThreadWithACoreOfItsOwnStaysAwakeToServe() {
        assertEquals(Step.SERVE, ROOMY.next(LONG_WAIT_NANOS, 0, 0, false, false));
        assertEquals(Step.NAP, ROOMY.next(LONG_WAIT_NANOS, 0, 0, true, false));
        assertEquals(Step.NAP, CROWDED.next(LONG_WAIT_NANOS, 0, 0, false, false));
    }

    @Test
    void aCrowdedPeNeverSpinsAndSleepsSoonerIfItCanBeWoken() {
        assertEquals(Step.YIELD, CROWDED.next(0, NO_TRAFFIC, 100, false, false));
        assertEquals(Step.NAP, CROWDED.next(0, NO_TRAFFIC, 100, false, true));
    }

    @Test
    void onlyACrowdedPeWithoutMessagesWaitsBrieflyBeforeItsFirstStep() {
        assertTrue(CROWDED.triesBriefWait(false));
        assertFalse(CROWDED.triesBriefWait(true));
        assertFalse(ROOMY.triesBriefWait(false));
    }

    @Test
    void anIdleSpinnerYieldsNowAndThenIfItMayBeInTheProgressThreadsWay() {
        assertEquals(4, yieldsIn64IdleSteps(Step.SPIN, true, false));
        assertEquals(0, yieldsIn64IdleSteps(Step.SPIN, false, false));
        assertEquals(0, yieldsIn64IdleSteps(Step.SPIN, true, true));
        assertEquals(64, yieldsIn64IdleSteps(Step.SERVE, true, false));
    }

    private static long yieldsIn64IdleSteps(Step step, boolean polling, boolean virtual) {
        return IntStream.rangeClosed(1, 64)
                .filter(steps -> Backoff.yieldsAfterIdleSpin(step, steps, polling, virtual))
                .count();
    }

    @Property
    void aNapIsShortBesideTheWaitSoFar(@ForAll @LongRange(max = 10_000_000_000L) long waitedNanos) {
        long nap = Backoff.napNanos(waitedNanos);
        assertTrue(nap > 0 && nap <= Math.max(50_000, waitedNanos / 30), nap + " ns");
    }
}
