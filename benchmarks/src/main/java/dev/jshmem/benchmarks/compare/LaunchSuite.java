package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.compare.Job.Timer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The launcher: how soon a job starts, how soon it ends after a fault, and what idle PEs and controllers cost. */
final class LaunchSuite {
    private static final double FAULT_LIMIT_MILLIS = 2000;
    private static final String KILL = "kill";

    private LaunchSuite() {}

    static Suite create() {
        List<Job> jobs = new ArrayList<>();
        jobs.add(new Job(
                MeasuredProgram.HELLO, 2, List.of(), Timer.WALL_CLOCK, List.of(new Row("launch_np2", 0).atLeast(1))));
        for (boolean tcp : List.of(false, true)) {
            String suffix = tcp ? "_tcp" : "";
            for (String fault : List.of(KILL, "throw", "exit", "leave", "mismatch")) {
                Row row = new Row("end_after_" + fault + suffix, 0).atMost(FAULT_LIMIT_MILLIS);
                jobs.add(new Job(MeasuredProgram.FAULT, 4, List.of(fault), Timer.AFTER_FAULT, List.of(row), tcp));
            }
            Row idle = new Row("idle_cpu" + suffix, 0)
                    .atMost(1)
                    .noting("the busiest of three PEs, which sleep, wait for a word and wait in a barrier");
            jobs.add(new Job(MeasuredProgram.IDLE, 3, List.of(), Timer.PROGRAM, List.of(idle), tcp));
        }
        List<Row> controlled = Stream.of(new Row("gups_add", 8), new Row("barrier_all", 0))
                .map(row -> row.atLeast(0.98).noting("beside idle controllers, which are JVMs in a job of their own"))
                .toList();
        jobs.add(new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Timer.PROGRAM, controlled));
        return new Suite("Launch and failure", jobs);
    }

    static List<Contender> contenders(JShmem ours, Options options) throws IOException, InterruptedException {
        List<Contender> contenders = new ArrayList<>();
        if (options.ours()) {
            contenders.add(new Only(ours, job -> !isControlled(job)));
            contenders.add(new Only(withControllers(ours), LaunchSuite::isControlled));
        }
        if (options.peers()) {
            var bare = new JShmem(new Side(Side.Role.PEER, "JShmem, no controllers"), ours.checkout(), ours.mca());
            contenders.add(new Only(bare, LaunchSuite::isControlled));
            Predicate<Job> hasTwin = job ->
                    job.program() == MeasuredProgram.HELLO || job.arguments().contains(KILL);
            var twins = new Suite("", create().jobs().stream().filter(hasTwin).toList());
            for (OpenMpi peer : OpenMpi.prepareAll(new CPrograms(ours.checkout()), options.peerPrefixes(), twins)) {
                contenders.add(new Only(peer, hasTwin));
            }
        }
        return contenders;
    }

    private static boolean isControlled(Job job) {
        return job.program() == MeasuredProgram.SHMEM_BENCH;
    }

    private static JShmem withControllers(JShmem ours) {
        List<String> options = new ArrayList<>(ours.mca());
        String controller = "exec " + quoted(ours.checkout().resolve("bin/oshjava")) + " -cp "
                + quoted(ours.checkout().resolve("benchmarks/target/classes")) + " " + MeasuredProgram.IDLE.mainClass;
        options.addAll(List.of("--controller-wait", "0", "--controller", controller));
        return new JShmem(ours.side(), ours.checkout(), options);
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }

    /** A side that runs some of the jobs. */
    private record Only(Contender contender, Predicate<Job> runs) implements Contender {
        @Override
        public Side side() {
            return contender.side();
        }

        @Override
        public Optional<List<String>> command(Job job) {
            return runs.test(job) ? contender.command(job) : Optional.empty();
        }
    }
}
