package dev.jshmem.runtime.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MemoryProbeTest {
    /** The world's ids count up from 0, and -1 stands for an empty array. */
    @Test
    void theIdsOfTeamsBlocksAreDistinctAndBelowTheOthers() {
        for (int pes : new int[] {1, 3, 4096}) {
            long share = Integer.MAX_VALUE / pes;
            Set<Integer> ids = new HashSet<>();
            for (int pe = 0; pe < pes; pe++) {
                for (long serial : new long[] {0, 1, 2, share - 1}) {
                    int id = MemoryProbe.teamBlockId(pe, pes, serial);
                    assertTrue(id < -1 && ids.add(id), pes + " PEs: " + id);
                }
                assertEquals(MemoryProbe.teamBlockId(pe, pes, 0), MemoryProbe.teamBlockId(pe, pes, share));
            }
        }
    }
}
