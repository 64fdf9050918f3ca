package dev.jshmem.benchmarks.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code --profile} and {@code --check} cost. A row ends with its tool's name, and its peer runs with no tool. */
final class ToolsSuite {
    private static final Side PLAIN = new Side(Side.Role.PEER, "no tool");
    private static final double PROFILE_TARGET = 1 / 1.02;
    private static final double CHECK_TARGET = 1 / 10.0;
    private static final double CHECKED_ATOMICS_TARGET = 1 / 30.0;

    private ToolsSuite() {}

    static Suite create() {
        List<Job> jobs = new ArrayList<>();
        for (String kernel : List.of("ep", "stencil", "sort")) {
            jobs.add(kernel(new Row(kernel + "_profile", 0).atLeast(PROFILE_TARGET)));
            jobs.add(kernel(new Row(kernel + "_check", 0).atLeast(CHECK_TARGET)));
        }
        jobs.add(kernel(new Row("atomics_profile", 0)));
        jobs.add(kernel(new Row("atomics_check", 0).atLeast(CHECKED_ATOMICS_TARGET)));
        jobs.add(kernel(new Row("fetches_check", 0).atLeast(CHECKED_ATOMICS_TARGET)));
        jobs.add(kernel(new Row("segment_check", 0).atLeast(CHECK_TARGET)));
        for (String tool : List.of("profile", "check")) {
            jobs.add(new Job(
                    MeasuredProgram.HELLO,
                    2,
                    List.of(),
                    Job.Timer.WALL_CLOCK,
                    List.of(new Row("empty_job_" + tool, 0))));
        }
        return new Suite("Tools", jobs, PLAIN);
    }

    static List<Contender> contenders(JShmem ours, Options options) {
        List<Contender> contenders = new ArrayList<>();
        if (options.ours()) {
            contenders.add(new WithTool(ours.with(
                    "profile_output",
                    ours.checkout().resolve("benchmarks/target").toString())));
        }
        if (options.peers()) {
            contenders.add(new JShmem(PLAIN, ours.checkout(), ours.mca()));
        }
        return contenders;
    }

    private static Job kernel(Row row) {
        return new Job(MeasuredProgram.TOOL_KERNELS, 2, List.of(), Job.Timer.PROGRAM, List.of(row));
    }

    private record WithTool(JShmem launcher) implements Contender {
        @Override
        public Side side() {
            return launcher.side();
        }

        @Override
        public Optional<List<String>> command(Job job) {
            String row = job.rows().getFirst().name();
            return launcher.with(row.substring(row.lastIndexOf('_') + 1), "1").command(job);
        }
    }
}
