package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.compare.Job.Timer;
import java.util.List;
import java.util.stream.Stream;

/** The rows and targets for PEs on one host. */
final class SharedMemorySuite {
    private static final int KIB = 1024;
    private static final int MIB = 1024 * KIB;

    /** No row of speed may be under this ratio. */
    private static final double LEAST = 0.9;

    static final List<Row> TWO_PES = Stream.of(
                    new Row("put_quiet", 8).allocationFreeAndAtLeast(8).andNearFloor(2),
                    new Row("get", 8).allocationFreeAndAtLeast(8).andNearFloor(2),
                    new Row("pingpong_half_rtt", 8).allocationFreeAndAtLeast(0.9),
                    new Row("put_rate", 8),
                    new Row("fetch_add", 8).allocationFreeAndAtLeast(8).andNearFloor(2),
                    new Row("compare_swap", 8),
                    new Row("put_bw", 4 * KIB),
                    new Row("put_bw", 64 * KIB),
                    new Row("put_bw", MIB).allocationFreeAndAtLeast(0.9),
                    new Row("put_bw", 64 * MIB),
                    new Row("get_bw", 4 * KIB),
                    new Row("get_bw", 64 * KIB),
                    new Row("get_bw", MIB).allocationFreeAndAtLeast(0.9),
                    new Row("get_bw", 64 * MIB),
                    new Row("barrier_all", 0).allocationFreeAndAtLeast(2.5),
                    new Row("sum_reduce", 8).allocationFreeAndAtLeast(2),
                    new Row("sum_reduce", 8 * KIB).atLeast(2),
                    new Row("sum_reduce", MIB).atLeast(2),
                    new Row("max_reduce", 8).allocationFreeAndAtLeast(2),
                    new Row("max_reduce", 8 * KIB).atLeast(2),
                    new Row("max_reduce", MIB).atLeast(2),
                    new Row("broadcast", 8),
                    new Row("broadcast", MIB).atLeast(2),
                    new Row("fcollect", 64 * KIB),
                    new Row("alltoall", 64 * KIB),
                    new Row("malloc_free", 4 * KIB),
                    new Row("gups_add", 8),
                    new Row("gups_xor", 8),
                    new Row("lock_contended", 0))
            .map(row -> row.target().isPresent() ? row : row.atLeast(LEAST))
            .toList();

    private SharedMemorySuite() {}

    static Suite create() {
        return new Suite(
                        "Shared memory",
                        List.of(
                                new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Timer.PROGRAM, TWO_PES),
                                new Job(
                                        MeasuredProgram.HELLO,
                                        2,
                                        List.of(),
                                        Timer.WALL_CLOCK,
                                        List.of(new Row("launch_np2", 0).atLeast(LEAST))),
                                scale(8),
                                scale(32),
                                new Job(
                                        MeasuredProgram.SHMEM_BENCH,
                                        2,
                                        List.of("scale"),
                                        Timer.PROGRAM,
                                        List.of(new Row("mem_pss_np2", 0))),
                                early(2, List.of("early"), new Row("malloc_free", 4 * KIB)),
                                early(32, List.of("early", "scale"), new Row("barrier_np32", 0))),
                        Side.FLOOR)
                .withMeanOfAtLeast(2.5);
    }

    private static Job early(int pes, List<String> arguments, Row row) {
        return new Job(MeasuredProgram.SHMEM_BENCH, pes, arguments, Timer.PROGRAM, List.of(row.early()));
    }

    private static Job scale(int pes) {
        List<Row> rows = List.of(
                new Row("barrier_np" + pes, 0).atLeast(2),
                new Row("mem_pss_np" + pes, 0),
                new Row("mem_shared_mapped_np" + pes, 0),
                new Row("mem_shared_pss_np" + pes, 0));
        return new Job(MeasuredProgram.SHMEM_BENCH, pes, List.of("scale"), Timer.PROGRAM, rows);
    }
}
