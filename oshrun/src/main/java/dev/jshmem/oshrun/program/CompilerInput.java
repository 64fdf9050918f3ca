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
 * @param checksum of where the path really leads, and of a file's bytes or the names of a directory's sources and classes
 */
record CompilerInput(String path, long checksum) {
    // These follow the real path, so that an empty file, an empty directory and neither all differ.
    private static final byte[] FILE = {1};
    private static final byte[] DIRECTORY = {2};
    private static final byte[] UNREADABLE = {3};

    private static final int BUFFER_BYTES = 64 << 10;

    /** The present state of a path, which need not exist. */
    static CompilerInput of(File path) {
        Checksum checksum = new Checksum();
        try {
            // The compiler follows a link to a directory, and then knows the files in it by their real paths alone.
            checksum.add(path.getCanonicalPath().getBytes(UTF_8));
            if (path.isFile()) {
                addContent(path, checksum);
            } else {
                addNames(path, checksum);
            }
        } catch (IOException e) {
            checksum.add(UNREADABLE);
        }
        return new CompilerInput(path.getAbsolutePath(), checksum.value());
    }

    boolean isCurrent() {
        return of(new File(path)).checksum == checksum;
    }

    private static void addNames(File directory, Checksum checksum) {
        String[] names = directory.list();
        if (names != null) {
            Arrays.sort(names);
            checksum.add(DIRECTORY);
            for (String name : names) {
                if (name.endsWith(".java") || name.endsWith(".class")) {
                    checksum.add(name.getBytes(UTF_8));
                    checksum.add(new File(directory, name).isFile() ? FILE : DIRECTORY);
                }
            }
        }
    }

    private static void addContent(File file, Checksum checksum) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            checksum.add(FILE);
            byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, file.length() + 1)];
            for (int count; (count = in.read(buffer)) > 0; ) {
                checksum.add(buffer, count);
            }
        }
    }
}
