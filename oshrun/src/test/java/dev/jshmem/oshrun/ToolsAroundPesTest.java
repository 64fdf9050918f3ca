package dev.jshmem.oshrun;

import static dev.jshmem.oshrun.Processes.assertAllEnd;
import static dev.jshmem.oshrun.Processes.assertContains;
import static dev.jshmem.oshrun.Processes.readUntil;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ToolsAroundPesTest {
    private static final String CLASSES = System.getProperty("java.class.path");
    private static final String OSHJAVA =
            Launch.checkout().resolve("bin/oshjava").toString();

    @Test
    void pesInFourKindsOfWrapperFormOneJob() {
        Result result = wrapped(Sum.class.getName(), "1").run();
        assertEquals(new Result(0, result.out(), ""), result);
        assertEquals(
                4, result.out().lines().filter(line -> line.contains(" sum 4 ")).count(), result.out());
    }

    @Test
    void aFailureInsideAWrapperEndsThemAll() throws InterruptedException {
        Result result = wrapped(Faults.class.getName(), "halt-5").run();
        assertAllEnd(Processes.named(result.out()));
        assertEquals(
                new Result(5, result.out(), "oshrun: PE 1 on " + Machine.hostName() + " exited with status 5.\n"),
                result);
    }

    @Test
    void aWrappersCompileErrorIsShownOnce(@TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Bad.java"), "void main() { oops(); }");
        Result result = Launch.oshrun("-np", "2", "env", OSHJAVA, "-XX:TieredStopAtLevel=1", source.toString())
                .run();
        assertEquals(1, result.status());
        assertEquals(
                1,
                result.err()
                        .lines()
                        .filter(line -> line.contains("Bad.java:1: error"))
                        .count(),
                result.err());
    }

    @Test
    void controllersKnowTheirPesAndFormAJobOfTheirOwn() {
        Result result = Launch.job(2, Sum.class, "1")
                .option("--tag-output", "--mca", "btl", "tcp,self", "--controller-wait", "100")
                .option("--controller", ShellWords.join(List.of(OSHJAVA, "-cp", CLASSES, Sum.class.getName(), "100")))
                .run();
        assertEquals(new Result(0, result.out(), ""), result);
        List<String> lines = result.sortedLines();
        for (int pe = 0; pe < 2; pe++) {
            Matcher own = Pattern.compile("\\[1," + pe + "]<stdout>:pid (\\d+) sum 2 target null btl tcp,self")
                    .matcher(lines.get(pe));
            assertTrue(own.matches(), result.out());
            assertTrue(
                    lines.get(2 + pe).matches("\\[2," + pe + "].* sum 200 target " + own.group(1) + " btl null"),
                    result.out());
        }
    }

    @Test
    void aControllerThatFailsEndsTheJobAndOneThatIdlesDoesNotOutliveIt() throws InterruptedException {
        assertEquals(
                new Result(
                        6,
                        "",
                        "oshrun: among the controllers, PE 1 on " + Machine.hostName() + " exited with status 6.\n"),
                Launch.oshrun("-np", "2", "--controller", "exit $((JSHMEM_PE * 6))", "sleep", "600")
                        .run());
        Result idle = Launch.oshrun(
                        "-np", "1", "--controller-wait", "1", "--controller", "echo pid $$; sleep 600", "true")
                .run();
        assertEquals(new Result(0, idle.out(), ""), idle);
        assertAllEnd(Processes.named(idle.out()));
    }

    /** The hold outlasts the time limit, which the job after it then overruns. */
    @Test
    void aHoldComesBeforeMainAndStopsTheClock() throws Exception {
        Process launcher = Launch.oshrun(
                        "-np",
                        "2",
                        "--hold",
                        "--timeout",
                        "2",
                        "--controller",
                        "echo target $JSHMEM_TARGET_PID >&2",
                        "sh",
                        "-c",
                        "\"$@\"; :",
                        "sh",
                        OSHJAVA,
                        "-cp",
                        CLASSES,
                        Deadlock.class.getName())
                .start();
        try {
            String held = readUntil(launcher.errorReader(), "target ");
            Thread.sleep(2500);
            assertEquals(0, launcher.getInputStream().available());
            Processes.signal("CONT", launcher.pid());
            assertEquals(110, launcher.waitFor());
            held += launcher.errorReader().lines().collect(Collectors.joining("\n", "", "\n"));
            assertContains(held, "run: kill -CONT " + launcher.pid() + "\n");
            List<String> lines = launcher.inputReader().lines().toList();
            assertEquals(2, lines.size(), lines.toString());
            for (String line : lines) {
                String[] words = line.split(" ", -1);
                assertContains(
                        held, "PE " + words[4] + " on " + Machine.hostName() + " is held as process " + words[1] + ".");
                assertContains(held, "target " + words[1] + "\n");
            }
        } finally {
            launcher.destroyForcibly();
        }
    }

    @Test
    void aChosenPeWaitsForADebuggerPastTheTimeLimit() throws Exception {
        Process launcher = Launch.job(2, Sum.class, "1")
                .option("--debug", "1", "--timeout", "1")
                .start();
        try {
            String notice =
                    readUntil(launcher.errorReader(), "listens for a debugger").strip();
            assertContains(notice, "oshrun: PE 1 on " + Machine.hostName(), "jdb -attach 127.0.0.1:");
            Thread.sleep(1500);
            assertEquals(0, launcher.getInputStream().available());
            int port = Integer.parseInt(notice.substring(notice.lastIndexOf(':') + 1));
            try (Socket debugger = new Socket(OshrunProtocol.ADDRESS, port)) { // hanging up resumes the JVM
                byte[] handshake = "JDWP-Handshake".getBytes(US_ASCII);
                debugger.getOutputStream().write(handshake);
                assertArrayEquals(handshake, debugger.getInputStream().readNBytes(handshake.length));
                assertNotEquals(-1, debugger.getInputStream().read(), "the event of the JVM's start");
            }
            assertEquals(0, launcher.waitFor());
            assertEquals(2, launcher.inputReader().lines().count());
        } finally {
            launcher.destroyForcibly();
        }
    }

    /** None of the wrappers replaces itself by its child, and those in Python and Java close other descriptors. */
    private static Launch wrapped(String main, String argument) {
        Processes.require(
                Launch.command(Path.of("sh"), "-c", "python3 -V && strace -o /dev/null true")
                                .run()
                                .status()
                        == 0,
                "this test needs python3 and strace");
        List<String> words = new ArrayList<>();
        for (List<String> wrapper : List.of(
                List.of("sh", "-c", "\"$@\"; exit $?", "sh"),
                List.of("python3", "-c", "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"),
                List.of("-cp", CLASSES, JavaWrapper.class.getName()),
                List.of("strace", "-f", "--seccomp-bpf", "-e", "trace=execve", "-o", "/dev/null"))) {
            words.addAll(List.of(":", "-np", "1"));
            words.addAll(wrapper);
            words.add(OSHJAVA);
            words.addAll(List.of(Faults.QUICK_JVM));
            words.addAll(List.of("-cp", CLASSES, main, argument));
        }
        return Launch.oshrun(words.stream().skip(1).toArray(String[]::new));
    }

    static final class JavaWrapper {
        private JavaWrapper() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            System.exit(new ProcessBuilder(arguments).inheritIO().start().waitFor());
        }
    }

    static final class Sum {
        private Sum() {}

        public static void main(String[] arguments) {
            Shmem.run(shmem ->
                    System.out.println("pid " + ProcessHandle.current().pid() + " sum "
                            + shmem.world().reduceInt(Reduction.SUM, Integer.parseInt(arguments[0])) + " target "
                            + System.getenv("JSHMEM_TARGET_PID") + " btl " + System.getenv("OMPI_MCA_btl")));
        }
    }
}
