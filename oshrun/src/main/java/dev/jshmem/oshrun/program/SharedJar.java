package dev.jshmem.oshrun.program;

import dev.jshmem.oshrun.base.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;

/** Where a compiled source file lies while other hosts run it: in a directory that they are taken to share. */
public record SharedJar(Path path, boolean dryRun) {
    public static SharedJar choose(boolean dryRun) {
        Path directory = Path.of("").toAbsolutePath();
        // A class path cannot hold a colon.
        if (!Files.isWritable(directory) || directory.toString().contains(":")) {
            directory = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
        }
        return new SharedJar(directory.resolve(".oshrun-" + UUID.randomUUID() + ".jar"), dryRun);
    }

    /** Returns the file's path. */
    String write(byte[] jar) throws LaunchException {
        try {
            if (!dryRun) {
                Files.write(path, jar, StandardOpenOption.CREATE_NEW);
            }
            return path.toString();
        } catch (IOException e) {
            throw new LaunchException(
                    LaunchException.FAILURE,
                    "cannot write the compiled program for the other hosts: " + e
                            + ". Run from a writable directory that all hosts share.");
        }
    }

    /** Starts a process that removes the file when its input closes, as that does however oshrun ends. */
    public Process startRemover() throws IOException {
        String script = "trap '' HUP INT TERM USR1 USR2; read -r _; rm -f -- \"$1\"";
        return new ProcessBuilder(List.of("/bin/sh", "-c", script, "oshrun-remover", path.toString())).start();
    }
}
