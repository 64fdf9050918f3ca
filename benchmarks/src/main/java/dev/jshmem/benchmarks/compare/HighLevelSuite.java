package dev.jshmem.benchmarks.compare;

import static dev.jshmem.benchmarks.compare.OtherWaySuites.row;

import dev.jshmem.benchmarks.micro.MailBench;
import dev.jshmem.benchmarks.micro.PendingBench;
import dev.jshmem.benchmarks.micro.RouteBench;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The calls on values, global arrays, teams' arrays and nonblocking collectives, against what a program could write. */
final class HighLevelSuite {
    private static final int GIB = 1 << 30;

    private final List<Job> jobs = new ArrayList<>();

    private HighLevelSuite() {}

    static Suite create() {
        HighLevelSuite suite = new HighLevelSuite();
        for (boolean tcp : new boolean[] {false, true}) {
            suite.addValues(tcp);
            suite.addHalos(tcp);
        }
        suite.addElements();
        suite.addNonblocking();
        suite.addFiles();
        return new Suite("High-level calls", suite.jobs, OtherWaySuites.OTHER_WAY);
    }

    private void addValues(boolean tcp) {
        add(
                MeasuredProgram.ROUTE_BENCH,
                tcp,
                Stream.of(RouteBench.FEW_BYTES, RouteBench.SOME_BYTES, RouteBench.MANY_BYTES)
                        .map(bytes -> row("route_records", bytes, 0.7, "hand-packed arrays and alltoallv")));
        add(
                MeasuredProgram.MAIL_BENCH,
                tcp,
                Stream.of(MailBench.UPDATE_BYTES, MailBench.PARTICLE_BYTES)
                        .map(bytes -> row("mail_records", bytes, 0.7, "hand-packed words in a mailbox")));
    }

    private void addHalos(boolean tcp) {
        add(
                MeasuredProgram.GLOBAL_BENCH,
                tcp,
                Stream.of("halo", "halo_scattered")
                        .flatMap(name -> Stream.of(64, 8 << 10, 256 << 10)
                                .map(bytes -> row(name, bytes, 0.9, "a halo exchange with signals"))));
    }

    private void addElements() {
        add(
                MeasuredProgram.GLOBAL_BENCH,
                false,
                Stream.of("global_get", "global_get_cyclic", "global_get_uneven")
                        .map(name -> new Row(name, Long.BYTES)
                                .nearPeer(3)
                                .noting("The other way is the symmetric get, given the index and the PE")));
        String world = "the same on the world's arrays, and not a team's";
        add(
                MeasuredProgram.TEAM_BENCH,
                false,
                Stream.of(
                        row("get", Long.BYTES, 0.95, world),
                        row("put_quiet", Long.BYTES, 0.95, world),
                        row("put_rate", Long.BYTES, 0.95, world),
                        row("fetch_add", Long.BYTES, 0.95, world),
                        row("put_bw", 1 << 20, 0.95, world),
                        row("sum_reduce", 1 << 20, 0.95, world),
                        row("malloc_free", 4 << 10, 0.95, world)));
    }

    /** With 80% of its time hidden, a call takes a fifth of the blocking one's. */
    private void addNonblocking() {
        add(
                MeasuredProgram.PENDING_BENCH,
                true,
                Stream.of("reduce_hidden", "reduce_array_hidden")
                        .map(name -> row(name, PendingBench.BYTES, 5, "the blocking call")));
        add(
                MeasuredProgram.PENDING_BENCH,
                false,
                Stream.of(new Row("reduce_awaited", Double.BYTES).noting("The other way is the blocking call")));
    }

    private void addFiles() {
        add(
                MeasuredProgram.CHECKPOINT_BENCH,
                false,
                Stream.of(
                        row("save", GIB, 0.8, "one write and a force"),
                        row("save_cyclic", GIB, 0.8, "one write and a force"),
                        row("load", GIB, 0.8, "one read into new memory"),
                        row("load_vs_reused", GIB, 0.8, "one read into memory that is already in use")));
    }

    private void add(MeasuredProgram program, boolean tcp, Stream<Row> rows) {
        jobs.add(new Job(
                program,
                2,
                List.of(),
                Job.Timer.PROGRAM,
                rows.map(row -> tcp ? row.labelled("tcp_") : row).toList(),
                tcp));
    }
}
