package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of the {@link SeenAccesses} is found and its mended twin is not, and what stays unseen is said once. */
@Timeout(600)
class SeenAccessesTest implements Trials {
    private static final int MANY_THREADS = 300;
    private static Map<String, Outcome> outcomes;

    /** Its initializer runs on whichever thread comes first, and others rely on that with no synchronization of theirs. */
    private static final class Table {
        static final int[] SQUARES = squares();

        private static int[] squares() {
            int[] squares = new int[2];
            squares[1] = 1;
            return squares;
        }
    }

    private static List<Method> programs() {
        return Arrays.stream(SeenAccesses.class.getDeclaredMethods())
                .filter(method -> method.getModifiers() == 0)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    @Override
    public List<Trial> list() {
        List<Trial> trials = new ArrayList<>();
        for (Method method : programs()) {
            trials.add(trial(method.getName(), s -> method.invoke(new SeenAccesses(s, false))));
            trials.add(trial("mended " + method.getName(), s -> method.invoke(new SeenAccesses(s, true))));
        }
        trials.add(trial(
                "unseen",
                s -> IntStream.range(0, 3).forEach(_ -> s.shared.segment().asByteBuffer())));
        trials.add(trial(
                "initializer",
                s -> s.on(0, () -> {
                    Handshake loaded = new Handshake();
                    Scene.together(
                            () -> Scene.run(() -> System.out.println(Table.SQUARES.length), loaded::give),
                            () -> Scene.run(loaded::await, () -> s.shared.put(0, Table.SQUARES, 1)));
                })));
        int[] ofAllPes = new int[2];
        trials.add(trial("shared by PEs", s -> {
            s.on(0, () -> s.shared.getIntoNbi(0, ofAllPes, 1));
            s.shmem.barrierAll();
            s.on(1, () -> ofAllPes[0]++);
        }));
        trials.add(trial("threads in turn", s -> {
            for (int i = 0; i < MANY_THREADS; i++) {
                Thread.ofVirtual().start(() -> s.shared.setLocal(0, 1)).join();
            }
        }));
        trials.add(trial("threads at once", s -> {
            try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
                IntStream.range(0, MANY_THREADS).forEach(_ -> pool.execute(() -> s.shared.getLocal(0)));
            }
            s.shared.setLocal(0, 1);
        }));
        return trials;
    }

    private static Trial trial(String name, Scene.Script script) {
        return new Trial(name, 2, Trial.DIRECT, Scene.program(Scene.Delay.NONE, script));
    }

    @BeforeAll
    static void runAll() {
        outcomes = Trials.run(SeenAccessesTest.class);
    }

    @TestFactory
    Stream<DynamicTest> aRaceIsFoundAndItsMendedTwinIsClean() {
        return programs().stream()
                .map(Method::getName)
                .map(name -> DynamicTest.dynamicTest(name, () -> {
                    outcomes.get("mended " + name).assertClean();
                    String text = outcomes.get(name).assertRace();
                    assertTrue(text.contains("SeenAccesses.java:"), text);
                }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"initializer", "shared by PEs", "threads in turn"})
    void theseAreClean(String name) {
        outcomes.get(name).assertClean();
    }

    @ParameterizedTest
    @CsvSource({"unseen, through a ByteBuffer are not seen", "threads at once, over 256 threads"})
    void whatIsNotSeenIsSaidOnceAndRaisesNoAlarm(String name, String note) {
        Outcome outcome = outcomes.get(name);
        assertEquals("clean", outcome.verdict(), outcome.text());
        assertEquals(1, outcome.text().lines().count(), outcome.text());
        assertTrue(outcome.text().contains(note), outcome.text());
    }
}
