package dev.jshmem.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.suite.harness.Launcher;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The JVM ignores a command for a method that has been renamed, and jobs would merely warm up more slowly. */
class JitCommandsTest {
    @Test
    void everyMethodExists() throws Exception {
        List<String> commands = Files.readAllLines(Launcher.CHECKOUT.resolve("bin/jit-commands")).stream()
                .filter(line -> line.startsWith("dontinline ") || line.startsWith("inline "))
                .toList();
        assertFalse(commands.isEmpty());
        for (String command : commands) {
            String[] words = command.split(" |::", -1);
            String name = words[1].replace("*", "Longs"); // a star stands for the element type
            Class<?> owner = Class.forName(name, false, getClass().getClassLoader());
            assertTrue(
                    Arrays.stream(owner.getDeclaredMethods())
                            .anyMatch(method -> method.getName().equals(words[2])),
                    command);
        }
    }
}
