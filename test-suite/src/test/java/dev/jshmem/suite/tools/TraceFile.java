package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A profile's trace, held to the rules that Perfetto has for the Trace Event format. */
record TraceFile(List<Slice> slices) {
    record Slice(String process, String thread, String name, long start, long nanos, JsonObject args) {}

    private record Document(List<Entry> traceEvents, String displayTimeUnit) {}

    private record Entry(String ph, String name, int pid, int tid, Double ts, Double dur, JsonObject args) {}

    static TraceFile read(Path directory) throws IOException {
        Gson strict = new GsonBuilder().setStrictness(Strictness.STRICT).create();
        String text = Files.readString(directory.resolve("jshmem-profile.trace.json"));
        assertFalse(Pattern.compile("\\\\ud[89a-f]").matcher(text).find(), "Perfetto refuses escaped surrogates");
        Document document = strict.fromJson(text, Document.class);
        assertEquals("ns", document.displayTimeUnit);
        Map<Integer, String> processes = new HashMap<>();
        Map<Integer, String> threads = new HashMap<>();
        Map<Integer, Long> ends = new HashMap<>();
        List<Slice> slices = new ArrayList<>();
        for (Entry entry : document.traceEvents) {
            assertTrue(entry.pid > 0 && entry.tid > 0, "id 0 is the kernel's idle task: " + entry);
            switch (entry.ph + (entry.ph.equals("M") ? " " + entry.name : "")) {
                case "M process_name" ->
                    assertNull(processes.put(entry.pid, entry.args.get("name").getAsString()));
                case "M thread_name" ->
                    assertNull(
                            threads.put(entry.tid, entry.args.get("name").getAsString()),
                            "a thread's id is unique in the file");
                case "M process_sort_index", "M thread_sort_index" ->
                    assertTrue(entry.args.get("sort_index").getAsInt() >= 0);
                case "X" -> {
                    // From microseconds, rounded in the direction that would make neighbours overlap.
                    long start = (long) Math.floor(entry.ts * 1000);
                    assertTrue(entry.dur >= 0 && start >= ends.getOrDefault(entry.tid, 0L), "it overlaps: " + entry);
                    ends.put(entry.tid, (long) Math.ceil(entry.ts * 1000) + Math.round(entry.dur * 1000));
                    slices.add(new Slice(
                            Objects.requireNonNull(processes.get(entry.pid)),
                            Objects.requireNonNull(threads.get(entry.tid)),
                            entry.name,
                            start,
                            Math.round(entry.dur * 1000),
                            entry.args));
                }
                default -> throw new AssertionError("unknown: " + entry);
            }
        }
        return new TraceFile(slices);
    }
}
