package dev.jshmem.benchmarks.compare;

import java.util.List;

/** The rows and targets for two PEs that talk over TCP on loopback. */
final class TcpSuite {
    private TcpSuite() {}

    static Suite create() {
        List<Row> rows = SharedMemorySuite.TWO_PES.stream()
                .map(row -> row.atLeast(target(row)))
                .toList();
        var job = new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Job.Timer.PROGRAM, rows, true);
        return new Suite("TCP on loopback", List.of(job), Side.FLOOR, Side.PCJ).withMeanOfAtLeast(2);
    }

    private static double target(Row row) {
        return switch (row.name()) {
            case "put_rate" -> 100;
            case "gups_add", "gups_xor" -> 40;
            default -> 0.8;
        };
    }
}
