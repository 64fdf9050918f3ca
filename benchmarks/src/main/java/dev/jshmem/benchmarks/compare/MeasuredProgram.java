package dev.jshmem.benchmarks.compare;

import java.util.Locale;

/** A class of this module, or an example, that a job starts. Some have a twin in {@code benchmarks/c}. */
enum MeasuredProgram {
    SHMEM_BENCH("micro.ShmemBench"),
    HELLO("micro.Hello"),
    FAULT("micro.Fault"),
    IDLE("micro.Idle"),
    TOOL_KERNELS("tools.ToolKernels"),
    EXPOSED_BENCH("micro.ExposedBench"),
    OVERLAP_BENCH("micro.OverlapBench"),
    CONTROL_MEMORY("micro.ControlMemory"),
    NAS_IS("NasIs"),
    RANDOM_ACCESS("RandomAccess"),
    STENCIL("Stencil"),
    HISTOGRAM("Histogram"),
    INDEX_GATHER("IndexGather"),
    BREADTH_FIRST_SEARCH("BreadthFirstSearch");

    final String cName;
    final String mainClass;
    /** The examples have no package. */
    final boolean example;

    MeasuredProgram(String javaName) {
        cName = name().toLowerCase(Locale.ROOT);
        example = !javaName.contains(".");
        mainClass = example ? javaName : "dev.jshmem.benchmarks." + javaName;
    }
}
