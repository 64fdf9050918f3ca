package dev.jshmem.benchmarks.compare;

import java.util.List;

/** The rows and targets for two PEs that talk over TCP on loopback. */
final class TcpSuite {
    /** The round trips, barriers and reductions that are also timed early in a job. */
    private static final List<String> EARLY = List.of(
            "put_quiet/8",
            "get/8",
            "pingpong_half_rtt/8",
            "fetch_add/8",
            "barrier_all",
            "sum_reduce/8",
            "sum_reduce/8K");

    private TcpSuite() {}

    static Suite create() {
        List<Row> rows = SharedMemorySuite.TWO_PES.stream()
                .map(row -> row.atLeast(target(row)))
                .toList();
        var job = new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Job.Timer.PROGRAM, rows, true);
        List<Row> earlyRows = rows.stream()
                .filter(row -> EARLY.contains(row.label()))
                .map(row -> row.early().atLeast(0.8))
                .toList();
        var early = new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of("early"), Job.Timer.PROGRAM, earlyRows, true);
        return new Suite("TCP on loopback", List.of(job, early), Side.FLOOR, Side.PCJ).withMeanOfAtLeast(2);
    }

    private static double target(Row row) {
        return switch (row.name()) {
            case "put_rate" -> 100;
            case "gups_add", "gups_xor" -> 50;
            default -> 0.8;
        };
    }
}
