package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.Phase;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.suite.tools.Profile.Stretch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The profile's timeline, in the JSON and in the trace. {@link ProfilePageTest} has its drawing. */
@Timeout(180)
class ProfileTimelineTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    @Test
    void aLongRunIsBoundedAndLosesNoEventOrTime() throws IOException {
        int steps = 30_000;
        Profile profile = Profile.of(directory, 1, Map.of(), shmem -> {
            for (int step = 0; step < steps; step++) {
                try (Phase _ = shmem.phase(step % 2 == 0 ? "even" : "odd")) {
                    shmem.barrierAll();
                }
            }
        });
        List<Stretch> phases = profile.timeline().stretches(0, "phases", 1);
        List<Stretch> waits = profile.timeline().stretches(0, "waits", 0);
        assertTrue(phases.size() <= 4096 && waits.size() <= 4096, phases.size() + " and " + waits.size());
        assertEquals(steps, phases.stream().mapToLong(Stretch::count).sum());
        assertEquals(
                profile.pes().getFirst().waitNanos(),
                waits.stream().mapToLong(Stretch::nanos).sum());
        List<TraceFile.Slice> odd = TraceFile.read(directory).slices().stream()
                .filter(slice -> slice.name().equals("odd"))
                .toList();
        assertEquals(
                Profile.named(profile.phases(), "odd").nanos(),
                odd.stream().mapToLong(TraceFile.Slice::nanos).sum());
        assertEquals(
                steps / 2,
                odd.stream()
                        .mapToLong(slice -> slice.args().has("merged")
                                ? slice.args().get("merged").getAsLong()
                                : 1)
                        .sum());
    }

    @Test
    void theTraceHasEachPesPhasesAndWaitsAndForWhomItWaited() throws IOException {
        Profile.of(directory, 2, Map.of("btl", "tcp,self"), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            try (Phase _ = shmem.phase("step");
                    Phase _ = shmem.phase("halo")) {
                data.get(0, 1 - shmem.myPe());
                Thread.ofPlatform()
                        .start(() -> data.atomicFetch(0, 1 - shmem.myPe()))
                        .join();
            }
        });
        List<String> seen = TraceFile.read(directory).slices().stream()
                .filter(slice ->
                        slice.process().startsWith("PE 1 on ") && slice.name().matches("step.*|get|atomicFetch"))
                .map(slice -> slice.thread() + ": " + slice.name() + " "
                        + slice.args().get("awaitedPe"))
                .toList();
        assertEquals(
                List.of(
                        "phases: step null",
                        "phases at depth 2: step > halo null",
                        "waits: get 0",
                        "waits of other thread 1: atomicFetch 0"),
                seen);
    }

    @Test
    void aPhaseThatOutlivesItsThreadKeepsItsTrack() throws IOException {
        Profile.of(directory, 1, Map.of(), shmem -> {
            Thread.ofPlatform().start(() -> shmem.phase("first")).join();
            Thread.ofPlatform().start(() -> shmem.phase("second")).join();
        });
        assertEquals(
                List.of("phases of other thread 1: first", "phases of other thread 2: second"),
                TraceFile.read(directory).slices().stream()
                        .filter(slice -> slice.thread().startsWith("phases"))
                        .map(slice -> slice.thread() + ": " + slice.name())
                        .toList());
    }

    /** It collects garbage in one phase, and gives the JIT work, until the profiler's thread must have seen both. */
    static final class Collects {
        private Collects() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                for (int round = 0; round < 8; round++) {
                    Thread.sleep(150);
                    try (Phase _ = shmem.phase("collect")) {
                        System.gc();
                    }
                    shmem.world()
                            .reduceInt(
                                    Reduction.SUM,
                                    IntStream.range(0, 400 << round)
                                            .mapToObj(i -> String.format("%x", i))
                                            .mapToInt(String::length)
                                            .sum());
                }
            });
        }
    }

    @Test
    void collectionsAndCompilationAreInIt() throws IOException {
        Launch.Result result = Launch.job(1, Collects.class)
                .option("--profile")
                .directory(directory)
                .run();
        assertEquals(0, result.status(), result.err());
        Profile profile = Profile.read(directory.resolve("jshmem-profile.json"));
        Profile.Timeline timeline = profile.timeline();
        List<Stretch> pauses = timeline.stretches(0, "collections", 0);
        assertEquals(
                profile.pes().getFirst().collections(),
                pauses.stream().mapToLong(Stretch::count).sum());
        assertTrue(
                timeline.stretches(0, "phases", 1).stream()
                        .anyMatch(phase -> pauses.stream()
                                .anyMatch(pause -> pause.start() <= phase.end() && phase.start() <= pause.end())),
                timeline.toString());
        assertTrue(profile.pes().getFirst().compilationNanos() > 0
                && !timeline.stretches(0, "compilation", 0).isEmpty());
        assertTrue(TraceFile.read(directory).slices().stream()
                .anyMatch(slice -> slice.thread().equals("garbage collection")));
    }

    static final class Meets {
        private Meets() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                System.out.println(System.nanoTime() / 1_000_000_000);
                for (int round = 0; round < 10; round++) {
                    shmem.barrierAll();
                }
            });
        }
    }

    /** Four clocks make a tree of two levels, and the last PE shares PE 0's. */
    @Test
    void clocksThatDifferByHoursAreAligned() throws IOException {
        assumeTrue(
                Launch.command(Path.of("sh"), "-c", "unshare --time --fork true")
                                .run()
                                .status()
                        == 0,
                "it takes root and time namespaces");
        String script =
                "[ $((JSHMEM_PE % 4)) = 0 ] || set -- unshare --time --fork --monotonic $((JSHMEM_PE * 7200)) \"$@\"; exec \"$@\"";
        Launch.Result result = Launch.oshrun(
                        "-np",
                        "5",
                        "--oversubscribe",
                        "--profile",
                        "--mca",
                        "btl",
                        "tcp,self",
                        "sh",
                        "-c",
                        script,
                        "sh",
                        Launch.checkout().resolve("bin/oshjava").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Meets.class.getName())
                .directory(directory)
                .run();
        assertEquals(0, result.status(), result.err());
        var seconds = result.out().lines().mapToLong(Long::parseLong).summaryStatistics();
        assertTrue(seconds.getMax() - seconds.getMin() > 20_000, "the clocks really differ: " + result.out());

        Profile.Timeline timeline =
                Profile.read(directory.resolve("jshmem-profile.json")).timeline();
        assertEquals(
                List.of(false, true, true, true, false),
                timeline.rows().stream().map(row -> row.clockErrorNanos() > 0).toList());
        assertTrue(timeline.nanos() < 3_600_000_000_000L, timeline.nanos() + " ns");
        // No PE leaves a barrier before all have entered it.
        for (int barrier = 0; barrier < 10; barrier++) {
            long lastEntry = Long.MIN_VALUE;
            long firstExit = Long.MAX_VALUE;
            for (int pe = 0; pe < 5; pe++) {
                Stretch wait = timeline.stretches(pe, "waits", 0).get(barrier);
                long error = timeline.rows().get(pe).clockErrorNanos();
                lastEntry = Math.max(lastEntry, wait.start() - error);
                firstExit = Math.min(firstExit, wait.end() + error);
            }
            assertTrue(lastEntry <= firstExit, "barrier " + barrier + " in " + timeline);
        }
    }
}
