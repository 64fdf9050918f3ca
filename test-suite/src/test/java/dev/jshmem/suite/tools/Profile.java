package dev.jshmem.suite.tools;

import com.google.gson.Gson;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The profile's JSON, as docs/profiling.md describes it. */
record Profile(
        String format,
        int version,
        String program,
        List<OfPe> pes,
        Matrix matrix,
        Map<String, List<Size>> sizes,
        Map<String, Amount> protocols,
        Map<String, Wait> waits,
        List<Site> sites,
        List<Named> phases,
        List<Named> arrays,
        Imbalance imbalance,
        List<Finding> findings,
        @Nullable Partial partial,
        List<Small> smallTransfers,
        Timeline timeline) {
    record Amount(long operations, long bytes) {}

    record OfPe(
            String host,
            long recordedNanos,
            long waitNanos,
            long barriers,
            long timesLast,
            long causedNanos,
            Amount put,
            Amount reduction,
            Threads otherThreads,
            long locks,
            long collections,
            long compilationNanos) {}

    record Threads(long count, long nanos, long waitNanos) {}

    record Finding(String kind, String site, String text, String advice) {}

    record Partial(String reason, List<Integer> missing, List<Integer> stale, List<String> notes) {}

    record Small(String operation, String site, long operations) {}

    record Timeline(long nanos, List<Row> rows, List<String> texts) {
        /** The main thread's, or the JVM's. */
        List<Stretch> stretches(int row, String content, int depth) {
            return rows.get(row).tracks.stream()
                    .filter(track -> track.content.equals(content) && track.thread == 0 && track.depth == depth)
                    .flatMap(track -> track.stretches.stream())
                    .map(words -> new Stretch(
                            words.get(0),
                            words.get(0) + words.get(1),
                            words.get(2),
                            words.get(3),
                            texts.get(words.get(4).intValue()),
                            words.get(6)))
                    .toList();
        }
    }

    record Row(int pe, long clockErrorNanos, List<Track> tracks) {}

    record Track(String content, int thread, int depth, List<List<Long>> stretches) {}

    record Stretch(long start, long end, long nanos, long count, String name, long awaitedPe) {}

    record Cells(List<List<Long>> operations, List<List<Long>> bytes) {
        Amount at(int row, int column) {
            return new Amount(operations.get(row).get(column), bytes.get(row).get(column));
        }
    }

    record Matrix(int groupSize, Cells put, Cells get, Cells atomic, Cells collective) {}

    record Size(long fromBytes, long operations) {}

    record Wait(long calls, long nanos) {}

    record Site(String operation, String site, long nanos) {}

    record Named(
            String name,
            long calls,
            long nanos,
            long waitNanos,
            long collectiveCalls,
            int busiestPe,
            Amount put,
            Amount get,
            Amount atomic,
            Amount collective,
            Amount reduction) {}

    record Imbalance(long compared, long nanos, long lateNanos) {}

    static Named named(List<Named> all, String name) {
        return all.stream()
                .filter(each -> each.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " in " + all));
    }

    static Profile read(Path file) throws IOException {
        return new Gson().fromJson(Files.readString(file), Profile.class);
    }

    /** Profiles an embedded job into a directory. */
    static Profile of(Path directory, int pes, Map<String, String> parameters, Program program) throws IOException {
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(Map.of("profile", "1", "profile_output", directory.toString()));
        Shmem.run(pes, all, program);
        return read(directory.resolve("jshmem-profile.json"));
    }
}
