package dev.jshmem.benchmarks.compare;

import static dev.jshmem.benchmarks.compare.MeasuredProgram.HELLO;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.HELLO_SOURCE;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.HISTOGRAM;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.NAS_IS;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.RANDOM_ACCESS;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.STENCIL;
import static dev.jshmem.benchmarks.compare.MeasuredProgram.VECTOR_STENCIL;

import dev.jshmem.benchmarks.compare.Job.Timer;
import java.util.List;

/**
 * The programs of {@code examples} against their twins in C, on two PEs. A row's name says whether it runs over shared
 * memory or TCP, and whether it is the whole job or the warmed loop.
 */
final class AppsSuite {
    private static final double NO_TARGET = 0;

    private AppsSuite() {}

    /** C makes about 300,000 updates a second over TCP, so some sizes are smaller there. */
    static Suite create() {
        return new Suite(
                "Applications",
                List.of(
                        job("shm_empty_whole", HELLO, "", 1.25),
                        job("shm_empty_source_whole", HELLO_SOURCE, "", 1.2),
                        job("shm_is_whole", NAS_IS, "A", 0.85),
                        job("shm_is_10s_whole", NAS_IS, "A 10", 1, 10),
                        job("shm_stencil_1s_whole", STENCIL, "2000 200", 0.8, 1),
                        job("shm_stencil_10s_whole", STENCIL, "2000 500", NO_TARGET, 10),
                        job("shm_vector_stencil_10s_whole", VECTOR_STENCIL, "2000 500", 1, 10),
                        job("shm_random_access_whole", RANDOM_ACCESS, "25", 3),
                        job("shm_histogram_scatter_whole", HISTOGRAM, "50000000 scatter", 2),
                        job("shm_histogram_atomic_whole", HISTOGRAM, "50000000 atomic", NO_TARGET),
                        job("tcp_is_whole", NAS_IS, "A", NO_TARGET),
                        job("tcp_stencil_1s_whole", STENCIL, "2000 200", NO_TARGET, 1),
                        job("tcp_random_access_whole", RANDOM_ACCESS, "17", NO_TARGET),
                        job("tcp_histogram_scatter_whole", HISTOGRAM, "250000 scatter", NO_TARGET),
                        job("tcp_histogram_atomic_whole", HISTOGRAM, "250000 atomic", NO_TARGET),
                        job("shm_is_warmed", NAS_IS, "A", 1),
                        job("shm_stencil_warmed", STENCIL, "2000 100", NO_TARGET),
                        job("shm_vector_stencil_warmed", VECTOR_STENCIL, "2000 100", 1),
                        job("shm_random_access_warmed", RANDOM_ACCESS, "23", 4),
                        job("shm_histogram_scatter_warmed", HISTOGRAM, "5000000 scatter", NO_TARGET),
                        job("tcp_is_warmed", NAS_IS, "A", 1),
                        job("tcp_random_access_warmed", RANDOM_ACCESS, "17", NO_TARGET),
                        job("tcp_histogram_scatter_warmed", HISTOGRAM, "250000 scatter", 40)));
    }

    private static Job job(String name, MeasuredProgram program, String arguments, double target) {
        return job(name, program, arguments, target, 0);
    }

    private static Job job(String name, MeasuredProgram program, String arguments, double target, int peerSeconds) {
        Row row = new Row(name, 0).noting(program.example ? program.mainClass + " " + arguments : "");
        return new Job(
                program,
                2,
                arguments.isEmpty() ? List.of() : List.of(arguments.split(" ", -1)),
                name.endsWith("_warmed") ? Timer.WARMED : Timer.WALL_CLOCK,
                List.of(target == NO_TARGET ? row : row.atLeast(target)),
                name.startsWith("tcp_"),
                peerSeconds);
    }
}
