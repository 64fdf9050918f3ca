package dev.jshmem.oshrun.options;

import java.io.File;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One program of a command line, with the options that are its own. Colons separate such parts.
 *
 * @param hosts empty if it runs on the job's hosts
 * @param environment what {@code -x} sets for this program alone
 * @param words the program and its arguments
 */
public record ProgramSpec(
        OptionalInt pes,
        HostOptions hosts,
        Map<String, String> environment,
        @Nullable File directory,
        List<String> jvmOptions,
        @Nullable String classPath,
        boolean jar,
        List<String> words) {
    public ProgramSpec {
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        jvmOptions = List.copyOf(jvmOptions);
        words = List.copyOf(words);
    }

    /** Whether nothing at all was said of it. */
    boolean isBlank() {
        return pes.isEmpty()
                && directory == null
                && jvmOptions.isEmpty()
                && classPath == null
                && !jar
                && words.isEmpty();
    }
}
