package dev.jshmem.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every name in the lists of {@code released/} still works. It is tried as users do, by the scripts and the API. */
class ReleasedNamesTest {
    /** For each type a value that no narrower type takes, and that is no parameter's default. */
    private static final Map<String, String> SAMPLES =
            Map.of("flag", "yes", "number", "7", "size", "1.5k", "text", "any,text");

    /** For each type but text, a value that only a wider type takes. */
    private static final Map<String, String> MISFITS = Map.of("flag", "7", "number", "1.5k", "size", "any,text");

    /** A checkout that was never built, with a JDK whose java prints its arguments. */
    @TempDir
    static Path stage;

    @BeforeAll
    static void fillStage() throws IOException {
        for (String script : List.of("bin/oshjava", "bin/jshmem-common.sh")) {
            create(script, Files.readString(Launcher.CHECKOUT.resolve(script)));
        }
        create("oshrun/pom.xml", "");
        create("oshrun/target/lib/merged/jshmem.jar", "");
        create("jdk/release", "JAVA_VERSION=\"25\"\n");
        create("jdk/bin/javac", "");
        create("jdk/bin/java", "#!/bin/sh\necho \"$@\"\n");
    }

    @Test
    void parametersKeepTheirDefaults() throws IOException {
        String shown = output(info("--params"));
        for (List<String> row : rows("parameters")) {
            assertShows(row.get(0) + " = " + row.get(2), shown);
        }
    }

    @Test
    void parametersAreSetByVariablePropertyAndOption() throws IOException {
        Launch byVariable = info("--params");
        List<String> properties = new ArrayList<>();
        Launch byOption = Launch.oshrun(
                "-np", "1", Launcher.CHECKOUT.resolve("bin/oshmem_info").toString(), "--params");
        List<String> expected = new ArrayList<>();
        for (List<String> row : rows("parameters")) {
            String name = row.get(0);
            String value = name.equals("job_timeout") ? "700" : SAMPLES.get(row.get(1));
            byVariable.environment("OMPI_MCA_" + name, value);
            properties.add("-Dshmem." + name + "=" + value);
            byOption.option("--mca", name, value);
            expected.add(name + " = " + value);
        }
        Launch byProperty = info("--params").environment("JDK_JAVA_OPTIONS", String.join(" ", properties));
        for (Launch launch : List.of(byVariable, byProperty, byOption)) {
            String shown = output(launch);
            expected.forEach(setting -> assertShows(setting, shown));
        }
    }

    @Test
    void parametersKeepTheirTypes() throws IOException {
        for (List<String> row : rows("parameters")) {
            String misfit = MISFITS.get(row.get(1));
            if (misfit != null) {
                String refusal = assertThrows(
                                RuntimeException.class,
                                () -> Shmem.run(1, Map.of(row.get(0), misfit), _ -> {}),
                                row.toString())
                        .getMessage();
                assertTrue(refusal.contains(row.get(0) + " is '" + misfit + "'"), refusal);
            }
        }
    }

    @Test
    void theStandardsVariablesSetTheirParameters() throws IOException {
        for (List<String> row : variables("parameter")) {
            assertShows(row.get(3), output(info("--params").environment(row.get(1), row.get(2))));
        }
    }

    @Test
    void oshjavaReadsItsVariables() throws IOException {
        String without = output(stagedOshjava("Main"));
        for (List<String> row : variables("script")) {
            String with = output(stagedOshjava("Main").environment(row.get(1), row.get(2)));
            assertTrue(with.contains(row.get(3)) && !without.contains(row.get(3)), row + " gives " + with);
        }
    }

    @Test
    void oshrunSetsItsVariables() throws IOException {
        String print = "env | grep ^JSHMEM_ | sed 's/^/%s /'";
        List<String> lines = output(Launch.oshrun(
                        "-np",
                        "1",
                        "--controller-wait",
                        "60",
                        "--controller",
                        print.formatted("controller"),
                        "sh",
                        "-c",
                        print.formatted("pe")))
                .lines()
                .toList();
        for (String kind : List.of("pe", "controller")) {
            for (List<String> row : variables(kind)) {
                String wanted = kind + " " + row.get(1) + "=" + row.get(2);
                assertTrue(lines.stream().anyMatch(line -> line.matches(wanted)), wanted + " in " + lines);
            }
        }
    }

