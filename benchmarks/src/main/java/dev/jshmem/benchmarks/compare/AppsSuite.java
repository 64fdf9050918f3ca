package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.compare.Job.Timer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The programs of {@code examples} against their twins in C, on two PEs: over shared memory, and then over TCP. */
final class AppsSuite {
    /** C makes about 300,000 updates a second over TCP, so some sizes are smaller there. */
    private static final List<App> APPS = List.of(
            new App(
                    "is",
                    MeasuredProgram.NAS_IS,
                    "A",
                    "A",
                    "Both call a sum reduction, fetch-adds, puts and a barrier"),
            new App(
                    "stencil",
                    MeasuredProgram.STENCIL,
                    "2000 100",
                    "2000 100",
                    "JShmem calls putSignal for each row of a halo; C calls a put for the halo, a fence and shmem_long_p"),
            new App(
                    "random_access",
                    MeasuredProgram.RANDOM_ACCESS,
                    "23",
                    "17",
                    "Both call one atomic xor for each update, and a quiet after 1024"),
            new App(
                    "histogram_scatter",
                    MeasuredProgram.HISTOGRAM,
                    "5000000 scatter",
                    "250000 scatter",
                    "JShmem calls scatterAdd; C calls shmem_long_atomic_add for each update. A barrier ends both"),
            new App(
                    "histogram_atomic",
                    MeasuredProgram.HISTOGRAM,
                    "5000000 atomic",
                    "250000 atomic",
                    "JShmem calls atomicAdd, and C shmem_long_atomic_add, for each update. A barrier ends both"));

    /** By the start of a row's name. The launch bounds the ratio of a short whole run, so 4 and 40 are for the loops. */
    private static final Map<String, Integer> TARGETS = Map.of(
            "shm_is_", 1,
            "tcp_is_", 1,
            "shm_stencil_", 1,
            "tcp_stencil_", 1,
            "shm_random_access_warmed", 4,
            "tcp_histogram_scatter_warmed", 40);

    private record App(
            String name, MeasuredProgram program, String sharedArguments, String tcpArguments, String calls) {
        Job job(boolean tcp, Timer timer) {
            String arguments = tcp ? tcpArguments : sharedArguments;
            String label = (tcp ? "tcp_" : "shm_") + name + (timer == Timer.WARMED ? "_warmed" : "_whole");
            Row row = new Row(label, 0).noting(program.mainClass + " " + arguments + ". " + calls);
            return new Job(program, 2, List.of(arguments.split(" ", -1)), timer, List.of(withTarget(row)), tcp);
        }
    }

    private AppsSuite() {}

    static Suite create() {
        List<Job> jobs = Stream.of(false, true)
                .flatMap(tcp -> APPS.stream()
                        .flatMap(app -> Stream.of(app.job(tcp, Timer.WARMED), app.job(tcp, Timer.WALL_CLOCK))))
                .toList();
        return new Suite("Applications", jobs);
    }

    private static Row withTarget(Row row) {
        return TARGETS.entrySet().stream()
                .filter(target -> row.name().startsWith(target.getKey()))
                .map(target -> row.atLeast(target.getValue()))
                .findAny()
                .orElse(row);
    }
}
