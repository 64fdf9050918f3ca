package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.oshrun.base.LaunchException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cached program is used until anything changes that could make the compiler's result differ. */
@Isolated // one test sets the properties that name the JDK
class SourceProgramTest {
    private static final FileTime SAME_TIME = FileTime.fromMillis(1_700_000_000_000L);

    @TempDir
    Path directory;

    private Path main;
    private String classPath = "";
    private List<String> options = List.of();

    @BeforeEach
    void nameTheMainFile() {
        main = directory.resolve("src/Main.java");
    }

    @Test
    void anUnchangedProgramIsNotCompiledAgain() throws Exception {
        writeMain("Used.VALUE");
        write("src/Used.java", "class Used { static final int VALUE = 1; }");
        write("src/Unused.java", "class Unused {}");
        assertEquals("1", run());
        Object first = entryIdentity();
        write("src/Unused.java", "this is not read");
        write("src/results.txt", "");
        assertEquals("1", run());
        assertEquals(first, entryIdentity());
    }

    @Test
    void anEditThatKeepsTheSizeAndTheTimeIsSeenAndReplacesTheEntry() throws Exception {
        writeMain("1");
        assertEquals("1", run());
        writeMain("2");
        assertEquals("2", run());
        assertEquals(1, entries().size());
    }

    @Test
    void anEditOfAnySourceThatIsUsedIsSeen() throws Exception {
        writeMain("Used.VALUE");
        write("src/Used.java", "class Used { static final int VALUE = deep.Deep.VALUE; }");
        write("src/deep/Deep.java", constant("deep", "Deep", 1));
        assertEquals("1", run());
        write("src/deep/Deep.java", constant("deep", "Deep", 2));
        assertEquals("2", run());
        Files.delete(directory.resolve("src/deep/Deep.java"));
        assertThrows(LaunchException.class, this::run);
    }

    @Test
    void aNewSourceThatChangesWhatANameMeansIsSeen() throws Exception {
        writeMain("Integer.SIZE");
        assertEquals("32", run());
        write("src/Integer.java", "class Integer { static final int SIZE = 7; }");
        assertEquals("7", run());
    }

    @Test
    void aLinkToTheSourcesThatLeadsElsewhereIsSeen() throws Exception {
        for (int version = 1; version <= 2; version++) {
            write("v" + version + "/Used.java", "class Used { static final int VALUE = " + version + "; }");
            link("src", "v" + version);
            writeMain("Used.VALUE");
            assertEquals("" + version, run());
        }
    }

    @Test
    void aLinkOnTheClassPathThatLeadsElsewhereIsSeen() throws Exception {
        writeMain("lib.Lib.VALUE");
        Files.createDirectory(directory.resolve("empty"));
        compileLibrary("one", 1);
        compileLibrary("two", 2);
        compileLibrary("three", 3);
        classPath = link("first", "empty") + ":" + link("second", "empty") + ":" + link("last", "one");
        assertEquals("1", run());
        link("last", "two");
        assertEquals("2", run());
        link("second", "three");
        assertEquals("3", run());
    }

    @Test
    void aSourceInThePlaceOfADirectoryIsSeen() throws Exception {
        writeMain("Integer.SIZE");
        Path name = Files.createDirectory(directory.resolve("src/Integer.java"));
        assertEquals("32", run());
        Files.delete(name);
        write("src/Integer.java", "class Integer { static final int SIZE = 7; }");
        assertEquals("7", run());
    }

