package dev.jshmem.benchmarks.compare;

import java.util.List;

/** The shared memory that the library itself needs per PE, as a job grows. */
final class ControlMemorySuite {
    private static final int LIMIT_KIB = 256;

    private ControlMemorySuite() {}

    static Suite create() {
        return new Suite("Control memory", List.of(job(8, 8), job(64, 64), job(512, 1, "embedded", "512")));
    }

    private static Job job(int pes, int processes, String... arguments) {
        Row row = new Row("control_np" + pes, 0).atMost(LIMIT_KIB);
        return new Job(MeasuredProgram.CONTROL_MEMORY, processes, List.of(arguments), Job.Timer.PROGRAM, List.of(row));
    }
}
