package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that does not finalize leaves the profile that it has, and nothing else. */
@Timeout(180)
class PartialProfileTest {
    /** On a loaded machine, hooks may need longer than their default. */
    private static final String[] PATIENT = {"--mca", "odls_base_sigkill_timeout", "60"};

    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    /** Each PE makes one put in a phase that stays open. Then one PE ends the job as it is told, while the other waits. */
    static final class Ends {
        private Ends() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> run(shmem, args[0], Integer.parseInt(args[1])));
        }

        static void run(Shmem shmem, String how, int culprit) throws Exception {
            SymmetricLongs data = shmem.allocateLongs(2);
            shmem.phase("open");
            data.put(0, 1, (shmem.myPe() + 1) % shmem.nPes());
            shmem.barrierAll();
            if (shmem.myPe() == culprit) {
                end(shmem, how);
            }
            if (!how.equals("saveAndFinalize")) {
                data.waitUntil(1, Cmp.EQ, 1);
            }
        }

        @SuppressWarnings("SystemExitOutsideMain") // that is one of the ways
        private static void end(Shmem shmem, String how) throws Exception {
            while (how.startsWith("save") && savedParts() < shmem.nPes()) {
                Thread.sleep(20);
            }
            long own = ProcessHandle.current().pid();
            long launcher = ProcessHandle.current().parent().orElseThrow().pid();
            switch (how) {
                case "throw" -> throw new IllegalStateException("planted");
                case "globalExit" -> shmem.globalExit(0);
                case "exit" -> System.exit(3);
                case "die", "saveAndDie" -> signal("KILL", own);
                case "saveAndKillLauncher" -> signal("KILL", launcher);
                case "INT", "TERM" -> signal(how, launcher);
                case "signalItself" -> signal("TERM", own);
                default -> {}
            }
        }

        private static void signal(String name, long pid) throws Exception {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor();
        }

        private static long savedParts() throws IOException {
            try (Stream<Path> files = Files.walk(Path.of("."))) {
                return files.filter(file -> file.toString().endsWith(".stale")).count();
            } catch (UncheckedIOException renamedMeanwhile) {
                return 0;
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            throw      | 0 | 1   | PE 0 failed: java.lang.IllegalStateException: planted
            throw      | 1 | 1   | PE 1 failed: java.lang.IllegalStateException: planted
            globalExit | 1 | 0   | PE 1 called globalExit(0).
            exit       | 1 | 3   | exited with status 3
            INT        | 0 | 130 | interrupted
            TERM       | 0 | 143 | interrupted
            """)
    void everyPeThatRunsItsHooksIsInIt(String how, String culprit, int status, String reason) throws IOException {
        // A build that runs in a shell's background ignores SIGINT, and the launcher would inherit that.
        List<String> words = new ArrayList<>(List.of("--default-signal=INT"));
        words.addAll(job(2, how, culprit).option("--profile").words());
        Launch.Result result = Launch.command(Path.of("env"), words.toArray(String[]::new))
                .directory(directory)
                .run();
        assertEquals(status, result.status(), result.err());
        assertPartial(reason, List.of(), List.of());
        assertTrue(result.err().contains("  partial ") && result.err().contains("profile: wrote"), result.err());
    }

    @Test
    void aJobThatTimesOutShowsWhereItsPesWaited() throws IOException {
        Launch.Result result =
                job(2, "hang", "0").option("--profile", "--timeout", "5").run();
        assertNotEquals(0, result.status(), result.err());
        Profile profile = assertPartial("time limit of 5 s", List.of(), List.of());
        assertTrue(
                partial(profile)
                        .notes()
                        .getFirst()
                        .startsWith("PEs 0-1 were waiting in waitUntil at PartialProfileTest.java:"),
                result.err());
        assertEquals(2, profile.waits().get("waitUntil").calls());
        assertEquals(
                "waitUntil",
                profile.timeline().stretches(1, "waits", 0).getLast().name());
    }

    @Test
    void aKilledPeIsThereAsItLastSavedItself() throws IOException {
        Launch.Result result = job(2, "saveAndDie", "0")
                .option("--profile", "--mca", "btl", "tcp,self")
                .run();
        assertEquals(137, result.status(), result.err());
        assertPartial("PE 0 on ", List.of(), List.of(0));
        assertTrue(result.err().contains("The record of PE 0 is stale"), result.err());
    }

    @Test
    void aPeThatIsKilledAtOnceIsMissing() throws IOException {
        Launch.Result result = job(2, "die", "0").option("--profile").run();
        Profile profile = Profile.read(directory.resolve("jshmem-profile.json"));
        // On a very slow machine it has had the time to save.
        boolean saved = !partial(profile).stale().isEmpty();
        assertPartial("SIGKILL", saved ? List.of() : List.of(0), saved ? List.of(0) : List.of());
        assertTrue(saved || result.err().contains("There is no record of PE 0."), result.err());
    }

    /** Asked for in this way, oshrun does not know of the profile, and cannot clean up for the PEs. */
    @Test
    void aJobThatFinalizesRemovesWhatItHadSaved() throws IOException {
        Launch.Result result = job(2, "saveAndFinalize", "0")
                .option("--mca", "tools", "profile")
                .run();
        assertEquals(0, result.status(), result.err());
        assertOnlyTheProfileIsLeft();
        assertNull(Profile.read(directory.resolve("jshmem-profile.json")).partial());
    }

    @Test
    void whatIsLeftWhenEverythingIsKilledBecomesAProfileByOneCommand() throws IOException {
        assertEquals(
                137,
                job(2, "saveAndKillLauncher", "0").option("--profile").run().status());
        Path parts;
        try (Stream<Path> files = Files.list(directory)) {
            parts = files.findFirst().orElseThrow();
        }
        Files.writeString(parts.resolve("7.stale"), "damaged");
        Launch.Result result = Launch.oshjava("dev.jshmem.tools.profile.PartialProfile", parts.toString())
                .run();
        assertEquals(0, result.status(), result.err());
        assertTrue(result.err().contains("7.stale cannot be read"), result.err());
        assertPartial("killed", List.of(), List.of(0, 1));
        assertEquals(
                1,
                Launch.oshjava("dev.jshmem.tools.profile.PartialProfile", parts.toString())
                        .run()
                        .status());
    }

    /** No oshrun comes after these PEs, so one of them writes. */
    @ParameterizedTest
    @CsvSource({"throw, PE 0 failed: java.lang.IllegalStateException: planted", "exit, a PE exited"})
    void underAnotherLauncherAPeWritesIt(String how, String reason) throws IOException {
        assumeTrue(
                Namespaces.areAvailable() && Files.exists(Path.of("/usr/bin/mpiexec.hydra")),
                "it takes root and Hydra");
        try (Namespaces hosts = Namespaces.create(List.of("localhost"))) {
            Launch.Result result = hosts.command(
                            0,
                            List.of(
                                    "mpiexec.hydra",
                                    "-n",
                                    "2",
                                    Launch.checkout().resolve("bin/oshjava").toString(),
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Ends.class.getName(),
                                    how,
                                    "0"))
                    .environment("JSHMEM_MCA_profile", "1")
                    .environment("JSHMEM_MCA_odls_base_sigkill_timeout", "60")
                    .directory(directory)
                    .run();
            assertEquals(1, result.status(), result.err());
            assertEquals(
                    1,
                    result.err()
                            .lines()
                            .filter(line -> line.startsWith("profile: wrote"))
                            .count(),
                    result.err());
        }
        assertPartial(reason, List.of(), List.of());
    }

    @ParameterizedTest
    @CsvSource({"throw, planted", "signalItself, interrupted"})
    void aProgramWithNoLauncherWritesItItself(String how, String reason) throws IOException {
        Launch.Result result = Launch.oshjava(
                        "-cp", System.getProperty("java.class.path"), Ends.class.getName(), how, "0")
                .environment("JSHMEM_MCA_profile", "1")
                .directory(directory)
                .run();
        assertNotEquals(0, result.status(), result.err());
        assertPartial(reason, List.of(), List.of());
    }

    @ParameterizedTest
    @CsvSource({"1, throw, 0, planted", "3, throw, 0, planted", "3, hang, 3, time limit of 3 s"})
    void anEmbeddedJobWritesItBeforeRunThrows(int pes, String how, String seconds, String reason) throws IOException {
        assertThrows(
                JobFailedException.class,
                () -> Profile.of(
                        directory, pes, Map.of("job_timeout", seconds), shmem -> Ends.run(shmem, how, pes - 1)));
        assertPartial(reason, List.of(), List.of());
    }

    @Test
    void anEmbeddedJobWritesItThoughAPeStillComputes() throws IOException {
        CountDownLatch checked = new CountDownLatch(1);
        try {
            Profile.of(directory, 2, Map.of(), shmem -> {
                try {
                    Ends.run(shmem, "globalExit", 0);
                } finally {
                    checked.await();
                }
            });
            assertPartial("PE 0 called globalExit(0).", List.of(), List.of());
        } finally {
            checked.countDown();
        }
    }

    /** As under a pager. The first job hangs, and the second finalizes and is held up by its own summary. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBlockedStandardErrorDoesNotLiftTheTimeLimit(boolean hangs) {
        Semaphore reader = new Semaphore(0);
        System.setErr(new PrintStream(new OutputStream() {
            @Override
            public void write(int b) {
                reader.acquireUninterruptibly();
                reader.release();
            }
        }));
        Program program = hangs ? shmem -> Ends.run(shmem, "hang", 0) : _ -> {};
        try {
            assertTimeoutPreemptively(
                    Duration.ofSeconds(60),
                    () -> assertThrows(
                            JobFailedException.class,
                            () -> Profile.of(directory, 1, Map.of("job_timeout", "3"), program)));
            assertOnlyTheProfileIsLeft();
        } finally {
            reader.release();
        }
    }

    private Launch job(int pes, String... arguments) {
        return Launch.job(pes, Ends.class, arguments).option(PATIENT).directory(directory);
    }

    private static Profile.Partial partial(Profile profile) {
        Profile.Partial partial = profile.partial();
        assertNotNull(partial);
        return partial;
    }

    private Profile assertPartial(String reason, List<Integer> missing, List<Integer> stale) throws IOException {
        assertOnlyTheProfileIsLeft();
        Profile profile = Profile.read(directory.resolve("jshmem-profile.json"));
        Profile.Partial partial = partial(profile);
        assertTrue(partial.reason().contains(reason), partial.toString());
        assertEquals(List.of(missing, stale), List.of(partial.missing(), partial.stale()));
        int present = profile.pes().size() - missing.size();
        assertEquals(
                new Profile.Amount(present, 8L * present),
                Profile.named(profile.phases(), "open").put());
        assertEquals(
                present,
                TraceFile.read(directory).slices().stream()
                        .filter(slice -> slice.name().equals("open"))
                        .count());
        return profile;
    }

    private void assertOnlyTheProfileIsLeft() {
        String[] names = directory.toFile().list();
        Arrays.sort(names);
        assertEquals(
                List.of("jshmem-profile.html", "jshmem-profile.json", "jshmem-profile.trace.json"), List.of(names));
    }
}
