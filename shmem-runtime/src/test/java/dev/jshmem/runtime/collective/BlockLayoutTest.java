package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockLayoutTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "2, 1", "5, 2", "7, 7", "100, 3", "512, 512", "4096, 64", "40000, 128"})
    void partsAreAlignedAndApartAndTheSameOnAllMembers(int members, int perHost) {
        int[] worldPes = IntStream.range(0, members).toArray();
        BlockLayout layout = new BlockLayout(new HostGroups(worldPes, 0, pe -> pe / perHost));
        int slot = layout.slotBytes;
        List<Part> parts = new ArrayList<>(List.of(new Part(BlockLayout.RESULT_SLOT, slot)));
        IntStream.range(0, layout.steps()).forEach(step -> parts.add(new Part(layout.stepSlot(step), 2L * slot)));
        IntStream.range(0, perHost).forEach(member -> parts.add(new Part(layout.arrivalSlot(member), slot)));
        IntStream.range(0, layout.rounds).forEach(round -> parts.add(new Part(layout.pairLine(round), 64)));
        parts.add(new Part(layout.sourceCode(), Long.BYTES));
        parts.add(new Part(layout.ownWords(), BlockLayout.OWN_WORDS_BYTES));
        parts.add(new Part(layout.stage(), Math.max(layout.stageBytes, (long) members * Long.BYTES)));
        parts.add(new Part(layout.scratch(), BlockLayout.SCRATCH_BYTES));
        long end = 0;
        for (Part part : parts) {
            assertTrue(part.start >= end && part.start % 128 == 0, part + " after " + end);
            end = part.start + part.bytes;
        }
        assertEquals(end, layout.blockBytes());
        assertTrue(layout.eagerBytes() >= Long.BYTES && layout.eagerBytes() + BlockLayout.SLOT_HEADER_BYTES <= slot);
        assertEquals(end, new BlockLayout(new HostGroups(worldPes, members - 1, pe -> pe / perHost)).blockBytes());
    }

    private record Part(long start, long bytes) {}
}
