package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps compiled source files between jobs, in a directory that only the user can write, with one file for each key.
 *
 * <p>A file is written under another name and then renamed, and a job takes a copy of what it reads. So jobs need no
 * lock. Whatever goes wrong here only means that the program is compiled.
 */
final class ProgramCache {
    static final String VARIABLE = "JSHMEM_SOURCE_CACHE";
    static final int MAX_FILES = 256;
    static final long MAX_BYTES = 64 << 20;
    static final int MAX_FILE_BYTES = 16 << 20;

    private static final String SUFFIX = ".program";
    private static final List<String> OFF = List.of("off", "0", "no", "false");
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    private final File directory;

    /** Whether the user named the directory, and so should hear when it is of no use. */
    private final boolean named;

    private ProgramCache(File directory, boolean named) {
        this.directory = directory;
        this.named = named;
    }

    /** The cache that these variables choose, or null if there is to be none. */
    static @Nullable ProgramCache of(Map<String, String> environment) throws LaunchException {
        String choice = environment.getOrDefault(VARIABLE, "");
        if (choice.startsWith("/")) {
            return new ProgramCache(new File(choice), true);
        } else if (OFF.contains(choice.toLowerCase(Locale.ROOT))) {
            return null;
        } else if (!choice.isEmpty()) {
            throw LaunchException.usage(
                    VARIABLE + " is '" + choice + "'. Give a directory's absolute path, or off, or unset it.");
        }
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        if (caches.startsWith("/")) {
            return new ProgramCache(new File(caches, "jshmem"), false);
        }
        // Under sudo, the home may be another user's, who could not remove what this one makes there.
        String home = environment.getOrDefault("HOME", "");
        return home.startsWith("/") && isOwn(new File(home))
                ? new ProgramCache(new File(home, ".cache/jshmem"), false)
                : null;
    }

    /** The program that was stored under this key, if none of its inputs has changed since. */
    @Nullable
    CompiledProgram find(String key) {
        File file = fileOf(key);
        if (!file.isFile() || !isPrivate(directory) || !isPrivate(file)) {
            return null;
        }
        try (InputStream in = new FileInputStream(file)) {
            CompiledProgram program = CacheEntry.decode(key, in.readNBytes(MAX_FILE_BYTES));
            if (program == null || !program.isCurrent()) {
                return null;
            }
            file.setLastModified(System.currentTimeMillis()); // the least recently used files go first
            return program;
        } catch (IOException e) {
            return null;
        }
    }

    void store(String key, CompiledProgram program) {
        try {
            byte[] entry = CacheEntry.encode(key, program);
            if (entry.length > MAX_FILE_BYTES) {
                return;
            }
            Files.createDirectories(directory.toPath(), permissions("rwx------"));
            if (!isPrivate(directory)) {
                Notes.print("compiled programs are not cached, since another user owns or can write " + directory
                        + ". Run chmod go-w on it, or set " + VARIABLE + " to another directory or to off.");
                return;
            }
            File file = fileOf(key);
            write(file, entry);
            trim(file);
        } catch (IOException e) {
            if (named) {
                Notes.print("the compiled program is not cached: " + e + ". Check " + VARIABLE + ".");
            }
        }
    }

    private File fileOf(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return new File(directory, HexFormat.of().toHexDigits(Checksum.of(bytes, bytes.length)) + SUFFIX);
    }

    private static void write(File file, byte[] entry) throws IOException {
        // Hosts that share a home can have equal process ids.
        Path draft = Path.of(file + "."
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
        Files.createFile(draft, permissions("rw-------"));
        try {
            Files.write(draft, entry, StandardOpenOption.WRITE);
            Files.move(draft, file.toPath(), ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Removes the least recently used files beyond the limits. The draft of a launcher that was killed is one of them. */
    private void trim(File newest) {
        List<Stored> others = new ArrayList<>();
        File[] files = directory.listFiles();
        for (File file : files == null ? new File[0] : files) {
            if (!file.equals(newest) && file.getName().matches("[0-9a-f]{16}\\" + SUFFIX + "(\\.[0-9a-f]{16})?")) {
                others.add(new Stored(file, file.lastModified()));
            }
        }
        Collections.sort(others);
        long bytes = newest.length();
        int count = 1;
        for (Stored other : others.reversed()) {
            bytes += other.file.length();
            if (++count > MAX_FILES || bytes > MAX_BYTES) {
                other.file.delete();
            }
        }
    }

    private static boolean isPrivate(File path) {
        try {
            return isOwn(path) && ((int) Files.getAttribute(path.toPath(), "unix:mode") & WRITABLE_BY_OTHERS) == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isOwn(File path) {
        try {
            return Files.getAttribute(path.toPath(), "unix:uid")
                    .equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        } catch (IOException e) {
            return false;
        }
    }

    private static FileAttribute<?> permissions(String mode) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
    }

    /** The time is read once, since another job may change it during the sort. */
    private record Stored(File file, long usedAt) implements Comparable<Stored> {
        @Override
        public int compareTo(Stored other) {
            return Long.compare(usedAt, other.usedAt);
        }
    }
}
