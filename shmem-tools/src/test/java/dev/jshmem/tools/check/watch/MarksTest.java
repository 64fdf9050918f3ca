package dev.jshmem.tools.check.watch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.tools.check.log.Clock;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarksTest implements AccessLog {
    private static final int ELEMENTS = 3_000_000;

    private final ProgramThread thread = new ProgramThread(Thread.currentThread(), Clock.START);
    private final Employer employer = new Employer(this, false);
    private final Watch stores = new WatchedMemory(employer, 0, 0, 0, "load", "store").watch(3, true);
    private final int[] logged = new int[ELEMENTS];
    private int runs;

    @Override
    public void accessed(ProgramThread by, Watch watch, int location, long offset, long bytes) {
        Arrays.fill(logged, (int) (offset / 8), (int) ((offset + bytes) / 8), location);
        runs++;
    }

    @Override
    public void burstEnded(WatchedMemory announced) {
        throw new AssertionError();
    }

    @Override
    public void addBuffer(Object array) {
        throw new AssertionError();
    }

    @Override
    public void note(String text) {
        throw new AssertionError(text);
    }

    @Override
    public int guessLocation(ProgramThread by, Watch watch) {
        throw new AssertionError();
    }

    private BiConsumer<Integer, Integer> marker(boolean wholeArray) {
        return wholeArray
                ? Objects.requireNonNull(thread.marks.addArray(stores, ELEMENTS))::mark
                : (element, location) -> thread.marks.add(stores, element, location);
    }

    /** There are more pages than fit, so some are logged early. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachElementIsLoggedWithItsLastLineAndOnlyOnce(boolean wholeArray) {
        BiConsumer<Integer, Integer> marker = marker(wholeArray);
        Random random = new Random(1);
        int[] model = new int[ELEMENTS];
        for (int i = 0; i < 50_000; i++) {
            int element = i == 0 ? ELEMENTS - 1 : random.nextInt(ELEMENTS);
            model[element] = 1 + random.nextInt(3);
            marker.accept(element, model[element]);
        }
        thread.logAccesses();
        assertArrayEquals(model, logged);
        runs = 0;
        thread.logAccesses();
        assertEquals(0, runs);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSweepIsOneRun(boolean wholeArray) {
        BiConsumer<Integer, Integer> marker = marker(wholeArray);
        IntStream.range(100, 2000).forEach(element -> marker.accept(element, 1));
        thread.logAccesses();
        assertEquals(1, runs);
        assertEquals(1900, Arrays.stream(logged).sum());
    }

    @Test
    void anotherThreadLogsWhatOneHasLeft() throws InterruptedException {
        thread.marks.add(stores, 7, 5);
        Thread.ofPlatform().start(employer::logAllAccesses).join();
        assertEquals(5, logged[7]);
    }
}
