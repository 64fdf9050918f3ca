package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.compare.Job.Timer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The examples with ten times the data, and with four times the PEs and the same data on each. The peer is JShmem itself
 * on the base job. Tables and grids pass 32 MiB in the base job too, so that a cache favours neither.
 */
final class ScalingSuite {
    private static final Side BASE = new Side(Side.Role.PEER, "base job");
    private static final int PES = 2;

    /** For each grown job, its base. */
    private final Map<Job, Job> bases = new LinkedHashMap<>();

    ScalingSuite() {
        add("stencil", MeasuredProgram.STENCIL, "3000 10", "9487 10", "6000 10");
        add("histogram", MeasuredProgram.HISTOGRAM, "3000000", "30000000", "3000000");
        add("index_gather", MeasuredProgram.INDEX_GATHER, "3000000", "30000000", "3000000");
        add("search", MeasuredProgram.BREADTH_FIRST_SEARCH, "16 8", "16 80", "18 8");
    }

    Suite suite() {
        return new Suite("Scaling", List.copyOf(bases.keySet()), BASE);
    }

    Contender base(Path checkout, List<String> mca) {
        return new Base(new JShmem(BASE, checkout, mca), bases);
    }

    private void add(String name, MeasuredProgram program, String base, String moreData, String morePes) {
        add(name + "_data", 10, program, base, PES, moreData);
        add(name + "_pes", 4, program, base, 4 * PES, morePes);
    }

    private void add(String name, int work, MeasuredProgram program, String base, int pes, String grown) {
        String note = "%s %s on %d PEs, against %s on %d".formatted(program.mainClass, grown, pes, base, PES);
        for (Timer timer : List.of(Timer.WARMED, Timer.PEAK_MEMORY)) {
            String label = name + work + (timer == Timer.WARMED ? "_time" : "_memory");
            List<Row> row = List.of(new Row(label, 0).growingAtMost(work).noting(note));
            bases.put(new Job(program, pes, words(grown), timer, row), new Job(program, PES, words(base), timer, row));
        }
    }

    private static List<String> words(String arguments) {
        return List.of(arguments.split(" ", -1));
    }

    private record Base(JShmem launcher, Map<Job, Job> bases) implements Contender {
        @Override
        public Side side() {
            return BASE;
        }

        @Override
        public Job counterpart(Job job) {
            return Objects.requireNonNull(bases.get(job));
        }

        @Override
        public Optional<List<String>> command(Job job) {
            return launcher.command(job);
        }
    }
}
