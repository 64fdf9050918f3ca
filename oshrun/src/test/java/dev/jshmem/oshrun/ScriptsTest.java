package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs copies of the scripts, under a path with spaces. A stand-in for Maven records how it is called. */
class ScriptsTest {
    private static final Path LIB = Launch.checkout().resolve("oshrun/target/lib");
    private static final String FAKE_MAVEN = """
            #!/bin/sh
            echo "$PWD $JAVA_HOME" >>"$COPY/../calls"
            echo "noise from Maven"
            [ ! -f "$COPY/broken" ] || exit 1
            sleep 0.3
            mkdir -p "$COPY/oshrun/target/lib" && cp -R "$REAL_LIB"/*.jar "$REAL_LIB/merged" "$COPY/oshrun/target/lib"
            """;

    @TempDir
    Path directory;

    private Path copy;

    @BeforeEach
    void copyScripts() throws IOException {
        directory = directory.toRealPath();
        copy = directory.resolve("a copy");
        copyFiles(Launch.checkout().resolve("bin"), copy.resolve("bin"));
        assertTrue(write(directory.resolve("tools/mvn"), FAKE_MAVEN).toFile().setExecutable(true));
    }

    @Test
    void anInstalledCopyRunsThroughALinkAndIgnoresItsForeignArchiveSilently() throws IOException {
        copyFiles(LIB, copy.resolve("lib"));
        Path link = Files.createSymbolicLink(directory.resolve("run"), Path.of("a copy/bin/oshrun"));
        Result result = script(
                        link,
                        "-np",
                        "2",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Scenario.class.getName(),
                        "exchange")
                .run();
        assertEquals(new Result(0, result.out(), ""), result);
        assertEquals(2, result.sortedLines().size(), result.out());
        assertEquals(List.of(), mavenCalls());
    }

    @Test
    void buildsOnceOnFirstUseAndAgainWhenASourceChanges() throws IOException {
        Path source = makeCheckout();
        Launch echo = script(copy.resolve("bin/oshrun"), "-np", "1", "echo", "ran");
        CompletableFuture<Result> other = CompletableFuture.supplyAsync(echo::run);
        List<Result> both = List.of(echo.run(), other.join());
        assertEquals(1, mavenCalls().size());
        for (Result result : both) {
            assertEquals("ran\n", result.out());
            assertTrue(result.err().lines().count() <= 1 && !result.err().contains("noise"), result.err());
        }
        assertEquals(new Result(0, "ran\n", ""), echo.run());

        Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
        assertTrue(echo.run().err().startsWith("oshrun: building JShmem"));
        Files.delete(source);
        assertEquals("", echo.environment("JSHMEM_NO_BUILD", "1").run().err());
        assertEquals(2, mavenCalls().size());
        assertEquals(0, echo.environment("JSHMEM_NO_BUILD", "").run().status());
        assertEquals(3, mavenCalls().size());
    }

    @Test
    void anUnsupportedPlatformIsNamedBeforeAnyBuild() throws IOException {
        makeCheckout();
        assertTrue(write(directory.resolve("tools/uname"), "#!/bin/sh\necho Linux riscv64\n")
                .toFile()
                .setExecutable(true));
        assertEquals(
                new Result(1, "", "oshrun: JShmem runs on Linux on x86-64 or AArch64, and this is Linux riscv64.\n"),
                script(copy.resolve("bin/oshrun"), "true").run());
        assertEquals(List.of(), mavenCalls());
    }

    @Test
    void aFailedBuildShowsMavensOutputAndRunsNothing() throws IOException {
        makeCheckout();
        write(copy.resolve("broken"), "");
        Result result = script(copy.resolve("bin/oshrun"), "echo", "ran").run();
        assertEquals(new Result(1, "", result.err()), result);
        assertTrue(result.err().contains("noise from Maven\noshrun: the build failed"), result.err());
    }

    @Test
    void mavenRunsInTheCheckoutAndNotOnAnOldJdk() throws IOException {
        Path old = directory.resolve("jdk17");
        write(old.resolve("release"), "JAVA_VERSION=\"17.0.2\"\n");
        assertTrue(write(old.resolve("bin/javac"), "").toFile().setExecutable(true));
        String path = String.join(
                ":",
                copy + "/bin",
                directory + "/tools",
                System.getProperty("java.home") + "/bin",
                System.getenv("PATH"));
        script(copy.resolve("bin/mvn"), "verify")
                .environment("JAVA_HOME", old.toString())
                .environment("JSHMEM_JDK", "")
                .environment("PATH", path)
                .run();
        assertEquals(
                List.of(copy + " " + Path.of(System.getProperty("java.home")).toRealPath()), mavenCalls());
    }

    @Test
    void aPeGetsItsFlagsAndTheArchive() {
        Result result = Launch.oshjava(
                        "-Xshare:on",
                        "-XX:+PrintCommandLineFlags",
                        "-Xlog:class+load",
                        "-cp",
                        "user.jar",
                        Oshrun.class.getName(),
                        "--help")
                .environment("OMPI_COMM_WORLD_LOCAL_SIZE", "8")
                .run();
        assertEquals("", result.err());
        for (String expected : List.of("MaxRAMPercentage=3.125", "+UseCountedLoopSafepoints", "Usage: oshrun")) {
            assertTrue(result.out().contains(expected), expected);
        }
        assertTrue(result.out().contains("dev.jshmem.oshrun.Oshrun source: shared objects file"));
        assertFalse(result.out().contains("[warning]"));
    }

    private Launch script(Path program, String... arguments) {
        return Launch.command(program, arguments)
                .directory(directory)
                .environment("JSHMEM_NO_BUILD", "")
                .environment("COPY", copy.toString())
                .environment("REAL_LIB", LIB.toString())
                .environment("PATH", directory + "/tools:" + System.getenv("PATH"));
    }

    private Path makeCheckout() throws IOException {
        write(copy.resolve("pom.xml"), "");
        write(copy.resolve("oshrun/pom.xml"), "");
        return write(copy.resolve("oshrun/src/main/java/A.java"), "");
    }

    private List<String> mavenCalls() throws IOException {
        Path calls = directory.resolve("calls");
        return Files.exists(calls) ? Files.readAllLines(calls) : List.of();
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static void copyFiles(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.walk(from).skip(1)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
