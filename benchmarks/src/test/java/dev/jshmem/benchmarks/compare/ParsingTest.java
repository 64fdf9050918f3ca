package dev.jshmem.benchmarks.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ParsingTest {
    private static final Suite SUITE = SharedMemorySuite.create();

    @Test
    void readsFiguresAmongALaunchersChatter() {
        assertEquals(
                Map.of(
                        "get,8", new Reading(30.5, Unit.NANOS, OptionalDouble.empty()),
                        "put_bw,4096", new Reading(45, Unit.GIGABYTES, OptionalDouble.of(1.5e-5))),
                Reading.parse("warning: a, b, c\nget,8,30.500,ns\nput_bw,4096,45.000,GB/s,1.500e-05\n"));
    }

    @Test
    void refusesAWrongResult() {
        assertThrows(CompareException.class, () -> Reading.parse("WRONG_sum,8,1,error\nsum_reduce,8,3.0,ns\n"));
    }

    @Test
    void onlyTheFloorMayLeaveARowOut() {
        Job job = SUITE.jobs().getFirst();
        assertEquals(1, job.readings(Side.FLOOR, "get,8,0.4,ns").size());
        assertThrows(CompareException.class, () -> job.readings(Side.OURS, "get,8,0.4,ns"));
    }

    @Test
    void choosesRowsByAnySubstringAndDropsEmptyJobs() {
        Suite suite = SUITE.select(List.of("bw/1M", "barrier_np8"));
        assertEquals(
                List.of("put_bw/1M", "get_bw/1M", "barrier_np8"),
                suite.rows().stream().map(Row::label).toList());
        assertEquals(List.of(2, 8), suite.jobs().stream().map(Job::pes).toList());
        assertThrows(CompareException.class, () -> SUITE.select(List.of("get", "typo")));
    }

    @Test
    void parsesOptions() {
        Options options = Options.parse(
                List.of("get", "--mca", "btl", "sm,self", "--rounds", "7", "--peer", "/b", "put"),
                Map.of("JSHMEM_PEERS", "/a:"));
        assertEquals(List.of("get", "put"), options.rows());
        assertEquals(List.of("--mca", "btl", "sm,self"), options.mca());
        assertEquals(List.of(Path.of("/a"), Path.of("/b")), options.peerPrefixes());
        assertEquals(7, options.rounds());
        assertTrue(
                Options.parse(List.of("--baseline", ".."), Map.of()).baseline().isPresent());
    }

    @Test
    void refusesBadOptions() {
        for (String line : List.of(
                "--rounds 0",
                "--rounds x",
                "--mca btl",
                "--fast",
                "--suite udp",
                "--ours --peers",
                "--chart /no/such/place.svg",
                "--chart .",
                "--baseline /no/such/checkout",
                "--baseline .. --ours",
                "--baseline .. --suite tools",
                "--ours --chart a.svg")) {
            assertThrows(CompareException.class, () -> Options.parse(List.of(line.split(" ", -1)), Map.of()), line);
        }
    }

    @Test
    void aWarmedRowIsTheMedianOfTheLaterVerifiedRuns() {
        String run = "Stencil, side 9, 2 PEs: %s ms, verified\n";
        String output = run.repeat(6).formatted("900.00", "800.00", "700.00", "3.00", "1.00", "2,50");
        assertEquals(2.5, Job.warmedMillis(output + "noise: 0.10 ms\n"));
        assertThrows(CompareException.class, () -> Job.warmedMillis(run.formatted("1.00")));
    }

    @Test
    void everySuiteHasDistinctLabels() {
        for (Comparison comparison : Comparison.values()) {
            List<String> labels =
                    comparison.suite().rows().stream().map(Row::label).toList();
            assertEquals(labels.stream().distinct().toList(), labels);
        }
    }
}
