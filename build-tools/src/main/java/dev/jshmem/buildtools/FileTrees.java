package dev.jshmem.buildtools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists and deletes the files under a directory. */
final class FileTrees {
    private FileTrees() {}

    /** Sorted, so that parents come first. It is empty if the root does not exist. */
    static List<Path> walk(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(root)) {
            return files.sorted().toList();
        }
    }

    static List<Path> endingIn(Path root, String suffix) throws IOException {
        return walk(root).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    static void delete(Path root) throws IOException {
        for (Path file : walk(root).reversed()) {
            Files.delete(file);
        }
    }
}
