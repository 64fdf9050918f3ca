package dev.jshmem.tools.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tool.Blocking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The two samplers, on made-up times: they stay small, and favour nobody. */
class SamplingTest {
    @Test
    void shortWaitsTakeFewStacksAndLoseNoTime() {
        WaitTimes waits = new WaitTimes();
        for (int call = 0; call < 1_000_000; call++) {
            waits.add("barrier", 1000);
        }
        Tally sites = Tally.total(waits.sites());
        assertEquals(1_000_000_000, sites.sum);
        assertTrue(sites.count > 50 && sites.count < 250, sites.count + " stacks in a second of waiting");
    }

    @Test
    void aLoopsSitesAreSampledInProportionToTheirTime() {
        String[] site = {""};
        WaitTimes waits = new WaitTimes(() -> site[0]);
        for (int round = 0; round < 1_000_000; round++) {
            site[0] = "short";
            waits.add("barrier", 10_000);
            site[0] = "long";
            waits.add("barrier", 30_000);
        }
        assertEquals(10e9, (double) Objects.requireNonNull(waits.sites().get("barrier short")).sum, 3e9);
    }

    @Test
    void sitesPastTheLimitAreLumpedTogether() {
        int[] line = {0};
        WaitTimes waits = new WaitTimes(() -> "line " + line[0]++);
        for (int call = 0; call < 10_000; call++) {
            waits.add("lock", 1_000_000_000);
        }
        assertEquals(201, waits.sites().size());
        assertEquals(10_000_000_000_000L, Tally.total(waits.sites()).sum);
    }

    @Test
    void pesThatTakeTurnsAtBeingLateShareTheBlame() {
        int[] members = {0, 1, 2};
        List<PeProfile> pes = new ArrayList<>();
        for (int pe : members) {
            Arrivals arrivals = new Arrivals();
            for (int sequence = 0; sequence < 100_000; sequence++) {
                arrivals.add(
                        new Blocking.Collective(
                                "barrier", 7, sequence, members, pe, Blocking.Order.ALL, 0, new long[0]),
                        sequence % 2 == pe ? 100 : 1100);
            }
            assertEquals(100_000, arrivals.count());
            pes.add(new PeProfile(
                    0,
                    0,
                    0,
                    new long[0],
                    new long[0],
                    arrivals.samples(),
                    Map.of(),
                    Map.of(),
                    Map.of(),
                    Map.of(),
                    Map.of(),
                    Map.of()));
        }
        Imbalance imbalance = new Imbalance(pes);
        assertTrue(imbalance.compared > 200 && imbalance.compared <= 512, imbalance.compared + " compared");
        assertEquals(2000 * imbalance.compared, imbalance.lateNanos);
        assertEquals(0.5, (double) imbalance.timesLast[0] / imbalance.compared, 0.1);
        assertEquals(0, imbalance.timesLast[2]);
    }
}
