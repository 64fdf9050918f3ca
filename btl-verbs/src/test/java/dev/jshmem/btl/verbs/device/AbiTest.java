package dev.jshmem.btl.verbs.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.btl.nic.Struct;
import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler print every size, offset and constant of the binding, from the installed header. */
@Timeout(120)
class AbiTest {
    @Test
    void theBindingMatchesTheHeader(@TempDir Path directory) throws Exception {
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || (Files.exists(Path.of("/usr/include/infiniband/verbs.h"))
                                && Files.exists(Path.of("/usr/bin/cc"))),
                "needs the packages gcc and libibverbs-dev");
        Map<String, Long> claims = claims();
        assertTrue(claims.size() > 200, "only " + claims.keySet());
        Path source = directory.resolve("probe.c");
        Files.writeString(
                source,
                claims.keySet().stream()
                        .map(expression -> "SHOW(\"" + expression + "\", " + expression + ");\n")
                        .collect(Collectors.joining("", """
                                #include <infiniband/verbs.h>
                                #include <stddef.h>
                                #include <stdio.h>
                                #define SHOW(text, value) printf("%s=%ld\\n", text, (long) (value))
                                int main(void) {
                                """, "}\n")));
        String probe = directory.resolve("probe").toString();
        run("cc", "-o", probe, source.toString());
        List<String> lines = run(probe).lines().toList();
        assertEquals(
                List.of(),
                claims.entrySet().stream()
                        .map(Object::toString)
                        .filter(claim -> !lines.contains(claim))
                        .toList());
    }

    /** C expressions, and the values that the binding takes them to have. */
    private static Map<String, Long> claims() throws IllegalAccessException {
        Map<String, Long> claims = new LinkedHashMap<>();
        for (Field field : Abi.class.getDeclaredFields()) {
            if (field.get(null) instanceof StructLayout layout) {
                String type = "struct " + layout.name().orElseThrow();
                claim(claims, "sizeof(" + type + ")", layout.byteSize());
                for (MemoryLayout member : layout.memberLayouts()) {
                    member.name().ifPresent(name -> {
                        claim(claims, "offsetof(" + type + ", " + name + ")", Struct.offset(layout, name));
                        claim(claims, "sizeof(((" + type + " *) 0)->" + name + ")", member.byteSize());
                    });
                }
            } else {
                claim(claims, field.getName(), field.getInt(null));
            }
        }
        for (String status : WorkCompletion.STATUSES) {
            claim(claims, "IBV_WC_" + status, WorkCompletion.STATUSES.indexOf(status));
        }
        claim(claims, "sizeof(struct ibv_grh)", Device.Datagrams.HEADER_BYTES);
        return claims;
    }

    private static void claim(Map<String, Long> claims, String expression, long value) {
        assertEquals(value, claims.computeIfAbsent(expression, _ -> value), expression);
    }

    private static String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