    @Test
    void anEditThatIsUndoneUnderTheCompilerIsNoticed() throws Exception {
        writeMain("1");
        try (var files = javax.tools.ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null)) {
            InputRecorder recorder = new InputRecorder(files);
            recorder.record(main.toFile());
            assertTrue(recorder.areInputsUntouched());
            Object changed = Files.getAttribute(main, "unix:ctime");
            while (Files.getAttribute(main, "unix:ctime").equals(changed)) { // until the file system's clock has ticked
                writeMain("1");
            }
            assertFalse(recorder.areInputsUntouched());
        }
    }

    @Test
    void aNewModuleDeclarationIsSeen() throws Exception {
        writeMain("Used.VALUE");
        write("src/Used.java", "class Used { static final int VALUE = 1; }");
        assertEquals("1", run());
        write("src/module-info.java", "module m {}");
        assertThrows(LaunchException.class, this::run);
    }

    @Test
    void aChangedClassOnTheClassPathIsSeen() throws Exception {
        writeMain("lib.Lib.VALUE");
        classPath = compileLibrary("classes", 1).toString();
        assertEquals("1", run());
        compileLibrary("classes", 2);
        assertEquals("2", run());
    }

    @Test
    void aChangedJarIsSeenEvenIfOnlyAManifestNamesIt() throws Exception {
        writeMain("lib.Lib.VALUE");
        jar("inner.jar", 1);
        Path manifest = write("manifest", "Class-Path: first.jar inner.jar\n");
        classPath = directory.resolve("outer.jar").toString();
        tool("jar", "-cfm", classPath, manifest.toString());
        assertEquals("1", run());
        jar("inner.jar", 2);
        assertEquals("2", run());
        jar("first.jar", 3);
        assertEquals("3", run());
    }

    @Test
    void anEntryOfTheClassPathThatComesToExistIsSeen() throws Exception {
        writeMain("lib.Lib.VALUE");
        classPath = directory + "/jars/*:" + directory + "/early:" + compileLibrary("late", 1);
        assertEquals("1", run());
        compileLibrary("early", 2);
        assertEquals("2", run());
        jar("jars/new.jar", 3);
        assertEquals("3", run());
    }

    @Test
    void anotherClassPathOrOptionHasItsOwnEntry() throws Exception {
        writeMain("lib.Lib.VALUE");
        classPath = compileLibrary("one", 1).toString();
        assertEquals("1", run());
        classPath = compileLibrary("two", 2).toString();
        assertEquals("2", run());
        writeMain("jdk.internal.misc.Unsafe.ARRAY_INT_INDEX_SCALE");
        options = List.of("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        compile();
        options = List.of();
        assertThrows(LaunchException.class, this::run);
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.runtime.version", "java.home"})
    void anotherJdkHasItsOwnEntry(String property) throws Exception {
        writeMain("1");
        run();
        String real = System.getProperty(property);
        System.setProperty(property, real + "/.");
        try {
            run();
        } finally {
            System.setProperty(property, real);
        }
        assertEquals(2, entries().size());
    }

    @Test
    void theLibraryIsAnInput() throws Exception {
        writeMain("dev.jshmem.Shmem.MAJOR_VERSION");
        String library = Path.of(Shmem.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        assertTrue(compile().inputs().stream()
                .map(CompilerInput::path)
                .anyMatch(path -> path.equals(library) || path.equals(library + "/dev/jshmem/Shmem.class")));
    }

    @Test
    void aProgramThatDrewAComplaintIsNotKept() throws Exception {
        writeMain("Used.VALUE");
        Files.write(
                write("src/Used.java", ""),
                "class Used { static final int VALUE = 1; } // caf\u00e9".getBytes(ISO_8859_1));
        assertEquals("1", run());
        assertEquals(List.of(), entries());
    }

    @Test
    void onlyAProgramThatUsesTheVectorApiAsksForItsModuleAlsoFromTheCache() throws Exception {
        writeMain("Used.lanes()");
        write("src/Used.java", "class Used { static int lanes() { return 1; } }");
        assertEquals(List.of(), compile().jvmOptions());
        Object plain = entryIdentity();
        write("src/Used.java", """
                import jdk.incubator.vector.IntVector;
                class Used { static int lanes() { return IntVector.SPECIES_128.length(); } }
                """);
        compile();
        assertNotEquals(plain, entryIdentity());
        assertEquals(List.of("--add-modules=jdk.incubator.vector"), compile().jvmOptions());
    }

    private CompiledProgram compile() throws Exception {
        ProgramCache cache = ProgramCache.of(Map.of(ProgramCache.VARIABLE, directory + "/cache"));
        return SourceProgram.classesOf(main, classPath, options, cache);
    }

    /** The value of the expression in the main file. */
    private String run() throws Exception {
        CompiledProgram program = compile();
        Path jar = Files.write(Files.createTempFile(directory, "run", ".jar"), program.jar());
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return (String)
                    loader.loadClass(program.mainClass()).getField("value").get(null);
        }
    }

    private void writeMain(String expression) throws IOException {
        write(
                "src/Main.java",
                "public class Main { public static String value = \"\" + " + expression + "; void main() {} }");
    }

    private static String constant(String packageName, String name, int value) {
        return "package %s; public class %s { public static final int VALUE = %d; }"
                .formatted(packageName, name, value);
    }

    private Path compileLibrary(String into, int value) throws IOException {
        Path classes = directory.resolve(into);
        tool(
                "javac",
                "-proc:none",
                "-d",
                classes.toString(),
                write("Lib.java", constant("lib", "Lib", value)).toString());
        Files.setLastModifiedTime(classes.resolve("lib/Lib.class"), SAME_TIME);
        return classes;
    }

    private void jar(String name, int value) throws IOException {
        tool(
                "jar",
                "-cf",
                write(name, "").toString(),
                "-C",
                compileLibrary("packed", value).toString(),
                ".");
        Files.setLastModifiedTime(directory.resolve(name), SAME_TIME);
    }

    private Path link(String name, String target) throws IOException {
        Files.deleteIfExists(directory.resolve(name));
        return Files.createSymbolicLink(directory.resolve(name), Path.of(target));
    }

    private static void tool(String name, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
    }

    private Path write(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setLastModifiedTime(Files.writeString(file, text), SAME_TIME);
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(directory.resolve("cache")))) {
            return files.toList();
        }
    }

    /** A stored program is a new file, which is made while the old one exists. */
    private Object entryIdentity() throws IOException {
        return Files.readAttributes(entries().getFirst(), BasicFileAttributes.class)
                .fileKey();
    }
}
