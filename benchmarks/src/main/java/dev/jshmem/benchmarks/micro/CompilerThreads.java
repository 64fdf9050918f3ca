package dev.jshmem.benchmarks.micro;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The JIT's threads in every PE of this job, since one PE that compiles holds up the others. */
final class CompilerThreads {
    private final List<ProcessHandle> pes =
            ProcessHandle.current().parent().orElseThrow().descendants().toList();

    boolean anyRuns() {
        return pes.stream().anyMatch(CompilerThreads::isCompiling);
    }

    /** Asks the kernel, because the JVM's own counters show a compilation only once it has ended. */
    private static boolean isCompiling(ProcessHandle process) {
        File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
            try (var in = new FileInputStream(new File(thread, "stat"))) {
                if (new String(in.readNBytes(40), StandardCharsets.ISO_8859_1).contains(" CompilerThre) R")) {
                    return true;
                }
            } catch (IOException _) {
                // The thread ended after it was listed, so it compiles nothing.
            }
        }
        return false;
    }
}
