package dev.jshmem.runtime.array;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntegerSumsTest {
    private final IntegerSums sums = new IntegerSums();

    @Test
    void eachElementGetsOneSumUnlessThatIsZero() {
        long[] indices = {2999, 0, 2999, 5, 5, 1024};
        assertTrue(sums.add(3000, 2, indices, new int[] {1, 2, 3, 4, -4, -5}, 6, new int[] {1, 1, 1, 0, 0, 0}));
        assertEquals(List.of("0[1024] -5", "1[0] 2", "1[2999] 4"), takeAll());
        assertTrue(sums.add(7, 3, new long[] {6}, new long[] {Long.MIN_VALUE}, 1, new int[] {2}));
        assertEquals(List.of("2[6] " + Long.MIN_VALUE), takeAll(), "nothing is left of the first call");
    }

    @Test
    void anIndexThatWouldLandOnAnotherMemberIsRefused() {
        for (long index : new long[] {-1, 4, 1L << 32}) {
            assertFalse(new IntegerSums().add(4, 3, new long[] {index}, new long[1], 1, new int[] {1}));
        }
        for (int pe : new int[] {-1, 3, 1 << 30}) {
            assertFalse(new IntegerSums().add(4, 3, new long[1], new long[1], 1, new int[] {pe}));
        }
    }

    private List<String> takeAll() {
        List<String> all = new ArrayList<>();
        for (int count; (count = sums.nextRun()) > 0; ) {
            for (int i = 0; i < count; i++) {
                all.add(sums.pes[i] + "[" + sums.indices[i] + "] " + sums.values[i]);
            }
        }
        return all;
    }
}
