package dev.jshmem.oshrun.program;

import dev.jshmem.oshrun.base.LaunchException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets the classes of a source file, once for all PEs: from the cache if nothing has changed, or from the compiler. */
final class SourceProgram {
    private SourceProgram() {}

    static CompiledProgram classesOf(Path file, String userPath, List<String> jvmOptions, @Nullable ProgramCache cache)
            throws LaunchException, IOException {
        List<String> options = options(jvmOptions);
        String classPath = System.getProperty("java.class.path") + expandWildcards(userPath);
        String key = key(file, classPath, options);
        CompiledProgram cached = cache == null ? null : cache.find(key);
        if (cached != null) {
            return cached;
        }
        SourceCompiler.Outcome outcome = SourceCompiler.compile(file, classPath, options);
        if (cache != null && outcome.repeatable()) {
            cache.store(key, outcome.program());
        }
        return outcome.program();
    }

    /**
     * All that decides the result, apart from the content of files, which the program's inputs cover. The library is on
     * the class path, and so is one of them.
     */
    private static String key(Path file, String classPath, List<String> options) {
        String jdk = System.getProperty("java.home");
        File modules = new File(jdk, "lib/modules");
        List<String> parts = new ArrayList<>(List.of(
                file.toAbsolutePath().toString(),
                classPath,
                jdk,
                System.getProperty("java.runtime.version"),
                modules.length() + "@" + modules.lastModified(),
                System.getProperty("user.dir"))); // the class path may be relative
        parts.addAll(options);
        return String.join("\0", parts);
    }

    private static List<String> options(List<String> jvmOptions) {
        List<String> options = new ArrayList<>(List.of("-proc:none", "-g", "-Xlint:none", "-Xprefer:source"));
        // Linking a string concatenation would cost each PE tens of milliseconds.
        options.add("-XDstringConcat=inline");
        for (String option : jvmOptions) {
            if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "--source", String.valueOf(Runtime.version().feature())));
            } else if (option.startsWith("--add-modules=") || option.startsWith("--add-exports=")) {
                options.add(option);
            }
        }
        return options;
    }

    /** The java and javac commands expand {@code lib/*}, but the compiler's API does not. */
    private static String expandWildcards(String path) {
        StringBuilder expanded = new StringBuilder();
        for (String entry : path.split(":", -1)) {
            File[] listed = entry.equals("*") || entry.endsWith("/*")
                    ? new File(entry.substring(0, entry.length() - 1) + ".").listFiles()
                    : null;
            if (listed == null) {
                expanded.append(':').append(entry.isEmpty() ? "." : entry);
                continue;
            }
            for (File file : listed) {
                if (file.getName().endsWith(".jar") || file.getName().endsWith(".JAR")) {
                    expanded.append(':').append(file);
                }
            }
        }
        return expanded.toString();
    }
}
