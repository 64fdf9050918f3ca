package dev.jshmem.oshrun.options;

import java.util.List;
import java.util.Set;

/** Recognizes the options that oshrun passes on to each PE's JVM. */
final class JvmOptions {
    private static final List<String> PREFIXES =
            List.of("-D", "-X", "-javaagent:", "-agentlib:", "-agentpath:", "--sun-misc-unsafe-memory-access=");

    /** Alone, or with a colon and more. */
    private static final Set<String> SWITCHES = Set.of(
            "-ea",
            "-da",
            "-esa",
            "-dsa",
            "-enableassertions",
            "-disableassertions",
            "-verbose",
            "-server",
            "--enable-preview");

    private static final Set<String> WITH_VALUE = Set.of(
            "--add-modules", "--add-opens", "--add-exports", "--add-reads", "--module-path", "--enable-native-access");

    private JvmOptions() {}

    static boolean takesValue(String name) {
        return WITH_VALUE.contains(name);
    }

    /** Whether the word is an option that needs no further word. */
    static boolean isComplete(String word) {
        for (String prefix : PREFIXES) {
            if (word.startsWith(prefix)) {
                return true;
            }
        }
        return SWITCHES.contains(word.split(":", 2)[0]);
    }
}
