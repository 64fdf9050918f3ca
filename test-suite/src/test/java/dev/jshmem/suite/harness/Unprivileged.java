package dev.jshmem.suite.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a job as an ordinary user: as nobody if the tests run as root, from a copy that such a user can read. */
public final class Unprivileged {
    private static final String SCRIPT = """
            set -e
            checkout=$1 copy=$2 classes=$3
            shift 3
            trap 'rm -rf "$copy"' EXIT
            cp -R "$checkout/bin" "$checkout/oshrun/target/lib" "$copy"
            cp -R "$classes" "$copy/classes"
            chmod -R a+rX "$copy"
            cd "$copy"
            "$@"
            """;

    private Unprivileged() {}

    /** Returns the merged output of a job that must succeed. The main class may use the library and the JDK only. */
    public static String run(int pes, Class<?> main, String... arguments) throws IOException, InterruptedException {
        Path copy = Files.createTempDirectory("jshmem-unprivileged");
        Path log = Files.createTempFile("jshmem-unprivileged", ".log");
        Path classes = Launcher.CHECKOUT.resolve("test-suite/target/test-classes");
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", SCRIPT, "sh", Launcher.CHECKOUT.toString(), copy.toString(), classes.toString()));
        if (new UnixSystem().getUid() == 0) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of("bin/oshrun", "-np", Integer.toString(pes), "-cp", "classes", main.getName()));
        command.addAll(List.of(arguments));
        Process job = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertTrue(job.waitFor(ProcessJob.TIMEOUT_SECONDS, TimeUnit.SECONDS), "The job hangs");
            assertEquals(0, job.exitValue(), Files.readString(log));
            return Files.readString(log);
        } finally {
            job.descendants().forEach(ProcessHandle::destroyForcibly);
            Files.delete(log);
        }
    }
}
