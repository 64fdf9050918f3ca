package dev.jshmem.oshrun.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checkout's scripts from a test, never rebuilding. The test's module must depend on oshrun.
 *
 * {@snippet :
 * Launch.Result result = Launch.job(4, Ring.class, "100").option("--mca", "btl", "shm,self").run();
 * }
 */
public final class Launch {
    /** What a finished command left. */
    public record Result(int status, String out, String err) {
        /** Standard output's lines, sorted, since PEs print in any order. */
        public List<String> sortedLines() {
            return out.lines().sorted().toList();
        }
    }

    private final ProcessBuilder builder;
    private Duration timeout = Duration.ofMinutes(2);
    /** Null leaves standard input open. */
    private @Nullable String input = "";

    private Launch(List<String> command) {
        builder = new ProcessBuilder(new ArrayList<>(command));
        builder.environment().put("JSHMEM_NO_BUILD", "1");
    }

    /** The checkout, which the build names in the property {@code jshmem.checkout}. */
    public static Path checkout() {
        return Path.of(System.getProperty("jshmem.checkout", "..")).toAbsolutePath();
    }

    /** Any command, such as a link to one of the scripts. */
    public static Launch command(Path program, String... arguments) {
        Launch launch = new Launch(List.of(program.toString()));
        launch.builder.command().addAll(List.of(arguments));
        return launch;
    }

    public static Launch oshrun(String... arguments) {
        return command(checkout().resolve("bin/oshrun"), arguments);
    }

    public static Launch oshjava(String... arguments) {
        return command(checkout().resolve("bin/oshjava"), arguments);
    }

    /** A job whose PEs run {@code main}, with the test's own class path. */
    public static Launch job(int pes, Class<?> main, String... arguments) {
        Launch launch =
                oshrun("-np", Integer.toString(pes), "-cp", System.getProperty("java.class.path"), main.getName());
        launch.builder.command().addAll(List.of(arguments));
        return launch;
    }

    /** Puts options before all other arguments. */
    public Launch option(String... words) {
        builder.command().addAll(1, List.of(words));
        return this;
    }

    public Launch environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Launch directory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Launch input(String text) {
        input = text;
        return this;
    }

    /** Leaves standard input open and empty, as a terminal's is, unless {@link #input} follows. */
    public Launch idleInput() {
        input = null;
        return this;
    }

    public Launch timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** The command so far, for a test that wraps it. */
    public List<String> words() {
        return List.copyOf(builder.command());
    }

    /** Starts the command and leaves its streams and its end to the caller. */
    public Process start() {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Runs the command to its end.
     *
     * @throws AssertionError with the output so far, after killing it, if it outlasts the timeout
     */
    public Result run() {
        Process process = start();
        CompletableFuture<String> out = collect(process.getInputStream());
        CompletableFuture<String> err = collect(process.getErrorStream());
        String text = input;
        if (text != null) {
            Thread.ofPlatform().daemon().start(() -> feed(process, text));
        }
        try {
            if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                process.toHandle().destroyForcibly();
                throw new AssertionError(builder.command() + " still ran after " + timeout + "\n"
                        + out.completeOnTimeout("", 5, TimeUnit.SECONDS).join()
                        + err.completeOnTimeout("", 5, TimeUnit.SECONDS).join());
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while running " + builder.command(), e);
        }
        return new Result(process.exitValue(), out.join(), err.join());
    }

    private static void feed(Process process, String text) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            // The command need not read its input.
        }
    }

    private static CompletableFuture<String> collect(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return new String(stream.readAllBytes(), UTF_8);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
