package dev.jshmem.tools.profile;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.profile.data.ProfiledJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneWriterTest {
    @Test
    void theOtherPesStayUntilTheWriterIsDone(@TempDir Path directory) throws IOException {
        Path saved = Files.createDirectory(directory.resolve("parts"));
        ProfiledJob job = new ProfiledJob("1", "App", 2, false, directory.resolve("profile"), saved);
        ProfileParts parts = new ProfileParts(saved);
        assertTrue(parts.claim());
        try (ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor()) {
            var _ = writer.schedule(() -> Files.deleteIfExists(saved.resolve("writer")), 200, MILLISECONDS);
            PartialProfile.writeOnOnePe(job, parts, 1);
            assertFalse(parts.isClaimed());
        }
    }
}
