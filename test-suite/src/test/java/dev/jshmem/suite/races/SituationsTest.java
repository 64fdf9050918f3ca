package dev.jshmem.suite.races;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every {@link Situation} gets its verdict, whichever access comes first, by direct stores and over TCP. */
@Timeout(600)
class SituationsTest implements Trials {
    @Override
    public List<Trial> list() {
        List<Trial> trials = new ArrayList<>();
        for (Situation situation : Situation.all()) {
            for (Scene.Delay delay : Scene.Delay.values()) {
                trials.add(new Trial(
                        situation + ", " + delay,
                        Situation.PES,
                        delay == Scene.Delay.NONE ? Trial.TCP : Trial.DIRECT,
                        Scene.program(delay, situation.script())));
            }
        }
        return trials;
    }

    @Test
    void theyMatchTheSuiteInNumberAndLabels() {
        assertEquals(
                Map.of("conflict", 49L, "misc", 18L, "sync", 24L, "atomic", 9L, "hybrid", 22L),
                Situation.all().stream().collect(groupingBy(Situation::category, counting())));
        assertEquals(
                73, Situation.all().stream().filter(Situation::labelledRace).count());
    }

    @TestFactory
    Stream<DynamicTest> eachGetsItsVerdict() {
        Map<String, Outcome> outcomes = Trials.run(SituationsTest.class);
        return Situation.all().stream()
                .map(situation -> DynamicTest.dynamicTest(situation.toString(), () -> {
                    for (Scene.Delay delay : Scene.Delay.values()) {
                        Outcome outcome = outcomes.get(situation + ", " + delay);
                        if (situation.races()) {
                            String text = outcome.assertRace();
                            assertTrue(
                                    text.matches(
                                            "(?s).*race on .*\n +PE .*Situations.java:\\d+\\) [^\n]*\n +PE [^\n]*Situations.java:.*"),
                                    text);
                        } else {
                            outcome.assertClean();
                        }
                    }
                }));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void theCorrectOnesAreCleanInAJobOfProcesses(Configuration configuration) throws Exception {
        String output = ProcessJob.run(configuration, Situation.PES, Map.of("OMPI_MCA_check", "1"), Correct.class)
                .assertSuccess();
        assertFalse(output.contains("no agent"), output);
    }

    static final class Correct {
        private Correct() {}

        public static void main(String[] arguments) {
            Shmem.run(shmem -> {
                for (Situation situation : Situation.all()) {
                    if (!situation.races()) {
                        Scene.program(Scene.Delay.NONE, situation.script()).run(shmem);
                    }
                }
            });
        }
    }
}
