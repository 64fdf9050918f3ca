package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts under the JVM's variables, with closed streams, and with parameter files. */
class SiteEnvironmentTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JAVA_TOOL_OPTIONS | -XX:+UseG1GC -Da='b  c'
            _JAVA_OPTIONS     | -Xms2g
            JDK_JAVA_OPTIONS  | -XX:+UseZGC
            """)
    void theJvmsVariablesReachThePesAndNotTheTools(String variable, String value) {
        Result job = Launch.job(1, PrintVariable.class, variable)
                .environment(variable, value)
                .run();
        assertEquals(new Result(0, value + "\n", job.err()), job);
        assertEquals(1, job.err().lines().count(), "only the PE picks it up: " + job.err());
        Result info = info("--version").environment(variable, value).run();
        assertEquals(new Result(0, info.out(), ""), info);
    }

    @Test
    void anOptionOfOshrunStillReplacesSuchAVariable() {
        Result result = Launch.oshrun("-np", "1", "-x", "_JAVA_OPTIONS=-Dnew", "env")
                .environment("_JAVA_OPTIONS", "-javaagent:missing.jar")
                .run();
        assertEquals(
                List.of("_JAVA_OPTIONS=-Dnew"),
                result.out()
                        .lines()
                        .filter(line -> line.contains("__JAVA_OPTIONS") || line.startsWith("_JAVA_OPTIONS"))
                        .toList());
    }

    @Test
    void aParameterInAFileOfOptionsIsSeenDespiteAHashInItsQuotes() throws IOException {
        Path file = Files.writeString(
                directory.resolve("options"),
                "\"-Dshmem.profile_output=run #1\" -Dshmem.profile=1 # -Dshmem.profile=0\n");
        String shown = info("profile")
                .environment("JDK_JAVA_OPTIONS", "@" + file)
                .run()
                .out();
        assertTrue(shown.contains("profile_output = run #1    from -Dshmem.profile_output\n"), shown);
        assertTrue(shown.contains("profile = 1    from -Dshmem.profile\n"), shown);
    }

    @ParameterizedTest
    @CsvSource({"sh, 0, <&-", "sh, 1, >&-", "sh, 2, 2>&-", "bash, 0, <&-", "bash, 1, >&-", "bash, 2, 2>&-"})
    void aClosedStreamBecomesAnEmptyOne(String shell, String descriptor, String closing) throws IOException {
        Path report = directory.resolve("report");
        String classPath = System.getProperty("java.class.path");
        Launch pe = Launch.oshjava("-cp", classPath, NameStream.class.getName(), descriptor, report.toString());
        assertEquals(0, with(shell, closing, pe).run().status());
        assertEquals("/dev/null", Files.readString(report));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "all"})
    void aJobWithoutStandardInputReadsNothing(String reader) {
        Launch job = Launch.oshrun("-np", "2", "--stdin", reader, "wc", "-c");
        assertEquals(new Result(0, "0\n0\n", ""), with("sh", "<&-", job).run());
    }

    @Test
    void aPeReadsTheUsersFileAndTheInstallations() throws IOException {
        Path installation = directory.toRealPath();
        Files.createDirectories(installation.resolve("bin"));
        try (Stream<Path> scripts = Files.list(Launch.checkout().resolve("bin"))) {
            for (Path script : scripts.toList()) {
                Files.copy(script, installation.resolve("bin").resolve(script.getFileName()));
            }
        }
        Files.createSymbolicLink(installation.resolve("lib"), Launch.checkout().resolve("oshrun/target/lib"));
        Path sites = write(installation.resolve("etc/jshmem-mca-params.conf"), "info = 1\nsymmetric_size = 1m\n");
        Path users = write(installation.resolve("home/.jshmem/mca-params.conf"), "\nsymmetric_size = 2m\n");
        List<String> words = Launch.job(2, PrintVariable.class, "HOME").words();
        Result result = Launch.command(
                        installation.resolve("bin/oshrun"),
                        words.subList(1, words.size()).toArray(String[]::new))
                .environment("HOME", installation.resolve("home").toString())
                .environment("JSHMEM_PARAM_FILES", "")
                .run();
        Files.delete(installation.resolve("lib")); // JUnit warns of a link that leads out of its directory
        assertEquals(new Result(0, result.out(), ""), result);
        assertTrue(result.out().contains("\ninfo = 1    from " + sites + ", line 1\n"), result.out());
        assertTrue(result.out().contains("\nsymmetric_size = 2m    from " + users + ", line 2\n"), result.out());
    }

    @Test
    void aBadFileIsRefusedOnce() throws IOException {
        Path file = write(directory.resolve("bad"), "check = maybe\n");
        assertEquals(
                new Result(2, "", "oshrun: " + file + ", line 1, 'check = maybe': write 1 or 0.\n"),
                Launch.oshrun("-np", "2", "true")
                        .environment("JSHMEM_PARAM_FILES", file.toString())
                        .run());
    }

    private static Launch info(String argument) {
        return Launch.command(Launch.checkout().resolve("bin/oshmem_info"), argument);
    }

    /** Has that shell interpret the script, under a redirection. */
    private static Launch with(String shell, String redirection, Launch script) {
        List<String> words = new ArrayList<>(List.of("-c", "exec \"$@\" " + redirection, "sh", shell));
        words.addAll(script.words());
        return Launch.command(Path.of("sh"), words.toArray(String[]::new));
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    static final class PrintVariable {
        private PrintVariable() {}

        public static void main(String[] arguments) {
            try (Shmem _ = Shmem.init()) {
                System.out.println(System.getenv(arguments[0]));
            }
        }
    }

    static final class NameStream {
        private NameStream() {}

        public static void main(String[] arguments) throws IOException {
            Path stream = Files.readSymbolicLink(Path.of("/proc/self/fd", arguments[0]));
            Files.writeString(Path.of(arguments[1]), stream.toString());
        }
    }
}
