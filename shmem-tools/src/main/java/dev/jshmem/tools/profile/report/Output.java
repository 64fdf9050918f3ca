package dev.jshmem.tools.profile.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.ShmemException;
import dev.jshmem.tools.profile.data.ProfiledJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The files of a profile. Their paths have one stem, and differ in their endings. */
public final class Output {
    private static final String DEFAULT_NAME = "jshmem-profile";
    private static final String PAGE = ".html";
    private static final String DATA = ".json";
    private static final String TRACE = ".trace.json";
    private static final List<String> SCRIPTS =
            List.of("common.js", "overview.js", "timeline-rows.js", "timeline.js", "traffic.js", "tables.js");

    private Output() {}

    /** The stem that the parameter names. It refuses at the start what could not be written at the end, when the run would be lost. */
    public static Path stem(String parameter) {
        try {
            Path path = Path.of(parameter).toAbsolutePath();
            boolean directory = parameter.endsWith("/") || Files.isDirectory(path);
            Path given = directory ? path.resolve(DEFAULT_NAME) : path;
            String name = String.valueOf(given.getFileName());
            boolean hasEnding = name.endsWith(PAGE) || name.endsWith(DATA);
            Path parent = Objects.requireNonNull(given.getParent());
            Path stem = parent.resolve(hasEnding ? name.substring(0, name.lastIndexOf('.')) : name);
            if (!Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            for (String ending : List.of(PAGE, DATA, TRACE)) {
                Path file = Path.of(stem + ending);
                if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : parent)) {
                    throw new IOException(file + " is not a file that can be written");
                }
            }
            return stem;
        } catch (IOException | InvalidPathException e) {
            throw new ShmemException("PE 0: init: " + cannotWrite(parameter, e), e);
        }
    }

    /** Writes the files. {@code printer} gets the summary, without its last line break, even if they cannot be written. */
    public static void publish(JobProfile job, Consumer<String> printer) throws IOException {
        String wrote = "";
        try {
            write(job);
            wrote = Wording.printable(
                    "profile: wrote " + job.identity.stem() + PAGE + ", and " + DATA + " and " + TRACE + " beside it");
        } finally {
            printer.accept((Summary.of(job) + wrote).stripTrailing());
        }
    }

    public static void write(JobProfile job) throws IOException {
        String json = ProfileJson.of(job);
        Path stem = job.identity.stem();
        Files.writeString(Path.of(stem + DATA), json + "\n");
        StringBuilder script = new StringBuilder();
        for (String name : SCRIPTS) {
            script.append(resource(name));
        }
        Files.writeString(
                Path.of(stem + PAGE),
                resource("page.html")
                        .replace("/*STYLE*/", resource("page.css"))
                        .replace("/*SCRIPT*/", script)
                        .replace("/*DATA*/", json)); // last, so that nothing in it is taken for a mark
        Files.writeString(Path.of(stem + TRACE), TraceJson.of(job) + "\n");
    }

    /** Whether the files are those of this very run. */
    public static boolean isWritten(ProfiledJob job) {
        byte[] beginning = ProfileJson.beginning(job).toString().getBytes(UTF_8);
        try (InputStream in = Files.newInputStream(Path.of(job.stem() + DATA))) {
            return Arrays.equals(beginning, in.readNBytes(beginning.length));
        } catch (IOException e) {
            return false;
        }
    }

    /** For a message. */
    public static String cannotWrite(String path, Throwable cause) {
        return Wording.printable("cannot write the profile to '" + path + "': " + cause
                + ". Name a writable place with --profile=PATH, or the parameter profile_output.");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Output.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
