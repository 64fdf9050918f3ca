package dev.jshmem.global;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplacementTest {
    /** It asks the kernel, since Java does not notice that a lock is lost. */
    @Test
    void anotherSaveInThisJvmLeavesTheLock(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("x.npy");
        try (Replacement first = new Replacement(file, 1);
                Replacement second = new Replacement(file, 2)) {
            first.create().write(ByteBuffer.allocate(8), 0);
            Object inode;
            try (Stream<Path> files = Files.list(directory)) {
                inode = Files.getAttribute(files.findFirst().orElseThrow(), "unix:ino");
            }
            second.create();
            String locks = Files.readString(Path.of("/proc/locks"));
            assertTrue(locks.contains(":" + inode + " "), locks);
        }
    }
}
