package dev.jshmem.bootstrap.pmix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.pmi.Exchanges;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The ranks take turns: the collector reads what the others would have put, and another then reads its table. */
class PmixExchangesTest {
    private static final int SIZE = 16_384;

    private final Map<String, byte[]> table = new HashMap<>();
    private int gets;

    @Test
    void aLargeTableGoesInParts() throws IOException {
        for (int pe = 0; pe < SIZE; pe++) {
            table.put(pe + " jshmem.0", card(pe));
        }
        exchanges(0).allGather(card(0));
        gets = 0;
        List<byte[]> all = exchanges(77).allGather(card(77));
        for (int pe = 0; pe < SIZE; pe++) {
            assertArrayEquals(card(pe), all.get(pe));
        }
        assertEquals(4, gets);
        assertTrue(table.values().stream().allMatch(value -> value.length < 2 * PmixExchanges.PART_BYTES));
    }

    @Test
    void onePesProblemReachesTheOthers() throws IOException {
        for (int pe = 0; pe < SIZE; pe++) {
            table.put(pe + " jshmem.0", pe == 5 ? new byte[] {42} : new byte[0]);
        }
        exchanges(SIZE - 1).shareProblem(new byte[0]);
        Exchanges.Problems problems = exchanges(3).shareProblem(new byte[0]);
        assertArrayEquals(new byte[] {42}, problems.of(5));
        assertArrayEquals(new byte[0], problems.of(6));
    }

    private static byte[] card(int pe) {
        byte[] card = new byte[pe % 500];
        new Random(pe).nextBytes(card);
        return card;
    }

    private Exchanges exchanges(int own) {
        PmixStore store = new PmixStore() {
            @Override
            public void put(String key, byte[] value) {
                table.put(own + " " + key, value);
            }

            @Override
            public void fence(boolean collect) {}

            @Override
            public byte[] get(int rank, String key) {
                gets++;
                return table.get(rank + " " + key);
            }
        };
        return new PmixExchanges(store, own, SIZE);
    }
}
