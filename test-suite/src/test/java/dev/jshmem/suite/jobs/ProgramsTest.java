package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Launcher;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The whole programs of {@code test-suite/programs}, unchanged, in every configuration that has processes. */
class ProgramsTest {
    private static final Path SOURCES = Launcher.CHECKOUT.resolve("test-suite/programs");

    @TempDir
    static Path classes;

    private static List<String> names;

    @BeforeAll
    static void compileAll() throws IOException {
        try (Stream<Path> files = Files.list(SOURCES)) {
            names = files.map(file -> file.getFileName().toString().replace(".java", ""))
                    .sorted()
                    .toList();
        }
        compile(names, classes);
    }

    static void compile(List<String> names, Path classes) {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
        names.forEach(name -> arguments.add(SOURCES.resolve(name + ".java").toString()));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }

    static Stream<Arguments> jobs() {
        Stream<Arguments> others = Stream.of(
                Arguments.of(Configuration.SHM, 1, Map.of()),
                Arguments.of(Configuration.SHM, 8, Map.of()),
                Arguments.of(Configuration.SHM, 2, Map.of("OMPI_MCA_spml_lazy", "1")),
                Arguments.of(Configuration.SHM, 2, Map.of("OMPI_MCA_btl_vader_single_copy_mechanism", "none")));
        Stream<Arguments> matrix = Configuration.selected().stream()
                .filter(configuration -> !configuration.isEmbedded())
                .flatMap(configuration -> configuration.effort.shapes().stream()
                        .filter(pes -> pes != 5)
                        .map(pes -> Arguments.of(configuration, pes, Map.of())));
        return Stream.concat(matrix, others);
    }

    @ParameterizedTest(name = "{0} on {1} {2}")
    @MethodSource("jobs")
    void everyProgramPasses(Configuration configuration, int pes, Map<String, String> environment) throws Exception {
        String[] arguments =
                Stream.concat(Stream.of(classes.toString()), names.stream()).toArray(String[]::new);
        boolean libfabric = configuration.parameters.getOrDefault("btl", "").contains("ofi");
        Map<String, String> variables = libfabric ? Map.of("JSHMEM_MCA_tools", "ofi-counts") : environment;
        String output = ProcessJob.run(configuration, pes, variables, InTurn.class, arguments)
                .assertSuccess();
        assertEquals(
                names.stream().map(name -> "PASS " + name).toList(),
                output.lines().filter(line -> !OfiCounts.NAMES.contains(line)).toList());
        assertEquals(libfabric, output.lines().toList().containsAll(OfiCounts.NAMES), output);
    }

    @Test
    void everyProgramIsCleanUnderTheChecker() throws Exception {
        String[] arguments =
                Stream.concat(Stream.of(classes.toString()), names.stream()).toArray(String[]::new);
        String output = ProcessJob.run(Configuration.SHM, 3, Map.of("OMPI_MCA_check", "1"), InTurn.class, arguments)
                .assertSuccess();
        String unseen = "through a VarHandle are not seen"; // PassiveTarget polls its segment with one
        assertTrue(output.contains(unseen), output);
        assertEquals(
                names.stream().map(name -> "PASS " + name).toList(),
                output.lines()
                        .filter(line -> !line.endsWith("never freed") && !line.contains(unseen))
                        .toList());
    }

    /** At each finalize, prints the names of those counters of libfabric's one-sided path that are above 0. */
    public static final class OfiCounts implements Tool {
        static final List<String> NAMES = List.of("ofi.writes", "ofi.reads");

        @Override
        public String name() {
            return "ofi-counts";
        }

        @Override
        public Listener attach(ToolHost host) {
            return new Listener() {
                @Override
                public boolean needsEveryAccess() {
                    return false;
                }

                @Override
                public void finish() {
                    // In one write, since not every launcher keeps the PEs' lines apart.
                    NAMES.stream()
                            .filter(name -> host.counters().get(name) > 0)
                            .forEach(name -> System.out.print(name + "\n"));
                }
            };
        }
    }

    /** Runs main classes in turn, each with its own init and finalize. Arguments: their directory and their names. */
    static final class InTurn {
        private InTurn() {}

        public static void main(String[] args) throws IOException, ReflectiveOperationException {
            URL[] directory = {Path.of(args[0]).toUri().toURL()};
            try (URLClassLoader loader = new URLClassLoader(directory, InTurn.class.getClassLoader())) {
                for (String name : Arrays.asList(args).subList(1, args.length)) {
                    Api.invoke(loader.loadClass(name).getMethod("main", String[].class), null, (Object) new String[0]);
                }
            }
        }
    }
}
