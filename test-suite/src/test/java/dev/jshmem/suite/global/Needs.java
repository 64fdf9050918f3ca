package dev.jshmem.suite.global;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.oshrun.testing.Launch;
import java.nio.file.Path;

/** What a test needs of the machine. */
final class Needs {
    private Needs() {}

    /** Skips the test unless the script succeeds, except in CI. */
    static void that(String script, String reason) {
        boolean met = Launch.command(Path.of("sh"), "-c", script).run().status() == 0;
        assertTrue(met || !"true".equals(System.getenv("CI")), reason);
        assumeTrue(met, reason);
    }
}
