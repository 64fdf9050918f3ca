package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Pending;
import dev.jshmem.Phase;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.suite.tools.Profile.Amount;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({"check, 0", "check, 1", "btl, 'tcp,self'"})
    void phasesAndNamedArraysHaveTheirTraffic(String parameter, String value) throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(parameter, value), shmem -> {
            int other = 1 - shmem.myPe();
            SymmetricInts grid = shmem.allocateInts(100);
            SymmetricLongs sums = shmem.allocateLongs(4).named("sums");
            SymmetricLongs all = shmem.allocateLongs(8);
            grid.get(99, other); // before it has a name, and in no phase
            grid.named("grid");
            try (Phase _ = shmem.phase("step")) {
                grid.put(0, 1, other);
                try (Phase _ = shmem.phase("halo")) {
                    grid.slice(10, 20).put(0, new int[20], other);
                    grid.atomicInc(40, other);
                    Pe.spawn(0, () -> grid.get(98, other)).get(); // a thread has its own phases
                }
                shmem.world().reduce(Reduction.SUM, sums, sums);
                shmem.world().inclusiveScan(Reduction.SUM, sums, sums);
                shmem.world().reduceNb(Reduction.MAX, new float[10]).await();
                shmem.world().fcollect(all, sums);
            }
        });
        Amount none = new Amount(0, 0);
        Profile.Named grid = Profile.named(profile.arrays(), "grid");
        Profile.Named sums = Profile.named(profile.arrays(), "sums");
        Profile.Named step = Profile.named(profile.phases(), "step");
        Profile.Named halo = Profile.named(profile.phases(), "step > halo");
        assertEquals(List.of(new Amount(4, 168), new Amount(2, 8), new Amount(2, 8), none, none), traffic(grid));
        assertEquals(List.of(none, none, none, new Amount(4, 128), new Amount(4, 128)), traffic(sums));
        assertEquals(List.of(new Amount(2, 160), none, new Amount(2, 8), none, none), traffic(halo));
        assertEquals(
                List.of(new Amount(4, 168), none, new Amount(2, 8), new Amount(4, 128), new Amount(6, 208)),
                traffic(step));
        assertEquals(6, sums.collectiveCalls());
        assertEquals(new Amount(3, 104), profile.pes().get(1).reduction());
        assertTrue(
                err.text().contains("reduction   6 operations, 208 B")
                        && err.text().contains("grid: 184 B moved"),
                err.text());
    }

    private static List<Amount> traffic(Profile.Named named) {
        return List.of(named.put(), named.get(), named.atomic(), named.collective(), named.reduction());
    }

    @Test
    void aShareIsOfEachThreadsOwnTime() throws IOException {
        Profile profile = Profile.of(directory, 1, Map.of(), shmem -> {
            SymmetricLongs stop = shmem.allocateLongs(1);
            List<Thread> servers = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                servers.add(Thread.ofPlatform().start(() -> {
                    try (Phase _ = shmem.phase("serve")) {
                        stop.waitUntil(0, Cmp.EQ, 1, Duration.ofMillis(200));
                    }
                }));
            }
            for (Thread server : servers) {
                server.join();
            }
        });
        Profile.OfPe pe = profile.pes().getFirst();
        Profile.Threads others = pe.otherThreads();
        assertEquals(5, others.count());
        assertEquals(profile.waits().get("waitUntil").nanos(), others.waitNanos());
        assertTrue(
                others.waitNanos() <= others.nanos() && pe.waitNanos() - others.waitNanos() <= pe.recordedNanos(),
                pe.toString());
        assertTrue(
                err.text().contains("of that of 5 other threads")
                        && err.text().contains("of other threads' time in serve"),
                err.text());
        assertEquals(
                List.of(),
                profile.findings().stream()
                        .filter(finding -> finding.text().contains("waitUntil"))
                        .toList());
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
