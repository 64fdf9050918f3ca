package dev.jshmem.benchmarks.micro;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JIT's threads in every PE of this job, since one PE that compiles holds up the others. */
final class CompilerThreads {
    private final List<ProcessHandle> pes =
            ProcessHandle.current().parent().orElseThrow().descendants().toList();

    /** The scheduler's counters for each thread, as last read. */
    private final Map<File, String> counters = new HashMap<>();

    /**
     * Whether one is compiling, or has run since the last call. A PE on one CPU waits for each compilation, so its state alone
     * would miss them all. The kernel is asked, because a JVM shows only its own compilations, and only once they have ended.
     */
    boolean anyHasRun() {
        boolean any = false;
        for (ProcessHandle pe : pes) {
            File[] threads = new File("/proc/" + pe.pid() + "/task").listFiles();
            for (File thread : threads == null ? new File[0] : threads) {
                String state = readStart(thread, "stat");
                if (state.contains(" CompilerThre) ")) {
                    String now = readStart(thread, "schedstat");
                    any |= !now.equals(counters.put(thread, now)) || state.contains(") R");
                }
            }
        }
        return any;
    }

    private static String readStart(File thread, String name) {
        try (var in = new FileInputStream(new File(thread, name))) {
            return new String(in.readNBytes(40), StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return ""; // the thread ended after it was listed
        }
    }
}
