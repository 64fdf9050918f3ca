package dev.jshmem.oshrun.base;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;

/** A file that has no name on any disk, and so can neither be left behind nor change under a job. */
public final class MemoryFile {
    private static final int MFD_CLOEXEC = 1;

    private MemoryFile() {}

    /** Returns a path at which this user's processes can read the bytes until this process ends. */
    public static String publish(String name, byte[] content) throws IOException {
        long descriptor;
        try (Arena arena = Arena.ofConfined()) {
            descriptor = Syscall.MEMFD_CREATE.call(arena.allocateFrom(name).address(), MFD_CLOEXEC, 0);
        }
        if (descriptor < 0) {
            throw new IOException("memfd_create: " + Errno.describe((int) -descriptor));
        }
        String path = "/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor;
        try (OutputStream file = new FileOutputStream(path)) {
            file.write(content);
        }
        return path;
    }
}
