package dev.jshmem.suite.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Launcher;
import dev.jshmem.suite.harness.ProcessJob;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the guide's snippets and runs them with assertions on. A snippet is a whole class or the body of a program,
 * and the first that is no class is the start of every body.
 */
class GuideTest {
    private static final Pattern SNIPPET = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern CLASS = Pattern.compile("public class (\\w+)");

    private record Snippet(String name, String source) {
        boolean startsItsOwnJob() {
            return !source.contains("Shmem.run(shmem");
        }
    }

    @TempDir
    static Path classes;

    @TestFactory
    Stream<DynamicTest> everySnippetRuns() throws IOException {
        List<Snippet> snippets = snippets(Files.readString(Launcher.CHECKOUT.resolve("docs/guide.md")));
        assertTrue(snippets.size() > 2, "found only " + snippets);
        List<String> arguments =
                new ArrayList<>(List.of("-cp", System.getProperty("java.class.path"), "-d", classes.toString()));
        for (Snippet snippet : snippets) {
            arguments.add(Files.writeString(classes.resolve(snippet.name + ".java"), snippet.source)
                    .toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
        Duration timeout = Duration.ofSeconds(ProcessJob.TIMEOUT_SECONDS);
        return snippets.stream()
                .map(snippet ->
                        dynamicTest(snippet.name, () -> assertTimeoutPreemptively(timeout, () -> run(snippet))));
    }

    private static List<Snippet> snippets(String guide) {
        List<Snippet> snippets = new ArrayList<>();
        String start = "";
        for (MatchResult block : SNIPPET.matcher(guide).results().toList()) {
            String code = block.group(1);
            Matcher wholeClass = CLASS.matcher(code);
            if (wholeClass.find()) {
                snippets.add(new Snippet(wholeClass.group(1), code));
            } else if (start.isEmpty()) {
                start = code;
            } else {
                String name =
                        "GuideLine" + guide.substring(0, block.start(1)).lines().count();
                snippets.add(new Snippet(name, program(name, start + code)));
            }
        }
        return snippets;
    }

    private static String program(String name, String body) {
        return """
                import dev.jshmem.*;
                import dev.jshmem.global.*;
                import java.nio.file.*;
                import java.util.*;
                public class %s {
                    public static void main(String[] args) {
                        Shmem.run(shmem -> {
                %s});
                    }
                }
                """.formatted(name, body);
    }

    private static void run(Snippet snippet) throws IOException, ReflectiveOperationException {
        URL[] directory = {classes.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(directory, GuideTest.class.getClassLoader())) {
            loader.setClassAssertionStatus(snippet.name, true);
            var main = loader.loadClass(snippet.name).getMethod("main", String[].class);
            Object[] noArguments = {new String[0]};
            if (snippet.startsItsOwnJob()) {
                Api.invoke(main, null, noArguments);
                return;
            }
            // On a PE's thread, the snippet's own Shmem.run is a nested init of the embedded job.
            for (int pes : new int[] {2, 5}) {
                Shmem.run(pes, _ -> Api.invoke(main, null, noArguments));
            }
        }
    }
}
