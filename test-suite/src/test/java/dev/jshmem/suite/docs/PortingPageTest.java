package dev.jshmem.suite.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Keeps docs/porting.md true to the API and the tests. */
class PortingPageTest {
    private static final String QUALIFIED_NAME = "`([A-Z]\\w+(?:\\.\\w+)+)`";
    private static final Path PARAMETER_TESTS =
            Launcher.CHECKOUT.resolve("mca/src/test/java/dev/jshmem/mca/ParametersTest.java");

    private static String page;

    @BeforeAll
    static void read() throws IOException {
        page = Files.readString(Launcher.CHECKOUT.resolve("docs/porting.md"));
    }

    @Test
    void everyNameExists() throws IOException {
        for (String name : find(QUALIFIED_NAME, page)) {
            assertTrue(isInApi(name) || isTest(name), name + " is neither in the API nor a test");
        }
    }

    @Test
    void everyRoutineHasACallAndATest() throws IOException {
        List<String[]> rows = page.lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|", -1))
                .filter(cells -> cells.length == 6)
                .toList();
        assertFalse(rows.isEmpty());
        for (String[] cells : rows) {
            assertTrue(isInApi(find(QUALIFIED_NAME, cells[2]).getFirst()), cells[1]);
            assertTrue(isTest(find(QUALIFIED_NAME, cells[3]).getFirst()), cells[1]);
        }
    }

    @Test
    void everyCNameInTheJavadocIsOnThePage() throws IOException {
        StringBuilder api = new StringBuilder();
        try (Stream<Path> files = Files.walk(Launcher.CHECKOUT.resolve("shmem-api/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                api.append(Files.readString(file));
            }
        }
        List<String> missing = find("(?i)@code shmem_(\\w*[a-z\\d])}", api.toString()).stream()
                .filter(name -> !page.contains("`" + name + "`") && !page.contains("`SHMEM_" + name + "`"))
                .toList();
        assertEquals(List.of(), missing);
    }

    private static List<String> find(String pattern, String text) {
        List<String> found = Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertFalse(found.isEmpty(), () -> "no " + pattern + " in " + text);
        return found;
    }

    private static boolean isInApi(String name) {
        return exists("dev.jshmem.", name);
    }

    private static boolean isTest(String name) throws IOException {
        // Another module's tests are not on this class path.
        return name.startsWith("ParametersTest.")
                ? Files.readString(PARAMETER_TESTS).contains(name.replace("ParametersTest.", "void ") + "(")
                : Stream.of("harness.", "model.", "contract.", "jobs.", "tools.")
                        .anyMatch(role -> exists("dev.jshmem.suite." + role, name));
    }

    private static boolean exists(String prefix, String name) {
        int dot = name.lastIndexOf('.');
        String member = name.substring(dot + 1);
        try {
            Class<?> type = Class.forName(prefix + name.substring(0, dot).replace('.', '$'));
            return Stream.<Member[]>of(type.getDeclaredMethods(), type.getMethods(), type.getFields())
                            .flatMap(Arrays::stream)
                            .anyMatch(found -> found.getName().equals(member))
                    || Arrays.stream(type.getClasses())
                            .anyMatch(nested -> nested.getSimpleName().equals(member));
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
