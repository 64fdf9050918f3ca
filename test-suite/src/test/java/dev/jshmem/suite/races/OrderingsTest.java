package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/** Each of the {@link Orderings}, between accesses to symmetric memory and to a Java array before it is a buffer. */
@Timeout(600)
class OrderingsTest implements Trials {
    private static List<Method> methods() {
        return Arrays.stream(Orderings.class.getDeclaredMethods())
                .filter(method -> method.getName().matches("(by|notBy)\\w+"))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    @Override
    public List<Trial> list() {
        List<Trial> trials = new ArrayList<>();
        for (Method method : methods()) {
            trials.add(new Trial(
                    method.getName(), 1, Trial.DIRECT, Scene.program(Scene.Delay.NONE, s -> play(s, method))));
        }
        return trials;
    }

    private static void play(Scene s, Method method) throws ReflectiveOperationException {
        Runnable first = () -> {
            s.local[1] = 1;
            s.shared.setLocal(0, 1);
        };
        Runnable second = () -> {
            s.other.put(0, s.local, 0);
            s.shared.getLocal(0);
            s.shmem.quiet();
        };
        method.invoke(new Orderings(first, second));
    }

    @TestFactory
    Stream<DynamicTest> onlyJavasRulesOrderThreads() {
        Map<String, Outcome> outcomes = Trials.run(OrderingsTest.class);
        assertEquals(methods().size(), outcomes.size());
        return outcomes.keySet().stream()
                .map(name -> DynamicTest.dynamicTest(name, () -> {
                    if (name.startsWith("by")) {
                        outcomes.get(name).assertClean();
                    } else {
                        String text = outcomes.get(name).assertRace();
                        assertTrue(
                                text.contains("element 1 of a Java array") && text.contains("element 0 of PE 0's copy"),
                                text);
                    }
                }));
    }

    /** In a process, the hooks do nothing until a second thread starts, and the views of locks are made before that. */
    @Test
    void theOrderingsHoldInAJobOfProcesses() throws Exception {
        ProcessJob.run(Configuration.SHM, 1, Map.of("OMPI_MCA_check", "1"), Ordered.class)
                .assertSuccess();
    }

    static final class Ordered {
        private Ordered() {}

        public static void main(String[] arguments) {
            Shmem.run(shmem -> {
                for (Method method : methods()) {
                    if (method.getName().startsWith("by")) {
                        Scene.program(Scene.Delay.NONE, s -> play(s, method)).run(shmem);
                    }
                }
            });
        }
    }
}
