package dev.jshmem.benchmarks.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ResultsTest {
    private static final Side FOUR = new Side(Side.Role.PEER, "four");
    private static final Side FIVE = new Side(Side.Role.PEER, "five");
    private static final Row GET = new Row("get", 8).allocationFreeAndAtLeast(8);
    private static final Row BANDWIDTH = new Row("put_bw", 1 << 20).atLeast(0.9);

    private final Results results = new Results();

    private void add(Row row, Side side, Unit unit, double... rounds) {
        for (double value : rounds) {
            results.add(row, side, new Reading(value, unit, OptionalDouble.empty()));
        }
    }

    private Report report(Row... rows) {
        var job = new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Job.Timer.PROGRAM, List.of(rows));
        return new Report(new Suite("Test", List.of(job)), results);
    }

    @Test
    void ratioIsTheMedianOfRoundsNotTheRatioOfMedians() {
        add(GET, Side.OURS, Unit.NANOS, 1, 2, 10);
        add(GET, FOUR, Unit.NANOS, 30, 8, 50);
        assertEquals(5, results.ratio(GET).orElseThrow());
    }

    @Test
    void eachRowHasItsOwnBestPeerAndTheFloorIsNone() {
        add(GET, FOUR, Unit.NANOS, 30);
        add(GET, FIVE, Unit.NANOS, 2000);
        add(GET, Side.FLOOR, Unit.NANOS, 1);
        add(BANDWIDTH, FOUR, Unit.GIGABYTES, 10);
        add(BANDWIDTH, FIVE, Unit.GIGABYTES, 20);
        assertEquals(FOUR, results.bestPeer(GET).orElseThrow());
        assertEquals(FIVE, results.bestPeer(BANDWIDTH).orElseThrow());
    }

    @Test
    void anAllocatingCallIsShortHoweverFast() {
        results.add(GET, Side.OURS, new Reading(1, Unit.NANOS, OptionalDouble.of(16)));
        add(GET, FOUR, Unit.NANOS, 30);
        assertEquals("8 short: allocates", report(GET).verdict(GET, GET.target().orElseThrow()));
    }

    @Test
    void pcjHasAColumnButIsNoPeerAndTheMeanHasAVerdict() {
        add(GET, Side.OURS, Unit.NANOS, 20);
        add(GET, FOUR, Unit.NANOS, 30);
        add(GET, Side.PCJ, Unit.NANOS, 10);
        Suite suite = new Suite("Test", report(GET).suite().jobs(), Side.PCJ).withMeanOfAtLeast(2);
        String text = new Report(suite, results).render(1, false);
        assertEquals("""
                row    unit  JShmem  peer  PCJ  ratio  target   best peer
                get/8  ns        20    30   10    1.5  8 short  four

                Geometric mean of the speed ratios: 1.5 (above 1, JShmem is faster); target 2 short
                """, text.substring(text.indexOf("row ")));
    }

    @Test
    void aLimitIsOnOurOwnFigure() {
        Row fits = new Row("fits", 0).atMost(256);
        Row exceeds = new Row("exceeds", 0).atMost(256);
        add(fits, Side.OURS, Unit.CONTROL_MEMORY, 256);
        add(exceeds, Side.OURS, Unit.CONTROL_MEMORY, 257);
        assertEquals("at most 256 met", report(fits).verdict(fits, fits.target().orElseThrow()));
        assertEquals(
                "at most 256 short",
                report(exceeds).verdict(exceeds, exceeds.target().orElseThrow()));
    }

    @Test
    void tableGivesVerdictsAndAMeanThatLeavesMemoryOut() {
        var memory = new Row("mem", 0);
        add(GET, Side.OURS, Unit.NANOS, 3, 5);
        add(GET, FOUR, Unit.NANOS, 24, 40);
        add(BANDWIDTH, Side.OURS, Unit.GIGABYTES, 10, 10);
        add(BANDWIDTH, FOUR, Unit.GIGABYTES, 20, 20);
        add(memory, Side.OURS, Unit.MEMORY, 30, 30);
        add(memory, FOUR, Unit.MEMORY, 10, 10);
        String text = report(GET, BANDWIDTH, memory).render(2, true);
        assertEquals("""
                | row       | unit   | JShmem | peer | ratio | target    | best peer |
                | --------- | ------ | -----: | ---: | ----: | --------- | --------- |
                | get/8     | ns     |      4 |   32 |     8 | 8 met     | four      |
                | put_bw/1M | GB/s   |     10 |   20 |   0.5 | 0.9 short | four      |
                | mem       | MiB/PE |     30 |   10 | 0.333 |           | four      |

                Geometric mean of the speed ratios: 2 (above 1, JShmem is faster)
                """, text.substring(text.indexOf('|')));
    }

    @Test
    void growthIsJudgedAgainstTheWorkAndHasNoMean() {
        Row row = new Row("grown", 0).growingAtMost(10).noting("Ten times the data");
        add(row, Side.OURS, Unit.MILLIS, 125);
        add(row, FOUR, Unit.MILLIS, 10);
        String text = report(row).render(1, false);
        assertEquals("""
                row    unit  JShmem  peer  ratio  target   best peer
                grown  ms       125    10    0.8  1 short  four

                - grown: Ten times the data.
                """, text.substring(text.indexOf("row ")));
    }

    @Test
    void anEarlyRowIsNotInTheMean() {
        add(GET, Side.OURS, Unit.NANOS, 1);
        add(GET, FOUR, Unit.NANOS, 4);
        add(GET.early(), Side.OURS, Unit.NANOS, 100);
        add(GET.early(), FOUR, Unit.NANOS, 4);
        assertEquals(4, results.geometricMean(List.of(GET, GET.early())).orElseThrow(), 1e-9);
    }

    @Test
    void aCountFillsTheTimeThatTheRestOfTheJobLeaves() {
        assertEquals(4_850, Sizing.countFor(10, 100, 500, 200));
        assertEquals(1, Sizing.countFor(1, 100, 1_700, 200));
    }

    @Test
    void theFloorHasItsOwnVerdict() {
        Row row = GET.andNearFloor(2);
        add(row, Side.OURS, Unit.NANOS, 3);
        add(row, FOUR, Unit.NANOS, 30);
        add(row, Side.FLOOR, Unit.NANOS, 0.5);
        assertEquals(
                "8 met; floor + 2 short", report(row).verdict(row, row.target().orElseThrow()));
    }

    @Test
    void theChartDrawsALossAsLargeAsAnEqualWin() {
        add(GET, Side.OURS, Unit.NANOS, 1);
        add(GET, FOUR, Unit.NANOS, 4);
        add(BANDWIDTH, Side.OURS, Unit.GIGABYTES, 1);
        add(BANDWIDTH, FOUR, Unit.GIGABYTES, 4);
        String svg = Chart.of(report(GET, BANDWIDTH).suite(), results, "a <b> & c");
        List<MatchResult> bars = Pattern.compile("<rect x='(.+)' y='.+' width='(.+)' height")
                .matcher(svg)
                .results()
                .toList();
        assertEquals(2, bars.size(), svg);
        assertEquals(bars.get(0).group(2), bars.get(1).group(2));
        double lossEnd = Double.parseDouble(bars.get(1).group(1))
                + Double.parseDouble(bars.get(1).group(2));
        assertEquals(Double.parseDouble(bars.get(0).group(1)), lossEnd);
        assertTrue(svg.contains(">a &lt;b&gt; &amp; c<") && svg.contains(">0.25<"), svg);
    }
}
