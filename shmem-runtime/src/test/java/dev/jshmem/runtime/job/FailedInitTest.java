package dev.jshmem.runtime.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An init that fails leaves no thread, shared mapping, file or socket. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailedInitTest {
    /** Fails on the last PE, while the others wait for that PE in a collective. Tools attach in the order of their names. */
    public static final class FailingTool implements Tool {
        @Override
        public String name() {
            return "fails";
        }

        @Override
        public Listener attach(ToolHost host) {
            if (host.myPe() == host.nPes() - 1) {
                throw new AssertionError("planted");
            }
            host.allocate(1);
            return new Listener() {};
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | vader,self | 0 | nosuch       | there is no tool 'nosuch'
            2 | vader,self | 0 | nosuch       | there is no tool 'nosuch'
            2 | tcp,self   | 1 | check,nosuch | there is no tool 'nosuch'
            1 | tcp,self   | 0 | check,fails  | planted
            3 | vader,self | 1 | check,fails  | planted
            3 | tcp,self   | 0 | check,fails  | planted
            2 | self       | 0 | ''           | no transport reaches
            """)
    void nothingIsLeft(int pes, String btl, String lazy, String tools, String message) throws Exception {
        Map<String, String> parameters = Map.of("btl", btl, "spml_lazy", lazy, "tools", tools);
        Set<String> before = resources();
        JobFailedException failure = assertThrows(JobFailedException.class, () -> Shmem.run(pes, parameters, _ -> {}));
        assertTrue(failure.getMessage().contains(message), failure::getMessage);
        assertNothingLeft(before);
    }

    /** Not embedded: the program may catch the exception, and init again. */
    @Test
    void aProcessGoesOnWithNothingLeft() throws Exception {
        Set<String> before = resources();
        Lifecycle process = new Lifecycle(null, Map.of("tools", "check,fails", "btl", "tcp,self"));
        assertEquals(
                "planted", assertThrows(AssertionError.class, process::init).getMessage());
        assertNothingLeft(before);
    }

    private static void assertNothingLeft(Set<String> before) throws Exception {
        Set<String> left = resources();
        // A thread that was told to stop may take a moment.
        for (int attempt = 0; attempt < 500 && !before.containsAll(left); attempt++) {
            Thread.sleep(10);
            left = resources();
        }
        left.removeAll(before);
        assertEquals(Set.of(), left);
    }

    private static Set<String> resources() throws IOException {
        Set<String> found = new HashSet<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("jshmem-")) {
                found.add(thread.toString());
            }
        }
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("memfd:jshmem"))
                .forEach(found::add);
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    String target = Files.readSymbolicLink(descriptor).toString();
                    if (target.matches("(socket|anon_inode|/memfd):.*")) {
                        found.add(descriptor.getFileName() + " " + target);
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // Then it is not left.
                }
            }
        }
        return found;
    }
}
