package dev.jshmem.tools.profile.recording;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tool.Blocking;
import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** The samplers, on made-up times: they stay small, and favour nobody. */
class SamplingTest {
    private String site = "line";
    private int stacks;
    private long mostNanos = SmallTransfers.DIRECT_NANOS;

    @Test
    void shortWaitsTakeFewStacksAndLoseNoTime() {
        WaitTimes waits = new WaitTimes(() -> site);
        for (int call = 0; call < 1_000_000; call++) {
            waits.add("barrier", 1000);
        }
        Tally sites = Tally.total(waits.sites());
        assertEquals(1_000_000_000, sites.sum);
        assertTrue(sites.count > 50 && sites.count < 250, sites.count + " stacks in a second of waiting");
    }

    @Test
    void aLoopsSitesAreSampledInProportionToTheirTime() {
        WaitTimes waits = new WaitTimes(() -> site);
        for (int round = 0; round < 1_000_000; round++) {
            site = "short";
            waits.add("barrier", 10_000);
            site = "long";
            waits.add("barrier", 30_000);
        }
        assertEquals(10e9, (double) Tally.sumOf(waits.sites(), "barrier short"), 3e9);
    }

    @Test
    void sitesPastTheLimitAreLumpedTogether() {
        WaitTimes waits = new WaitTimes(() -> "line " + stacks++);
        for (int call = 0; call < 10_000; call++) {
            waits.add("lock", 1_000_000_000);
        }
        assertEquals(201, waits.sites().size());
        assertEquals(10_000_000_000_000L, Tally.total(waits.sites()).sum);
    }

    @Test
    void allMembersKeepTheSameBarriersAndTakeFewStacks() {
        int[] members = {0, 1, 2};
        List<List<BarrierTimes.Sample>> kept = new ArrayList<>();
        for (int pe : members) {
            Arrivals arrivals = new Arrivals(() -> "line " + stacks++);
            for (int sequence = 0; sequence < 100_000; sequence++) {
                arrivals.add(
                        new Blocking.Collective(
                                "barrier", 7, sequence, members, pe, Blocking.Order.ALL, 0, new long[0]),
                        sequence % 2);
            }
            assertEquals(100_000, arrivals.copy().count());
            kept.add(arrivals.copy().samples());
        }
        int size = kept.getFirst().size();
        assertTrue(size > 200 && size <= 512, size + " kept");
        assertEquals(
                0.5,
                kept.getFirst().stream()
                        .mapToLong(BarrierTimes.Sample::nanos)
                        .average()
                        .orElseThrow(),
                0.1);
        assertEquals(
                1,
                kept.stream()
                        .map(samples -> samples.stream()
                                .map(BarrierTimes.Sample::barrier)
                                .toList())
                        .distinct()
                        .count());
        List<Long> traced = kept.stream()
                .flatMap(List::stream)
                .filter(sample -> !sample.site().isEmpty())
                .map(BarrierTimes.Sample::barrier)
                .toList();
        assertEquals(traced.size(), Set.copyOf(traced).size(), "one member finds a line");
        assertTrue(traced.size() > 60 && stacks < 600, traced.size() + " lines are kept, of " + stacks);
    }

    @Test
    void smallTransfersTakeFewStacksAndLoseNoCount() {
        Map<String, Tally> sites = smallTransfers(count -> 10 * count, _ -> 0);
        assertEquals(2_000_000, Tally.total(sites).count);
        assertTrue(stacks > 30 && stacks < 120, stacks + " stacks");
        assertEquals(List.of("get 0", "get 1"), List.copyOf(sites.keySet()), "a loop's two lines are both found");
        assertEquals(20e6, (double) Tally.total(sites).sum, 4e6, "the loop's whole time");
    }

    @Test
    void theWorkBetweenLoopsOfSmallTransfersIsNotTheirs() {
        // Every 100,000 transfers of 10 ns each, 10 ms of work and a wait of 1 us.
        Map<String, Tally> sites =
                smallTransfers(count -> 10 * count + count / 100_000 * 10_001_000, count -> count / 100_000 * 1000);
        assertTrue(Tally.total(sites).sum < 60e6, Tally.total(sites).sum + " ns of 220 ms");
    }

    @Test
    void transfersThatLieFarApartCountForWhatATransferCanTake() {
        assertEquals(80e6, (double) Tally.total(smallTransfers(count -> 5000 * count, _ -> 0)).sum, 16e6);
    }

    @Test
    void aPutAfterEachPieceOfWorkCountsForLittleOfIt() {
        mostNanos = SmallTransfers.STORE_NANOS;
        long mixed = Tally.total(smallTransfers(count -> 100 * count, _ -> 0)).sum;
        assertTrue(mixed <= 20e6, mixed + " ns of 200 ms");
        long alone = Tally.total(smallTransfers(count -> 8 * count, _ -> 0)).sum;
        assertTrue(alone > 12e6, alone + " ns of 16 ms");
    }

    /** Two million direct transfers, from two lines in turn. The clock and the time waited are functions of the count. */
    private Map<String, Tally> smallTransfers(LongUnaryOperator now, LongUnaryOperator waited) {
        SmallTransfers transfers = new SmallTransfers(() -> {
            stacks++;
            return site;
        });
        long total = 2_000_000;
        for (long count = SmallTransfers.FIRST_GAP; count <= total; ) {
            site = "get " + count % 2;
            count = transfers.sample(count, now.applyAsLong(count), waited.applyAsLong(count), 8, mostNanos, true);
        }
        Map<String, Tally> sites = new TreeMap<>();
        transfers.addTo(sites, total);
        return sites;
    }
}
