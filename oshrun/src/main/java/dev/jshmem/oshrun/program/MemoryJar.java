package dev.jshmem.oshrun.program;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** Collects the compiler's output in a jar that has no name on any disk, and so cannot be left behind. */
final class MemoryJar extends ForwardingJavaFileManager<JavaFileManager> {
    private static final int MFD_CLOEXEC = 1;

    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    MemoryJar(JavaFileManager files) {
        super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        classes.put(className.replace('.', '/') + kind.extension, bytes);
        return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return bytes;
            }
        };
    }

    /** Returns a path at which this user's processes can read the jar until this process ends. */
    String publish() throws IOException {
        long descriptor;
        try (Arena arena = Arena.ofConfined()) {
            descriptor = Syscall.MEMFD_CREATE.call(
                    arena.allocateFrom("oshrun-classes").address(), MFD_CLOEXEC, 0);
        }
        if (descriptor < 0) {
            throw new IOException("memfd_create: " + Errno.describe((int) -descriptor));
        }
        String path = "/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor;
        try (ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                jar.putNextEntry(new ZipEntry(compiled.getKey()));
                compiled.getValue().writeTo(jar);
            }
        }
        return path;
    }
}
