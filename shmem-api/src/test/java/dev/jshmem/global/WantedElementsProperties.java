package dev.jshmem.global;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.global.WantedElements.Request;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** A plan's bookkeeping, with no job: each owner answers with the global indices of what it was asked for. */
class WantedElementsProperties {
    @Property(tries = 300)
    void eachElementTravelsOnceAndReachesEveryPlaceThatWantsIt(
            @ForAll @Size(max = 8) List<@IntRange(max = 200) Integer> runStarts,
            @ForAll @IntRange(min = 1, max = 100) int runLength,
            @ForAll @IntRange(min = 1, max = 300) int block,
            @ForAll @IntRange(min = 1, max = 5) int pes) {
        Distribution distribution = Distribution.blockCyclic(300, block, pes);
        long[] indices = runStarts.stream()
                .flatMapToLong(start -> LongStream.range(start, start + runLength))
                .toArray();
        WantedElements wanted = new WantedElements(distribution, indices);
        assertEquals(LongStream.of(indices).distinct().count(), wanted.inboxLength);

        long[] inbox = new long[wanted.inboxLength];
        for (int pe = 0; pe < pes; pe++) {
            Request request = wanted.requests.get(pe);
            for (int i = 0; i < request.localIndices().length; i++) {
                inbox[request.inboxOffset() + i] = distribution.globalIndex(request.localIndices()[i], pe);
            }
        }
        long[] gathered = new long[indices.length];
        wanted.places.copy(CallsOnLongs.INSTANCE, inbox, 0, gathered);
        assertArrayEquals(indices, gathered);
    }
}