    @Test
    void oshjavaKeepsItsOptions() throws IOException {
        for (List<String> row : rows("oshjava-options")) {
            String given = output(stagedOshjava(row.get(0).split(" ", -1))).strip();
            assertTrue(given.matches(".* " + row.get(1).replace("LIB", "\\S*/jshmem.jar")), row + " gives " + given);
        }
    }

    @Test
    void oshmemInfoKeepsItsOptions() throws IOException {
        for (List<String> row : rows("oshmem_info-options")) {
            for (String spelling : row.get(0).split(" ", -1)) {
                String shown = output(info(spelling));
                assertTrue(shown.contains(row.get(1)) && !shown.contains(row.get(2)), spelling + " gives " + shown);
            }
        }
    }

    @Test
    void transportsKeepTheirNames() throws IOException {
        for (List<String> row : rows("transports")) {
            Set<String> names = counterNames("btl", row.get(0));
            assertTrue(names.contains(row.get(1)), row + " gives " + names);
        }
    }

    @Test
    void countersKeepTheirNames() throws IOException {
        Map<String, Set<String>> bySetting = new HashMap<>();
        for (List<String> row : rows("counters")) {
            String[] setting = row.get(0).split("=", 2);
            Set<String> names = bySetting.computeIfAbsent(row.get(0), _ -> counterNames(setting[0], setting[1]));
            for (String name : row.get(1).split(" ", -1)) {
                assertTrue(names.contains(name), "with " + row.get(0) + ", " + name + " is not in " + names);
            }
        }
    }

    /** The models of an adapter and of knem stand in for the devices. */
    private static Set<String> counterNames(String parameter, String value) {
        Map<String, String> parameters = new HashMap<>(Map.of(parameter, value));
        if (value.startsWith("verbs") || value.startsWith("openib")) {
            parameters.put("btl_verbs_device", "model");
        }
        Set<String> names = new ConcurrentSkipListSet<>();
        Shmem.run(2, parameters, shmem -> {
            shmem.expose(Arena.ofAuto().allocate(4096), Protection.READ_WRITE);
            names.addAll(shmem.counters().keySet());
        });
        return names;
    }

    private static void assertShows(String setting, String shown) {
        Pattern line = Pattern.compile("^ *" + Pattern.quote(setting) + "( |$)", Pattern.MULTILINE);
        assertTrue(line.matcher(shown).find(), setting + " is not in " + shown);
    }

    private static Launch info(String argument) {
        return Launch.command(Launcher.CHECKOUT.resolve("bin/oshmem_info"), argument);
    }

    private static Launch stagedOshjava(String... arguments) {
        return Launch.command(stage.resolve("bin/oshjava"), arguments)
                .environment("JSHMEM_JDK", stage.resolve("jdk").toString())
                .environment("JSHMEM_NO_BUILD", "1")
                .environment("CLASSPATH", "");
    }

    private static String output(Launch launch) {
        Launch.Result result = launch.run();
        assertEquals(0, result.status(), result.toString());
        return result.out();
    }

    private static void create(String name, String text) throws IOException {
        Path file = stage.resolve(name);
        Files.createDirectories(file.getParent());
        assertTrue(Files.writeString(file, text).toFile().setExecutable(true));
    }

    private static List<List<String>> variables(String kind) throws IOException {
        List<List<String>> rows = rows("variables").stream()
                .filter(row -> row.getFirst().equals(kind))
                .toList();
        assertFalse(rows.isEmpty(), kind);
        return rows;
    }

    private static List<List<String>> rows(String list) throws IOException {
        List<List<String>> rows = Files.readAllLines(Launcher.CHECKOUT.resolve("released/" + list + ".txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> List.of(line.split(" \\| ", -1)))
                .toList();
        assertFalse(rows.isEmpty(), list);
        return rows;
    }
}
