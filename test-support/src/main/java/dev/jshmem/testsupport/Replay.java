package dev.jshmem.testsupport;

import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** The seed of this run's random tests, and the command that runs one of them again with it. */
public final class Replay {
    /** From {@code -Dsuite.seed}, or else a fresh one. */
    public static final long SEED = Long.getLong("suite.seed", new Random().nextInt(1_000_000_000));

    private Replay() {}

    /** A line for a failure's message. The method may be a pattern, such as {@code *}. */
    public static String command(Class<?> test, String method) {
        return command(test, method, Map.of());
    }

    /** The command keeps this run's {@code suite.*} properties, except where {@code narrowing} sets them. */
    public static String command(Class<?> test, String method, Map<String, ?> narrowing) {
        Map<String, Object> properties = new TreeMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("suite.")) {
                properties.put(name, System.getProperty(name));
            }
        }
        properties.put("suite.seed", SEED);
        properties.putAll(narrowing);

        Path module = Path.of("").toAbsolutePath().getFileName(); // Maven runs a test in its module's directory
        StringBuilder command = new StringBuilder("Replay: bin/mvn test -pl " + module
                + " -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=" + test.getSimpleName() + "#" + method + "'");
        properties.forEach((name, value) -> command.append(" -D" + name + "=" + value));
        return command.toString();
    }
}
