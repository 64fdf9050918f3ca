package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Pending;
import dev.jshmem.Phase;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code --profile} on phases, named arrays and nonblocking collectives. */
@Timeout(120)
class ProfiledAdditionsTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    @Test
    void nonblockingCollectivesCountAsTheirBlockingForms() throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            Team world = shmem.world();
            SymmetricLongs source = shmem.allocateLongs(4);
            SymmetricLongs result = shmem.allocateLongs(8);
            world.fcollectNb(result, source).await();
            world.alltoallNb(result, source).await();
            world.broadcastNb(result, source, 0).await();
            world.broadcastNb(new short[50], 1).await();
            SymmetricLongs started = shmem.allocateLongs(1);
            if (shmem.myPe() == 1) {
                started.waitUntil(0, Cmp.EQ, 1);
                Thread.sleep(300);
            }
            Pending barrier = world.barrierNb();
            started.atomicSet(0, 1, 1);
            barrier.await();
        });
        assertEquals(
                new Profile.Amount(3, 32 + 16 + 32),
                profile.matrix().collective().at(0, 1));
        assertEquals(
                new Profile.Amount(3, 32 + 16 + 100),
                profile.matrix().collective().at(1, 0));
        assertTrue(profile.sites().stream()
                .anyMatch(
                        site -> site.operation().equals("await") && site.site().contains("ProfiledAdditionsTest")));
    }

    @Test
    void phasesAndNamedArraysHaveTheirTimeAndTheirWaits() throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            SymmetricLongs flags = shmem.allocateLongs(2).named("flags");
            shmem.phase("left open");
            try (Phase _ = shmem.phase("wait")) {
                flags.slice(1, 1).waitUntil(0, Cmp.EQ, 1, Duration.ofMillis(20));
            }
        });
        assertEquals(
                List.of("left open", "left open > wait"),
                profile.phases().stream().map(Profile.Named::name).toList());
        Profile.Named inner = profile.phases().getLast();
        Profile.Named flags = profile.arrays().getFirst();
        assertEquals(List.of("flags", 2L, 2L), List.of(flags.name(), flags.calls(), inner.calls()));
        assertEquals(flags.nanos(), inner.waitNanos());
        assertTrue(inner.nanos() >= inner.waitNanos() && inner.waitNanos() > 0, inner.toString());
        assertTrue(err.text().contains("in left open > wait"), err.text());
    }

    @Test
    void withNoToolAPhaseOnlyChecksItsName() {
        Shmem.run(1, shmem -> {
            shmem.phase("any").close();
            String refusal = assertThrows(IllegalArgumentException.class, () -> shmem.phase(" "))
                    .getMessage();
            assertEquals("PE 0: phase: the name is blank. Use 1 to 200 characters.", refusal);
        });
    }
}
