package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramFormsTest {
    @TempDir
    Path directory;

    @Test
    void aSourceFileBringsItsPackagesAndGetsItsOptionsAndArguments() throws IOException {
        write(
                "my src/app/util/Greeting.java",
                "package app.util; public class Greeting { public String text = \"hi\"; }");
        write("my src/app/Sibling.java", "package app; class Sibling extends app.util.Greeting {}");
        write("my src/app/Broken.java", "not used, and so not compiled");
        write("my src/app/Main.java", """
                package app;
                record Before() {}
                public class Main {
                    public static void main(String[] a) {
                        String from = Main.class.getProtectionDomain().getCodeSource().getLocation().getPath();
                        System.out.println(new Sibling().text + a[0] + a[1] + System.getProperty("p") + " " + from);
                    }
                }
                """);
        Result result = Launch.oshrun("-np", "2", "-Dp=!", "my src/app/Main.java", " there", " -cp")
                .directory(directory)
                .run();
        assertEquals(new Result(0, result.out(), ""), result);
        List<String> lines = result.sortedLines();
        assertTrue(lines.getFirst().startsWith("hi there -cp! /proc/"), result.out());
        assertEquals(List.of(lines.getFirst(), lines.getFirst()), lines, "both PEs load one compilation's classes");
    }

    @Test
    void aProgramGetsTheBundledLibraries() throws IOException {
        write("Uses.java", """
                void main() {
                    IO.println(new org.agrona.collections.IntArrayList().size()
                            + new org.jctools.queues.atomic.SpscAtomicArrayQueue<String>(4).capacity());
                }
                """);
        assertEquals(
                new Result(0, "4\n", ""),
                Launch.oshrun("-np", "1", "Uses.java").directory(directory).run());
    }

    @Test
    void aSourceFileThatImportsTheVectorApiNeedsNoFlag() throws IOException {
        write("Lanes.java", """
                import jdk.incubator.vector.IntVector;
                void main() { IO.println(IntVector.SPECIES_128.length()); }
                """);
        for (Launch launch : List.of(Launch.oshrun("-np", "1", "Lanes.java"), Launch.oshjava("Lanes.java"))) {
            Result result = launch.directory(directory).run();
            assertEquals(new Result(0, "4\n", result.err()), result);
            assertTrue(
                    result.err().lines().allMatch(line -> line.contains("incubat") || line.equals("1 warning")),
                    result.err());
        }
    }

    @Test
    void aCompileErrorIsShownOnce() throws IOException {
        write("Bad.java", "void main() {\n    int x = \"text\";\n}\n");
        Result result =
                Launch.oshrun("-np", "4", "Bad.java").directory(directory).run();
        assertEquals(1, result.status());
        assertEquals(
                1,
                result.err()
                        .lines()
                        .filter(line -> line.startsWith("Bad.java:2: error"))
                        .count(),
                result.err());
    }

    @Test
    void aFileWithoutMainIsRefused() throws IOException {
        write("Library.java", "public class OtherName {}");
        Result result = Launch.oshrun("Library.java").directory(directory).run();
        assertTrue(result.err().startsWith("oshrun: Library.java has no main method"), result.err());
    }

    @Test
    void aJarSeesTheLibrary() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Scenario.class.getName());
        Path jar = directory.resolve("my app.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream in = Scenario.class.getResourceAsStream("Scenario.class")) {
            out.putNextEntry(new ZipEntry("dev/jshmem/oshrun/Scenario.class"));
            in.transferTo(out);
        }
        Result result =
                Launch.oshrun("-np", "2", "-jar", jar.toString(), "exchange").run();
        assertEquals(new Result(0, result.out(), ""), result);
        assertEquals(2, result.sortedLines().size());
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }
}
