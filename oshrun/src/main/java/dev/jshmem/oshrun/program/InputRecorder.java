package dev.jshmem.oshrun.program;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/**
 * Notes each file and directory on the source and class paths, before the compiler reads it. Directories matter too,
 * since a new file can change what a name means.
 */
final class InputRecorder extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<File, CompilerInput> inputs = new LinkedHashMap<>();

    /** The identity and the time of the last change of each, from before it was recorded. */
    private final Map<File, Map<String, Object>> stamps = new HashMap<>();

    InputRecorder(StandardJavaFileManager files) {
        super(files);
    }

    void record(File path) {
        if (!inputs.containsKey(path)) {
            stamps.put(path, stamp(path));
            inputs.put(path, CompilerInput.of(path));
        }
    }

    List<CompilerInput> inputs() {
        return List.copyOf(inputs.values());
    }

    /** If not, the compiler may have read something else than was recorded, even if the content is the same again. */
    boolean areInputsUntouched() {
        for (Map.Entry<File, Map<String, Object>> recorded : stamps.entrySet()) {
            if (!stamp(recorded.getKey()).equals(recorded.getValue())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (location != StandardLocation.SOURCE_PATH && location != StandardLocation.CLASS_PATH) {
            return super.list(location, packageName, kinds, recurse);
        }
        // These include the jars that a manifest names, and entries that do not exist yet.
        for (Path entry : fileManager.getLocationAsPaths(location)) {
            File root = entry.toFile();
            record(root.isDirectory() ? new File(root, packageName.replace('.', '/')) : root);
        }
        List<JavaFileObject> listed = new ArrayList<>();
        for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
            listed.add("file".equals(file.toUri().getScheme()) ? new Recorded(file) : file);
        }
        return listed;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return super.inferBinaryName(location, file instanceof Recorded recorded ? recorded.file() : file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return super.isSameFile(unwrapped(a), unwrapped(b));
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return super.contains(location, unwrapped(file));
    }

    private static Map<String, Object> stamp(File path) {
        try {
            return Files.readAttributes(path.toPath(), "unix:dev,ino,ctime");
        } catch (IOException absent) {
            return Map.of();
        }
    }

    private static FileObject unwrapped(FileObject file) {
        return file instanceof Recorded recorded ? recorded.file() : file;
    }

    /** A file outside any jar. The compiler reads a class as a stream, and a source as characters. */
    private final class Recorded extends ForwardingJavaFileObject<JavaFileObject> {
        Recorded(JavaFileObject file) {
            super(file);
        }

        JavaFileObject file() {
            return fileObject;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            record(fileManager.asPath(fileObject).toFile());
            return super.openInputStream();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            record(fileManager.asPath(fileObject).toFile());
            return super.getCharContent(ignoreEncodingErrors);
        }
    }
}
