package dev.jshmem.global;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RepeatsTest {
    /** From one group to many, and from one value to hardly any repeat. */
    @Test
    void itAgreesWithAMap() {
        for (int count : new int[] {0, 1, 2, 100, 16_385, 100_000}) {
            for (long bound : new long[] {1, 3, 50_000, Long.MAX_VALUE}) {
                long[] values =
                        new SplittableRandom(count).longs(count, 0, bound).toArray();
                Map<Long, Integer> seen = new HashMap<>();
                int[] expected = new int[count];
                Arrays.setAll(expected, i -> seen.computeIfAbsent(values[i], _ -> i));
                assertArrayEquals(expected, Repeats.firstOccurrences(values), count + " below " + bound);
            }
        }
    }
}
