package dev.jshmem.benchmarks.compare;

import java.util.Locale;

/** A class of this module, or an example, that a job starts. Some have a twin in {@code benchmarks/c}. */
enum MeasuredProgram {
    SHMEM_BENCH("micro.ShmemBench"),
    HELLO("micro.Hello"),
    /** The same, which the launcher is given as a source file. */
    HELLO_SOURCE("micro.Hello", "hello"),
    CALLS_BENCH("micro.CallsBench"),
    ROUTE_BENCH("micro.RouteBench"),
    MAIL_BENCH("micro.MailBench"),
    TEAM_BENCH("micro.TeamBench"),
    GLOBAL_BENCH("micro.GlobalBench"),
    PENDING_BENCH("micro.PendingBench"),
    CHECKPOINT_BENCH("micro.CheckpointBench"),
    LOOPS_BENCH("micro.LoopsBench"),
    FAULT("micro.Fault"),
    IDLE("micro.Idle"),
    TOOL_KERNELS("tools.ToolKernels"),
    EXPOSED_BENCH("micro.ExposedBench"),
    OVERLAP_BENCH("micro.OverlapBench"),
    CONTROL_MEMORY("micro.ControlMemory"),
    NAS_IS("NasIs"),
    RANDOM_ACCESS("RandomAccess"),
    STENCIL("Stencil"),
    VECTOR_STENCIL("VectorStencil", "stencil"),
    HISTOGRAM("Histogram"),
    INDEX_GATHER("IndexGather"),
    BREADTH_FIRST_SEARCH("BreadthFirstSearch");

    final String cName;
    final String mainClass;
    /** The examples have no package. */
    final boolean example;

    MeasuredProgram(String javaName) {
        this(javaName, "");
    }

    MeasuredProgram(String javaName, String twin) {
        cName = twin.isEmpty() ? name().toLowerCase(Locale.ROOT) : twin;
        example = !javaName.contains(".");
        mainClass = example ? javaName : "dev.jshmem.benchmarks." + javaName;
    }
}
