package dev.jshmem.tools.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Phase;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PhaseTimesTest {
    private long now;
    private final PhaseTimes phases = new PhaseTimes(() -> now);
    private final PhaseTimes.Stack stack = new PhaseTimes.Stack();

    @Test
    void aPhaseIncludesItsInnerOnesAndAnotherThreadsIsApart() {
        try (Phase _ = phases.begin(stack, "step")) {
            now += 1;
            try (Phase _ = phases.begin(stack, "halo");
                    Phase _ = phases.begin(new PhaseTimes.Stack(), "output")) {
                now += 10;
                stack.waitedNanos += 7;
            }
        }
        assertEquals(Map.of("step", 11L, "step > halo", 10L, "output", 10L), sums(phases.times()));
        assertEquals(Map.of("step", 7L, "step > halo", 7L, "output", 0L), sums(phases.waits()));
    }

    @Test
    void closingEndsInnerPhasesAndASecondCloseEndsNothing() {
        Phase outer = phases.begin(stack, "a");
        Phase inner = phases.begin(stack, "b");
        now += 2;
        outer.close();
        phases.begin(stack, "c");
        inner.close();
        outer.close();
        now += 5;
        phases.endAll();
        assertEquals(Map.of("a", 2L, "a > b", 2L, "c", 5L), sums(phases.times()));
    }

    @Test
    void namesAndDepthAreBounded() {
        for (int i = 0; i < 1000; i++) {
            phases.begin(stack, "deep");
        }
        phases.endAll();
        assertEquals(8, phases.times().size());
        for (int i = 0; i < 1000; i++) {
            phases.begin(stack, "step " + i).close();
        }
        assertEquals(Tally.MAX_NAMES + 1, phases.times().size());
        assertEquals(1008, Tally.total(phases.times()).count);
    }

    private static Map<String, Long> sums(Map<String, Tally> tallies) {
        Map<String, Long> sums = new TreeMap<>();
        tallies.forEach((name, tally) -> sums.put(name, tally.sum));
        return sums;
    }
}
