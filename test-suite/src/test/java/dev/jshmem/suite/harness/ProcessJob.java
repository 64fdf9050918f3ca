package dev.jshmem.suite.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A job of real processes that runs a main class of this module. Its output can be read while it runs. */
public final class ProcessJob implements AutoCloseable {
    public static final long TIMEOUT_SECONDS = Long.getLong("suite.timeout", 180);

    /** How a job ended. Its two output streams are merged. */
    public record Outcome(int status, String output) {
        public String assertSuccess() {
            assertEquals(0, status, output);
            return output;
        }
    }

    private final Path log = Files.createTempFile("jshmem-suite", ".log");
    private final Process process;

    public ProcessJob(
            Configuration configuration, int pes, Map<String, String> environment, Class<?> main, String... arguments)
            throws IOException {
        String classPath = System.getProperty("java.class.path");
        List<String> program = new ArrayList<>(List.of("-cp", classPath, main.getName()));
        program.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(
                        configuration.launcher.command(pes, configuration.parameters, program))
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JSHMEM_NO_BUILD", "1");
        builder.environment().putAll(environment);
        process = builder.start();
    }

    public static Outcome run(
            Configuration configuration, int pes, Map<String, String> environment, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        try (ProcessJob job = new ProcessJob(configuration, pes, environment, main, arguments)) {
            return job.await();
        }
    }

    public Outcome await() throws IOException, InterruptedException {
        boolean ended = process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        assertTrue(ended, "The job hangs. Its output:\n" + output());
        return new Outcome(process.exitValue(), output());
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String output() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() throws IOException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(log);
    }
}
