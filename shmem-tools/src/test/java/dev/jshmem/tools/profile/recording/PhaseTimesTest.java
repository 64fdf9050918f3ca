package dev.jshmem.tools.profile.recording;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Phase;
import dev.jshmem.tools.profile.data.Track;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class PhaseTimesTest implements PhaseTimes.Meters {
    private long now;
    private final RecordedClock clock = new RecordedClock(0);
    private final PhaseTimes phases = new PhaseTimes(this, new TrackSet(Track.Content.PHASES, 0, 1));
    private final ThreadRecord main = new ThreadRecord(Thread.currentThread(), true, 0);

    @Test
    void aPhaseIncludesItsInnerOnesAndAnotherThreadsIsApart() {
        try (Phase _ = phases.begin(main, "step")) {
            now += 1;
            try (Phase _ = phases.begin(main, "halo");
                    Phase _ = phases.begin(new ThreadRecord(Thread.currentThread(), false, 0), "output")) {
                now += 10;
                main.waitedNanos += 7;
                main.traffic.add(0, 1, 80);
            }
        }
        assertEquals(Map.of("step", 11L, "step > halo", 10L, "output", 10L), totals(phase -> phase.time.sum));
        assertEquals(Map.of("step", 7L, "step > halo", 7L, "output", 0L), totals(phase -> phase.waits.sum));
        assertEquals(Map.of("step", 80L, "step > halo", 80L, "output", 0L), totals(phase -> phase.traffic.bytes()));
        assertEquals(Map.of("step", 0L, "step > halo", 0L, "output", 10L), totals(phase -> phase.otherThreadNanos));
    }

    @Test
    void closingEndsInnerPhasesAndASecondCloseEndsNothing() {
        Phase outer = phases.begin(main, "a");
        Phase inner = phases.begin(main, "b");
        now += 2;
        outer.close();
        phases.begin(main, "c");
        inner.close();
        outer.close();
        now += 5;
        assertEquals(Map.of("a", 2L, "a > b", 2L, "c", 5L), totals(phase -> phase.time.sum));
    }

    @Test
    void takingTheTotalsCountsAnOpenPhaseAndItsOpenWaitButEndsNeither() {
        Phase open = phases.begin(main, "a");
        main.stopwatch.startNanos = 3;
        now += 5;
        assertEquals(Map.of("a", 2L), totals(phase -> phase.waits.sum));
        now += 5;
        open.close();
        assertEquals(Map.of("a", 10L), totals(phase -> phase.time.sum));
        assertEquals(Map.of("a", 1L), totals(phase -> phase.time.count));
    }

    @Test
    void aPauseDoesNotCount() {
        try (Phase _ = phases.begin(main, "a")) {
            clock.setPaused(true, 3);
            clock.setPaused(false, 100);
            now = 104;
        }
        assertEquals(Map.of("a", 7L), totals(phase -> phase.time.sum));
    }

    @Test
    void namesAndDepthAreBounded() {
        Phase outermost = phases.begin(main, "deep");
        for (int i = 0; i < 1000; i++) {
            phases.begin(main, "deep");
        }
        outermost.close();
        assertEquals(8, totals(phase -> 0).size());
        for (int i = 0; i < 1000; i++) {
            phases.begin(main, "step " + i).close();
        }
        Map<String, Long> calls = totals(phase -> phase.time.count);
        assertEquals(Usage.MAX_NAMES + 1, calls.size());
        assertEquals(1008, calls.values().stream().mapToLong(count -> count).sum());
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long recordedAt(long nanos) {
        return clock.at(nanos);
    }

    @Override
    public TrafficSums trafficSoFar(ThreadRecord thread) {
        TrafficSums copy = new TrafficSums();
        copy.add(thread.traffic);
        return copy;
    }

    @Override
    public void phaseEnded(ThreadRecord thread, long nanos) {}

    private Map<String, Long> totals(ToLongFunction<Usage> measure) {
        Map<String, Long> sums = new TreeMap<>();
        phases.totals(List.of(main), now).phases().forEach((name, usage) -> sums.put(name, measure.applyAsLong(usage)));
        return sums;
    }
}
