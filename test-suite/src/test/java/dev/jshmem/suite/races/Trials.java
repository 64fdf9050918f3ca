package dev.jshmem.suite.races;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Jobs that need the agent. The tests' own JVM has none, so one other JVM runs them all, embedded, and tells of each. */
interface Trials {
    String SEPARATOR = "\u001e";

    List<Trial> list();

    /** How a job ended. {@code text} is what the checker printed, and then any failure that is no finding. */
    record Outcome(String verdict, String text) {
        void assertClean() {
            assertEquals("clean", verdict, text);
            assertEquals("", text);
        }

        /** Returns the text. */
        String assertRace() {
            assertEquals("found", verdict, text);
            assertTrue(text.contains("check: race on "), text);
            return text;
        }
    }

    /** By name. */
    static Map<String, Outcome> run(Class<? extends Trials> trials, String... jvmOptions) {
        List<String> words = new ArrayList<>(List.of(jvmOptions));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Trials.class.getName(), trials.getName()));
        Launch.Result result = Launch.oshjava(words.toArray(String[]::new))
                .environment("OMPI_MCA_check", "1")
                .timeout(Duration.ofMinutes(5))
                .run();
        assertEquals(0, result.status(), result.toString());
        Map<String, Outcome> outcomes = new LinkedHashMap<>();
        for (String entry : result.out().split(SEPARATOR, -1)) {
            String[] parts = entry.split("\n", 3);
            if (parts.length == 3) {
                assertNull(outcomes.put(parts[0], new Outcome(parts[1], parts[2])), "two trials are " + parts[0]);
            }
        }
        return outcomes;
    }

    static void main(String[] arguments) throws ReflectiveOperationException {
        PrintStream results = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Trials trials = Class.forName(arguments[0])
                .asSubclass(Trials.class)
                .getDeclaredConstructor()
                .newInstance();
        for (Trial trial : trials.list()) {
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            System.setErr(new PrintStream(printed, true, UTF_8));
            String verdict = "clean";
            try {
                Shmem.run(trial.pes(), trial.parameters(), trial.program());
            } catch (JobFailedException e) {
                verdict = String.valueOf(e.getCause().getMessage()).matches("(?s)check: \\d+ finding.*")
                        ? "found"
                        : "failed";
                if (verdict.equals("failed")) {
                    e.printStackTrace(System.err);
                }
            }
            String text = printed.toString(UTF_8).replaceAll("check: note: .* never freed\n", "");
            results.print(SEPARATOR + trial.name() + "\n" + verdict + "\n" + text);
        }
    }
}
