package dev.jshmem.oshrun;

import static dev.jshmem.oshrun.Processes.assertAllEnd;
import static dev.jshmem.oshrun.Processes.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault of {@link Faults} ends the job with one message and the right status, and leaves no process. */
@Execution(ExecutionMode.CONCURRENT)
class FailureTest {
    private static final String HOST = Machine.hostName();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            throw                  | vader | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw                  | tcp   | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-in-try           | vader | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-in-try           | tcp   | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-in-try-unnoticed | vader | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-in-wrapper-unnoticed | vader | 1 | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-before-finally   | tcp   | 1   | failed: java.lang.IllegalStateException: planted | Faults.commit(
            throw-in-thread        | vader | 1   | failed: java.lang.IllegalStateException: planted | Thread.run(
            fill-heap              | tcp   | 1   | failed: java.lang.OutOfMemoryError               | Java heap space
            exit-0                 | vader | 1   | exited with status 0 without finalizing          | Faults.commit(
            exit-3                 | tcp   | 3   | exited with status 3.                            | Faults.commit(
            halt-0                 | tcp   | 1   | exited with status 0 without finalizing          | globalExit
            halt-5                 | vader | 5   | exited with status 5.                            | 5
            KILL                   | vader | 137 | exited with status 137 (SIGKILL)                 | 137
            TERM                   | tcp   | 143 | exited with status 143 (SIGTERM).                | 143
            global-exit-7          | tcp   | 7   | ended the job with status 7.                     | 7
            exit-after-finalize    | vader | 4   | exited with status 4.                            | 4
            """)
    void theCulpritIsNamed(String fault, String transport, int status, String message, String detail) throws Exception {
        String err = run(Faults.job(fault, transport), transport, status);
        assertTrue(err.startsWith("oshrun: PE 1 on " + HOST + " " + message), err);
        assertContains(err, detail);
        assertFalse(err.contains("PeFailedException"), err);
    }

    /** Whichever PE notices first tells of these. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            leave    | vader | PE 1 has finalized, but PE 0 needs it in barrier
            leave    | tcp   | PE 1 has finalized, but PE 0 needs it in barrier
            mismatch | vader | CollectiveMismatchException
            mismatch | tcp   | CollectiveMismatchException
            """)
    void aBrokenCollectiveIsExplained(String fault, String transport, String message) throws Exception {
        assertContains(run(Faults.job(fault, transport), transport, 1), message, " on " + HOST + " failed", "Faults.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"vader", "tcp"})
    void aPeThatSkipsInitIsNamed(String transport) {
        Result result = Faults.job("no-init", transport).run();
        assertEquals(1, result.status());
        assertContains(result.err(), "oshrun: PE 1 on " + HOST + " exited with status 0 while PE", "in init");
        assertEquals(1, result.err().lines().count(), result.err());
    }

    /** How many PEs are in time to be named depends on the machine's load. */
    @Test
    void anErrorOfEveryPeIsShownOnce() throws Exception {
        String err = run(Faults.job("throw-everywhere", "tcp"), "tcp", 1);
        assertTrue(err.startsWith("oshrun: PEs "), err);
        assertEquals(1, err.lines().filter(line -> line.contains("planted")).count(), err);
    }

    @Test
    void anErrorBeforeInitIsShownOnceToo() {
        Result result = Faults.job("throw-before-init", "vader").run();
        assertEquals(1, result.status());
        assertTrue(result.err().startsWith("oshrun: PE"), result.err());
        assertEquals(
                1, result.err().lines().filter(line -> line.contains("planted")).count(), result.err());
    }

    /** The kernel's part is played by a SIGKILL, and by a file that stands in for its count of such kills. */
    @Test
    void theOomKillerIsNamed(@TempDir Path directory) throws Exception {
        RestrictedTest.requireMountNamespaces();
        Path counts = Files.writeString(directory.resolve("vmstat"), "pgfault 1\noom_kill 6\n");
        List<String> words =
                new ArrayList<>(List.of("-m", "sh", "-c", "mount --bind \"$0\" /proc/vmstat && exec \"$@\""));
        words.add(counts.toString());
        words.addAll(Faults.job("KILL", "tcp").words());
        Launch job = Launch.command(Path.of("unshare"), words.toArray(String[]::new))
                .environment("BEFORE_THE_SIGNAL", "echo oom_kill 7 >" + ShellWords.join(List.of(counts.toString())));
        assertContains(run(job, "tcp", 137), "oshrun: PE 1 on " + HOST, "the kernel's OOM killer");
    }

    /** PE 0 has a thread that is stuck in a print. Nobody reads standard output until the PEs have ended. */
    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aFailureShowsBehindAFullPipe(String failingPe) throws Exception {
        Process launcher = Launch.job(2, FullPipe.class, failingPe)
                .option(Faults.QUICK_JVM)
                .start();
        try {
            String err = Processes.readUntil(launcher.errorReader(), "planted");
            assertContains(err, "oshrun: PE " + failingPe + " on " + HOST + " failed");
            assertEquals(2, Processes.named(err).size(), err);
            assertAllEnd(Processes.named(err));
            launcher.getInputStream().transferTo(OutputStream.nullOutputStream());
            assertEquals(
                    List.of(),
                    launcher.errorReader()
                            .lines()
                            .filter(line -> line.contains("planted"))
                            .toList());
            assertEquals(1, launcher.waitFor());
        } finally {
            launcher.destroyForcibly();
        }
    }

    @Test
    void aPeWithNoLauncherKeepsItsTimeLimitBehindAFullPipe() throws Exception {
        Process pe = Launch.oshjava("-cp", System.getProperty("java.class.path"), FullPipe.class.getName(), "-1")
                .environment("OMPI_MCA_job_timeout", "2")
                .start();
        try {
            assertTrue(pe.waitFor(30, TimeUnit.SECONDS));
            assertEquals(110, pe.exitValue());
            Processes.readUntil(pe.errorReader(), "time limit of 2 s has run out");
        } finally {
            pe.destroyForcibly();
        }
    }

    @Test
    void aMistypedTransportGetsASuggestion() {
        Result result = Launch.job(1, Faults.class, "leave")
                .option("--mca", "btl", "vadr,self")
                .run();
        assertEquals(1, result.status());
        assertContains(result.err(), "no transport 'vadr'. Did you mean vader?");
    }

    private static String run(Launch job, String transport, int status) throws InterruptedException {
        Result result = job.run();
        assertAllEnd(Processes.named(result.out()));
        assertTrue(Processes.named(result.out()).size() >= 4, result.toString());
        assertEquals(status, result.status(), result.toString());
        assertEquals(
                1,
                result.err().lines().filter(line -> line.contains("oshrun: ")).count(),
                result.err());
        assertEquals(
                transport.equals("tcp"), result.out().matches("(?s).*tcp\\.bytes\\.received=[1-9].*"), result.out());
        assertEquals(transport.equals("vader"), result.out().contains("vader."), result.out());
        return result.err();
    }

    /** PE 0 prints until its pipe is full. Then the PE that the argument names fails, and any other sleeps. */
    static final class FullPipe {
        private FullPipe() {}

        public static void main(String[] arguments) {
            System.err.println("pid " + ProcessHandle.current().pid());
            Shmem.run(shmem -> {
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    printUntilStuck();
                }
                shmem.barrierAll();
                if (shmem.myPe() == Integer.parseInt(arguments[0])) {
                    throw new IllegalStateException("planted");
                }
                Thread.sleep(Long.MAX_VALUE);
            });
        }

        private static void printUntilStuck() throws InterruptedException {
            AtomicLong lines = new AtomicLong();
            Thread.ofPlatform().daemon().start(() -> {
                while (lines.incrementAndGet() > 0) {
                    System.out.println("x".repeat(1000));
                }
            });
            for (long before = 0; before == 0 || before != lines.get(); Thread.sleep(300)) {
                before = lines.get();
            }
        }
    }
}
