package dev.jshmem.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Has the C compiler print the sizes, offsets and constants that a binding relies on, from the installed headers. */
public final class HeaderProbe {
    /** C expressions, and the values that the binding takes them to have. */
    private final Set<Map.Entry<String, Long>> claims = new LinkedHashSet<>();

    /**
     * Claims every constant and every layout that is a field of the class.
     *
     * @param whole which layouts have the struct's whole size. The others may be shorter
     */
    public HeaderProbe(Class<?> binding, Predicate<StructLayout> whole) throws IllegalAccessException {
        for (Field field : binding.getDeclaredFields()) {
            field.setAccessible(true);
            if (field.get(null) instanceof StructLayout layout) {
                claimLayout(layout, whole.test(layout));
            } else {
                claim(field.getName(), field.getLong(null));
            }
        }
    }

    public void claim(String expression, long value) {
        claims.add(Map.entry(expression, value));
    }

    public int claimCount() {
        return claims.size();
    }

    /** The claims that the headers contradict. The options go to the compiler. */
    public List<String> wrongClaims(Path directory, List<String> headers, String... options)
            throws IOException, InterruptedException {
        StringBuilder text = new StringBuilder("#include <stddef.h>\n#include <stdio.h>\n");
        headers.forEach(header -> text.append("#include <" + header + ">\n"));
        text.append("int main(void) {\n");
        claims.forEach(claim ->
                text.append("printf(\"%s=%ld\\n\", \"" + claim.getKey() + "\", (long) (" + claim.getKey() + "));\n"));
        Path source = Files.writeString(directory.resolve("probe.c"), text.append("}\n"));
        String probe = directory.resolve("probe").toString();
        List<String> compile = new ArrayList<>(List.of("cc", "-o", probe, source.toString()));
        compile.addAll(List.of(options));
        run(compile);
        List<String> lines = run(List.of(probe)).lines().toList();
        return claims.stream()
                .map(Object::toString)
                .filter(claim -> !lines.contains(claim))
                .toList();
    }

    private void claimLayout(StructLayout layout, boolean whole) {
        String type = "struct " + layout.name().orElseThrow();
        claim("sizeof(" + type + ") " + (whole ? "== " : ">= ") + layout.byteSize(), 1);
        for (MemoryLayout member : layout.memberLayouts()) {
            member.name().ifPresent(name -> {
                claim(
                        "offsetof(" + type + ", " + name + ")",
                        layout.byteOffset(MemoryLayout.PathElement.groupElement(name)));
                claim("sizeof(((" + type + " *) 0)->" + name + ")", member.byteSize());
            });
        }
    }

    private static String run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new AssertionError(command + " has failed:\n" + output);
        }
        return output;
    }
}
