package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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

/** Collects the compiler's output in memory. */
final class ClassCollector extends ForwardingJavaFileManager<JavaFileManager> {
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    ClassCollector(JavaFileManager files) {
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

    /** Whether any class names a class of this package. */
    boolean uses(String packageName) {
        for (ByteArrayOutputStream compiled : classes.values()) {
            if (compiled.toString(ISO_8859_1).contains(packageName.replace('.', '/') + "/")) {
                return true;
            }
        }
        return false;
    }

    byte[] toJar() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                jar.putNextEntry(new ZipEntry(compiled.getKey()));
                compiled.getValue().writeTo(jar);
            }
        }
        return bytes.toByteArray();
    }
}
