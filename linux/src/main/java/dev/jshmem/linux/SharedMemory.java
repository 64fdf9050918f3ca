package dev.jshmem.linux;

import static dev.jshmem.linux.KernelConstants.AT_FDCWD;
import static dev.jshmem.linux.KernelConstants.MFD_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_RDWR;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

/** Anonymous shared memory: a mapped {@code memfd}. A crash leaves no file, and {@code /dev/shm} plays no part. */
public final class SharedMemory {

    private final Mapping mapping;
    private final long bytes;
    private final long alignment;
    private int descriptor;

    /** Makes a sparse file of this size, and maps it. */
    public SharedMemory(String name, long bytes, long alignment) {
        this(createFile(name), bytes, alignment);
    }

    /** Takes over a descriptor from {@link #createFile}, gives the file this size, and maps it. */
    public SharedMemory(int descriptor, long bytes, long alignment) {
        this.descriptor = descriptor;
        this.bytes = bytes;
        this.alignment = alignment;
        try {
            Syscall.FTRUNCATE.check(Syscall.FTRUNCATE.call(descriptor, bytes, 0));
            mapping = Mapping.of(descriptor, bytes, alignment);
        } catch (ErrnoException e) {
            closeDescriptor();
            throw e;
        }
    }

    /** Makes an empty file and returns its descriptor, which peers can be told before the size is known. */
    public static int createFile(String name) {
        try (Arena arena = Arena.ofConfined()) {
            long created = Syscall.MEMFD_CREATE.call(arena.allocateFrom(name).address(), MFD_CLOEXEC, 0);
            return (int) Syscall.MEMFD_CREATE.check(created);
        }
    }

    /**
     * Opens another process's memfd through {@code /proc}, or returns -1. The name is checked first, because in another
     * PID namespace that number is a stranger.
     */
    public static int openThroughProc(long pid, int descriptor, String name) {
        String path = "/proc/" + pid + "/fd/" + descriptor;
        try (Arena arena = Arena.ofConfined()) {
            if (!Files.readSymbolicLink(Path.of(path)).toString().equals("/memfd:" + name + " (deleted)")) {
                return -1;
            }
            return (int) Math.max(
                    -1, Syscall.OPENAT.call(AT_FDCWD, arena.allocateFrom(path).address(), O_RDWR | O_CLOEXEC));
        } catch (IOException e) {
            return -1;
        }
    }

    public long address() {
        return mapping.address();
    }

    public long bytes() {
        return bytes;
    }

    public long alignment() {
        return alignment;
    }

    public int descriptor() {
        return descriptor;
    }

    /** Closes the descriptor once peers have theirs. The mapping lives on. */
    public void closeDescriptor() {
        if (descriptor >= 0) {
            Syscall.CLOSE.call(descriptor, 0, 0);
            descriptor = -1;
        }
    }

    public void release() {
        closeDescriptor();
        mapping.retire();
    }
}
