package dev.jshmem.bootstrap.watch;

import static dev.jshmem.bootstrap.watch.JobWatch.Answer.GO_ON;
import static dev.jshmem.bootstrap.watch.JobWatch.Answer.REPORT;
import static dev.jshmem.bootstrap.watch.JobWatch.Answer.TIME_IS_UP;
import static dev.jshmem.bootstrap.watch.PeWait.NOT_JOINED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.watch.JobWatch.Answer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobWatchTest {
    private static final PeWait WORKING = new PeWait(true, 0, 0);
    private static final PeWait WAITING = new PeWait(true, 30_000, 0);
    private static final PeWait STOPPED = new PeWait(true, 0, 30_000);
    private static final long TICK_NANOS = 250_000_000;

    /** It overflows during a test, as {@code System.nanoTime} may. */
    private long now = Long.MAX_VALUE - 2 * TICK_NANOS;

    private JobWatch watch = watch(30, 0);

    @Test
    void aStallIsReportedOnceAndTheNextOneAgain() {
        assertEquals(List.of(REPORT), run(10, WAITING, WAITING));
        assertEquals("every PE has waited for 30 s or more. This may be a deadlock; the job goes on.", watch.heading());
        assertTrue(watch.isStalled());
        assertEquals(List.of(), run(1, WAITING, WORKING));
        assertFalse(watch.isStalled());
        assertEquals(List.of(REPORT), run(10, WAITING, WAITING));
    }

    @Test
    void onePeThatHasNotWaitedAsLongPreventsAReport() {
        assertEquals(List.of(), run(10, WAITING, new PeWait(true, 29_999, 29_999), WAITING));
    }

    @Test
    void aStoppedPeCountsOnlyBesideOneThatWaits() {
        assertEquals(List.of(), run(10, STOPPED, STOPPED, NOT_JOINED));
        assertEquals(List.of(REPORT), run(10, STOPPED, WAITING));
    }

    @Test
    void aPeThatHasNotJoinedIsReportedAsALongInit() {
        assertEquals(List.of(REPORT), run(10, WAITING, NOT_JOINED));
        assertTrue(watch.heading().startsWith("init has lasted 30 s"), watch.heading());
    }

    @Test
    void aJobThatResumesIsNotReportedBeforeItsPesAreHeard() {
        now += 3600_000_000_000L;
        assertEquals(GO_ON, watch.check(List.of(WAITING, STOPPED)));
        now += 2 * TICK_NANOS; // a heartbeat's period
        assertEquals(GO_ON, watch.check(List.of(WAITING, STOPPED)));
        assertEquals(List.of(), run(10, WAITING, WORKING));
    }

    @Test
    void zeroTurnsReportsAndTheLimitOff() {
        watch = watch(0, 0);
        assertEquals(List.of(), run(100, WAITING, WAITING));
    }

    @Test
    void timeIsUpAtTheLimitWhateverThePesDo() {
        watch = watch(30, 5);
        assertEquals(List.of(), run(5, WORKING));
        assertEquals(TIME_IS_UP, watch.check(List.of(WORKING)));
        assertEquals(TIME_IS_UP, watch.check(List.of(WAITING)));
        assertEquals("the job's time limit of 5 s has run out.", watch.heading());
    }

    @Test
    void theTimeThatAJobWasHeldDoesNotCount() {
        watch = watch(30, 5);
        now += 3600_000_000_000L;
        watch.restartClock();
        assertEquals(List.of(), run(5, WORKING));
        assertEquals(TIME_IS_UP, watch.check(List.of(WORKING)));
    }

    @Test
    void theLargestTimesDoNotOverflow() {
        watch = watch(Long.MAX_VALUE, Long.MAX_VALUE);
        assertEquals(List.of(), run(10, WAITING));
    }

    private JobWatch watch(long reportSeconds, long limitSeconds) {
        return new JobWatch(reportSeconds, limitSeconds, () -> now);
    }

    /** Checks four times a second, and returns the answers other than {@code GO_ON}. */
    private List<Answer> run(int seconds, PeWait... pes) {
        List<Answer> answers = new ArrayList<>();
        for (int tick = 0; tick < 4 * seconds; tick++, now += TICK_NANOS) {
            answers.add(watch.check(List.of(pes)));
        }
        return answers.stream().filter(answer -> answer != GO_ON).toList();
    }
}
