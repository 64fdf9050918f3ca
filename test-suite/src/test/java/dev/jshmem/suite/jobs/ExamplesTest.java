package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The applications of {@code examples}: they verify on any number of PEs, and their checks catch a wrong result. */
class ExamplesTest {
    private static final Path SOURCES = Launcher.CHECKOUT.resolve("examples");
    private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";
    private static final List<String> SMALL = List.of(
            "NasIs S 2",
            "RandomAccess 11",
            "Stencil 37 5",
            "VectorStencil 37 5",
            "Histogram 3001 scatter",
            "Histogram 3001 atomic",
            "Histogram 3001 mailbox",
            "LoopForms 1",
            "IndexGather 3001",
            "BreadthFirstSearch 9 4",
            "LookupService 2000 200");

    @TempDir
    static Path classes;

    @BeforeAll
    static void compileAll() throws IOException {
        compile(classes, sources());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void verifyOnOneHost(int pes) {
        assertAllVerify(pes, false, SMALL);
    }

    @Test
    void verifyOverTcp() {
        assertAllVerify(3, true, SMALL);
    }

    @Test
    void areCleanUnderTheChecker() {
        assertAllVerify(3, false, SMALL, "--check");
    }

    /** Each job goes on from the file that the one before left, which had another number of PEs. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theApplicationsVerifyAndAreCleanUnderTheChecker(boolean tcp, @TempDir Path directory) throws IOException {
        Path file = directory.resolve("row.npy");
        List<String> runs = List.of("ConjugateGradient 23", "Particles 2000 5", "Checkpoint " + file + " 11");
        for (int pes : new int[] {3, 1, 4}) {
            assertAllVerify(pes, tcp, runs);
            assertAllVerify(pes, tcp, runs, "--check");
        }
        ByteBuffer saved = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
        assertEquals(6 * 11, saved.getLong(saved.limit() - 999 * Long.BYTES), "the row's number");
    }

    @Test
    void theLargerSortsVerify() {
        assertAllVerify(2, true, List.of("NasIs W", "NasIs A"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            NasIs              | change(iteration, iteration);  |
            RandomAccess       | table.atomicXor(               | if (i != 5) table.atomicXor(
            Stencil            | halos.copyTo(                  | if (pass != 3) halos.copyTo(
            Histogram          | Arrays.fill(ones, 1);          | Arrays.fill(ones, 1); ones[7] = 0;
            IndexGather        | values, owners);               | values, reads - 1, owners);
            BreadthFirstSearch | tellNeighbours(queue[next],    | if (next != 1) tellNeighbours(queue[next],
            ConjugateGradient  | combine(x, 1, step,            | if (iterations != 3) combine(x, 1, step,
            Particles          | staying.addAll(                | staying.removeAll(
            Checkpoint         | part[i - 1] : left             | part[i - 1] : 0 * left + 1
            LookupService      | if (entry[0] == 0)             | if (entry[0] != key)
            """)
    void aPlantedFaultFailsTheJob(String name, String right, String wrong, @TempDir Path mutant) throws IOException {
        String source = Files.readString(SOURCES.resolve(name + ".java"));
        String changed = source.replace(right, wrong == null ? "" : wrong);
        assertNotEquals(source, changed);
        compile(mutant, List.of(Files.writeString(mutant.resolve(name + ".java"), changed)));
        Launch.Result result = Launch.oshrun("-np", "2", "-cp", mutant.toString(), name)
                .directory(mutant)
                .run();
        assertEquals(1, result.status(), result.toString());
        assertTrue(result.err().contains("Wrong result: "), result.err());
    }

    @Test
    void theReadmeListsThemAll() throws IOException {
        String readme = Files.readString(SOURCES.resolve("README.md"));
        sources().forEach(file -> assertTrue(readme.contains("(" + file.getFileName() + ")"), file.toString()));
    }

    private static void assertAllVerify(int pes, boolean tcp, List<String> runs, String... options) {
        String classPath = classes + ":" + System.getProperty("java.class.path");
        List<String> command = new ArrayList<>(List.of(options));
        command.addAll(List.of("-np", Integer.toString(pes), "--mca", "btl", tcp ? "tcp,self" : "vader,self"));
        command.add(VECTOR_API);
        command.addAll(List.of("-cp", classPath, InOneJob.class.getName(), Boolean.toString(tcp && pes > 1)));
        command.addAll(runs);
        Launch.Result result = Launch.oshrun(command.toArray(String[]::new)).run();
        assertEquals(0, result.status(), result.toString());
        List<String> verified = result.out()
                .lines()
                .filter(line -> line.matches(".*, " + pes + " PEs: .* ms, verified"))
                .toList();
        assertEquals(runs.size(), verified.size(), result.toString());
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.list(SOURCES)) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }

    private static void compile(Path directory, List<Path> files) {
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-XDstringConcat=inline", "-d", directory.toString()));
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
        arguments.addAll(List.of(VECTOR_API, "-Xlint:-incubating"));
        files.forEach(file -> arguments.add(file.toString()));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }

    /** Arguments: whether each program must use TCP on every PE, or on none; then a class and its arguments in each. */
    static final class InOneJob {
        private InOneJob() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                for (String run : Arrays.asList(args).subList(1, args.length)) {
                    String[] words = run.split(" ", -1);
                    long before = tcpBytes(shmem);
                    Object arguments = Arrays.copyOfRange(words, 1, words.length);
                    Api.invoke(Class.forName(words[0]).getMethod("main", String[].class), null, arguments);
                    if ((tcpBytes(shmem) > before) != Boolean.parseBoolean(args[0])) {
                        throw new AssertionError(run + " used the wrong transport: " + shmem.counters());
                    }
                }
            });
        }

        private static long tcpBytes(Shmem shmem) {
            return shmem.counters().getOrDefault("tcp.bytes.sent", 0L);
        }
    }
}
