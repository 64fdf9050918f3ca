package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A file that the compiler read or a directory in which it looked for classes, as it was then. Contents are compared and
 * times are not, since a file can change and keep its time.
 *
 * @param path absolute
 * @param checksum of a file's bytes, or of the names of a directory's sources and classes
 */
record CompilerInput(String path, long checksum) {
    private static final long ABSENT = 0;

    // What a checksum starts with, so that an empty file, an empty directory and neither all differ.
    private static final byte FILE = 1;
    private static final byte DIRECTORY = 2;

    private static final int BUFFER_BYTES = 64 << 10;

    /** The present state of a path, which need not exist. */
    static CompilerInput of(File path) {
        return new CompilerInput(path.getAbsolutePath(), path.isDirectory() ? ofNames(path) : ofContent(path));
    }

    boolean isCurrent() {
        return of(new File(path)).checksum == checksum;
    }

    private static long ofNames(File directory) {
        String[] names = directory.list();
        if (names == null) {
            return ABSENT;
        }
        Arrays.sort(names);
        Checksum checksum = new Checksum();
        checksum.add(new byte[] {DIRECTORY});
        for (String name : names) {
            if (name.endsWith(".java") || name.endsWith(".class")) {
                checksum.add(name.concat("/").getBytes(UTF_8));
            }
        }
        return checksum.value();
    }

    private static long ofContent(File file) {
        if (!file.isFile()) {
            return ABSENT;
        }
        try (InputStream in = new FileInputStream(file)) {
            Checksum checksum = new Checksum();
            checksum.add(new byte[] {FILE});
            byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, file.length() + 1)];
            for (int count; (count = in.read(buffer)) > 0; ) {
                checksum.add(buffer, count);
            }
            return checksum.value();
        } catch (IOException unreadable) {
            return ABSENT;
        }
    }
}
