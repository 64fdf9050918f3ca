package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The programs of {@code test-suite/programs} with PEs on AArch64 under qemu-user, started by this machine's oshrun.
 * Emulation shows wrong system calls and layouts, but not weak memory order.
 */
@EnabledIfSystemProperty(
        named = "jshmem.newer",
        matches = ".+",
        disabledReason = "jshmem.newer must name the directory that .ci/install-newer fills")
class Aarch64Test {
    private static final String JAVA = """
            #!/bin/sh
            exec "$NEWER/qemu/usr/bin/qemu-aarch64" -cpu neoverse-n1 -L "$NEWER/arm64" "${0%/*}/java.arm64" "$@"
            """;

    @TempDir
    static Path classes;

    /** A copy of the JRE, with scripts where oshjava looks for java and javac. */
    @TempDir
    static Path jdk;

    private static Path newer;
    private static List<String> names;

    @BeforeAll
    static void prepare() throws IOException {
        newer = Path.of(System.getProperty("jshmem.newer")).toAbsolutePath();
        copyJre(newer.resolve("arm64"));
        Files.move(jdk.resolve("bin/java"), jdk.resolve("bin/java.arm64"));
        for (String program : List.of("bin/java", "bin/javac")) {
            Files.writeString(jdk.resolve(program), JAVA);
            Files.setPosixFilePermissions(jdk.resolve(program), PosixFilePermissions.fromString("rwx------"));
        }
        try (Stream<Path> files = Files.list(Launcher.CHECKOUT.resolve("test-suite/programs"))) {
            names = files.map(file -> file.getFileName().toString().replace(".java", ""))
                    .sorted()
                    .toList();
        }
        ProgramsTest.compile(names, classes);
    }

    /** Debian's JRE has absolute links to its configuration, which must lead into the unpacked tree. */
    private static void copyJre(Path root) throws IOException {
        Path jre = root.resolve("usr/lib/jvm/java-25-openjdk-arm64");
        try (Stream<Path> files = Files.walk(jre)) {
            for (Path file : files.skip(1).toList()) {
                Path original = Files.isSymbolicLink(file)
                                && Files.readSymbolicLink(file).isAbsolute()
                        ? Path.of(root + Files.readSymbolicLink(file).toString())
                        : file;
                if (Files.exists(original)) {
                    Files.copy(original, jdk.resolve(jre.relativize(file)));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vader", "tcp"})
    void everyProgramPasses(String transport) {
        List<String> words = new ArrayList<>(List.of("-np", "2", "--mca", "btl", transport + ",self"));
        words.addAll(List.of("--mca", "wait_report_seconds", "0", "env", "JSHMEM_JDK=" + jdk, "NEWER=" + newer));
        words.addAll(List.of(Launcher.CHECKOUT.resolve("bin/oshjava").toString(), "-cp"));
        words.addAll(List.of(System.getProperty("java.class.path"), Emulated.class.getName(), classes.toString()));
        words.addAll(names);
        Launch.Result result = Launch.oshrun(words.toArray(String[]::new))
                .timeout(Duration.ofMinutes(30))
                .run();
        assertEquals(0, result.status(), result.toString());
        List<String> expected = new ArrayList<>();
        names.forEach(name -> expected.add("PASS " + name));
        expected.addAll(List.of("PE 0 is aarch64 and uses " + transport, "PE 1 is aarch64 and uses " + transport));
        assertEquals(expected.stream().sorted().toList(), result.sortedLines());
        assertTrue(result.err().isEmpty(), result.err());
    }

    /** Says what this PE runs on and how a put travels, and then runs the programs under the same parameters. */
    static final class Emulated {
        private Emulated() {}

        public static void main(String[] args) throws IOException, ReflectiveOperationException {
            Shmem.run(shmem -> {
                int other = 1 - shmem.myPe();
                SymmetricLongs array = shmem.allocateLongs(1 << 16);
                array.put(0, new long[1 << 16], other);
                shmem.barrierAll();
                boolean streamed = shmem.counters().getOrDefault("tcp.put", 0L) > 0;
                boolean mapped = array.segment(other).isPresent();
                System.out.println("PE " + shmem.myPe() + " is " + System.getProperty("os.arch") + " and uses "
                        + (streamed ? "tcp" : "") + (mapped ? "vader" : ""));
            });
            ProgramsTest.InTurn.main(args);
        }
    }
}
