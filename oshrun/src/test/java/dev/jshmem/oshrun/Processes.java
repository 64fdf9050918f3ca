package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.oshrun.testing.Launch;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Looks after the processes that a test has started. */
public final class Processes {
    private Processes() {}

    /** The ids in lines such as "pid 123". */
    public static List<Long> named(String output) {
        return output.lines()
                .filter(line -> line.startsWith("pid "))
                .map(line -> Long.valueOf(line.substring("pid ".length())))
                .toList();
    }

    public static void signal(String name, long pid) {
        assertEquals(
                0,
                Launch.command(Path.of("sh"), "-c", "kill -" + name + " " + pid)
                        .run()
                        .status());
    }

    /** Reads up to the first line that contains {@code text}, and returns all that was read. */
    public static String readUntil(BufferedReader reader, String text) throws IOException {
        StringBuilder read = new StringBuilder();
        for (String line; (line = reader.readLine()) != null; ) {
            read.append(line).append('\n');
            if (line.contains(text)) {
                return read.toString();
            }
        }
        throw new AssertionError("no line has '" + text + "':\n" + read);
    }

    /** A test that lacks something skips for a user, and fails in CI. */
    public static void require(boolean present, String reason) {
        assertTrue(present || !"true".equals(System.getenv("CI")), reason);
        assumeTrue(present, reason);
    }

    public static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), "no '" + part + "' in:\n" + text);
        }
    }

    public static void assertAllEnd(List<Long> pids) throws InterruptedException {
        Instant deadline = Instant.now().plus(Duration.ofSeconds(20));
        while (pids.stream().anyMatch(Processes::runs) && Instant.now().isBefore(deadline)) {
            Thread.sleep(10);
        }
        List<Long> left = pids.stream().filter(Processes::runs).toList();
        left.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
        assertEquals(List.of(), left);
    }

    /** A container's first process may never reap an orphan, so a zombie counts as ended. */
    private static boolean runs(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException e) {
            return false;
        }
    }
}
