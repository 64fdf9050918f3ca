package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever a job runs out of files or threads, it ends with the limit to raise, and leaves no process. */
@Execution(ExecutionMode.CONCURRENT)
class UlimitTest {
    /** The limit on threads counts all of a user's and spares root, so each job gets a user of its own. */
    private static final AtomicLong USERS =
            new AtomicLong(1_000_000_000 + 100 * ProcessHandle.current().pid());

    @TempDir
    static Path copy;

    @BeforeAll
    static void copyForOtherUsers() {
        RestrictedTest.requireMountNamespaces();
        String script =
                "cp -Rp \"$1/bin\" \"$1/oshrun/target/lib\" \"$1/examples/MaxReduction.java\" . && chmod -R a+rX .";
        assertEquals(
                new Result(0, "", ""),
                Launch.command(
                                Path.of("sh"),
                                "-c",
                                script,
                                "sh",
                                Launch.checkout().toString())
                        .directory(copy)
                        .run());
    }

    /** The compiler opens every jar of the class path. */
    @ParameterizedTest
    @ValueSource(ints = {18, 24, 30})
    void theCompilerRunsOutOfFiles(int limit) throws InterruptedException {
        assertEquals(
                new Result(
                        1,
                        "",
                        "oshrun: the job ran out of open files. Raise ulimit -n, which is " + limit
                                + ", or lower -np.\n"),
                run("nofile", limit, "-np", "2", "-cp", "lib/*", "MaxReduction.java"));
    }

    @Test
    void manyPesRunOutOfFiles() throws InterruptedException {
        assertEndsWithRemedy("ulimit -n, which is 64,", run("nofile", 64, "-np", "40", "sleep", "600"));
    }

    /** In turn these stop oshrun's first thread, its server, the start of a PE, a PE's JVM, and its init. */
    @ParameterizedTest
    @ValueSource(ints = {12, 14, 18, 22, 32, 46})
    void aJobRunsOutOfThreads(int limit) throws InterruptedException {
        assertEndsWithRemedy(
                "ulimit -u, which is " + limit + ",", run("nproc", limit, "-np", "2", "MaxReduction.java"));
    }

    @Test
    void aCompileErrorIsNoShortage(@TempDir Path directory) throws Exception {
        Path source =
                Files.writeString(directory.resolve("A.java"), "void main() { int a = \"Too many open files\"; }");
        Processes.assertContains(
                Launch.oshrun("-np", "1", source.toString()).run().err(), "does not compile");
    }

    private static void assertEndsWithRemedy(String remedy, Result result) {
        assertTrue(
                result.status() > 0 && result.err().lines().toList().getLast().contains(remedy), result.toString());
        assertFalse(result.err().contains("at dev.jshmem.oshrun."), result.err());
    }

    private static Result run(String resource, int limit, String... arguments) throws InterruptedException {
        long user = USERS.getAndIncrement();
        Result result = Launch.command(Path.of("setpriv"), arguments)
                .option(
                        "--reuid=" + user,
                        "--regid=" + user,
                        "--clear-groups",
                        "prlimit",
                        "--" + resource + "=" + limit,
                        "bin/oshrun")
                .directory(copy)
                .run();
        Processes.assertAllEnd(ProcessHandle.allProcesses()
                .map(ProcessHandle::pid)
                .filter(pid -> Machine.read("/proc/" + pid + "/status").contains("\nUid:\t" + user + "\t"))
                .toList());
        return result;
    }
}
