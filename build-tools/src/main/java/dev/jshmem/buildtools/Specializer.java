package dev.jshmem.buildtools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Turns each source file whose name ends in {@code Longs.java} into its five siblings.
 *
 * <p>The source compiles as it stands. In the siblings {@code @Element long} (in the API),
 * {@code @Specialized long} (in global arrays) and {@code @Typed long} (in the runtime) become the element type, and names
 * that hold {@code Long} or {@code LONG} follow it. {@code SymmetricLongs signal} stays, since signals are always longs.
 * The lines from {@code // Only for: Ints Longs} to {@code // End of only.} are kept for the named types alone,
 * and a comment that starts with {@code Bytes:} is code for that type.
 */
public final class Specializer {
    private static final List<String> SIBLINGS = List.of("Byte", "Short", "Int", "Float", "Double");
    private static final String ONLY = "// Only for:";
    private static final String END = "// End of only.";

    private Specializer() {}

    /** Arguments: the source root, and the root to write to. */
    public static void main(String[] args) throws IOException {
        Path sources = Path.of(args[0]);
        Path output = Path.of(args[1]);
        // Siblings of a source that has moved would no longer compile.
        Set<Path> stale = new HashSet<>(FileTrees.endingIn(output, ".java"));
        for (Path original : FileTrees.endingIn(sources, "Longs.java")) {
            String name = original.getFileName().toString();
            for (String type : SIBLINGS) {
                Path sibling = output.resolve(sources.relativize(original)).resolveSibling(name.replace("Long", type));
                String header = "// Generated from " + name + ". Edit that file.\n";
                writeIfChanged(sibling, header + specialize(Files.readString(original), type));
                stale.remove(sibling);
            }
        }
        for (Path file : stale) {
            Files.delete(file);
        }
    }

    static String specialize(String source, String type) {
        StringBuilder result = new StringBuilder();
        boolean keep = true;
        for (String line : source.lines().toList()) {
            if (line.strip().startsWith(ONLY)) {
                keep = line.contains(" " + type + "s");
            } else if (line.strip().equals(END)) {
                keep = true;
            } else if (keep) {
                result.append(line).append('\n');
            }
        }
        return result.toString()
                .replaceAll(" /\\* Bytes: (.*?) \\*/", type.equals("Byte") ? "$1" : "")
                .replaceAll("@(Element|Specialized|Typed)\\s+long", type.toLowerCase(Locale.ROOT))
                .replaceAll("(?<=[a-z])Long(?!s signal)", type)
                .replace("SymmetricLongs signal", "dev.jshmem.SymmetricLongs signal")
                .replace("LONG", type.toUpperCase(Locale.ROOT));
    }

    /** An untouched file keeps the compiler from rebuilding its module. */
    private static void writeIfChanged(Path file, String text) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }
}
