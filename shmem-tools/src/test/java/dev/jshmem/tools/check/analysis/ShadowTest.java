package dev.jshmem.tools.check.analysis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShadowTest {
    private static final int BYTES = 40_000;

    /** Each change appends a digit to a cell's serial, so the serial tells which changes a byte has had. */
    @ParameterizedTest
    @ValueSource(longs = {0, 1L << 46})
    void itHoldsWhatAnArrayOfCellsWould(long base) {
        Random random = new Random(base);
        Shadow shadow = new Shadow();
        int[] model = new int[BYTES];
        for (int round = 1; round <= 500; round++) {
            int from = random.nextInt(BYTES);
            int to = from + 1 + random.nextInt(Math.min(BYTES - from, 1 << random.nextInt(16)));
            int digit = round;
            boolean overwrites = random.nextInt(4) == 0;
            Map<Integer, Cell> made = new HashMap<>();
            long[] next = {base + from};
            shadow.change(base + from, base + to, (old, start, end) -> {
                assertEquals(next[0], start);
                next[0] = end;
                int serial = overwrites ? digit : old.serial * 31 + digit;
                return made.computeIfAbsent(serial, _ -> new Cell(new RecordedAccess[0], null, serial));
            });
            assertEquals(base + to, next[0]);
            Arrays.setAll(model, i -> i < from || i >= to ? model[i] : overwrites ? digit : model[i] * 31 + digit);
        }
        assertArrayEquals(
                model,
                IntStream.range(0, BYTES).map(i -> shadow.get(base + i).serial).toArray());
    }

    @Test
    void aRangeThatIsUsedAsAWholeTakesLittleMemoryAgain() {
        Shadow shadow = new Shadow();
        Cell cell = new Cell(new RecordedAccess[0], null, 1);
        for (int offset = 0; offset < 1 << 20; offset += 2) {
            shadow.change(offset, offset + 1, (_, _, _) -> cell);
        }
        assertTrue(shadow.replaceAll(kept -> kept) > 1 << 22);
        shadow.change(0, 1L << 40, (_, _, _) -> cell);
        assertTrue(shadow.replaceAll(kept -> kept) < 1 << 12);
        assertEquals(0, shadow.replaceAll(_ -> null));
    }
}
