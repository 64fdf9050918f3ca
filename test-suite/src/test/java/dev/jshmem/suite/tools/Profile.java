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
        Imbalance imbalance) {
    record Amount(long operations, long bytes) {}

    record OfPe(
            String host,
            long recordedNanos,
            long waitNanos,
            long barriers,
            long timesLast,
            long causedNanos,
            Amount put) {}

    record Cells(List<List<Long>> operations, List<List<Long>> bytes) {
        Amount at(int row, int column) {
            return new Amount(operations.get(row).get(column), bytes.get(row).get(column));
        }
    }

    record Matrix(int groupSize, Cells put, Cells get, Cells atomic, Cells collective) {}

    record Size(long fromBytes, long operations) {}

    record Wait(long calls, long nanos) {}

    record Site(String operation, String site, long nanos) {}

    record Named(String name, long calls, long nanos, long waitNanos) {}

    record Imbalance(long compared, long nanos, long lateNanos) {}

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
