package dev.jshmem.buildtools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Fills the lib directory with one jar for each entry of the launcher's class path, the merged jar that the scripts run,
 * and the class-data archives. Files are replaced by renaming, and only if they changed, so running jobs keep theirs.
 */
public final class LibDirectory {
    static final String MERGED_JAR = "merged/jshmem.jar";

    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private LibDirectory() {}

    /** Takes the checkout, the directory to fill, the project's version and the class path. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path checkout = Path.of(arguments[0]).toRealPath();
        Path lib = Files.createDirectories(Path.of(arguments[1])).toRealPath();
        Set<Path> wanted = new HashSet<>();
        Map<String, byte[]> merged = new TreeMap<>();
        boolean changed = false;
        for (String name : arguments[3].split(":", -1)) {
            Path entry = Path.of(name).toRealPath();
            // A module is a jar or a directory, depending on how far Maven goes. Packing its classes gives one result.
            Path classes = entry.resolveSibling("classes");
            boolean ours = entry.startsWith(checkout) && Files.isDirectory(classes);
            Path jar = lib.resolve(
                    ours ? checkout.relativize(entry).getName(0) + ".jar" : String.valueOf(entry.getFileName()));
            if (ours) {
                Map<String, byte[]> files = read(classes);
                changed |= update(jar, pack(files, arguments[2]));
                files.forEach((file, content) -> merged.merge(file, content, LibDirectory::concatenate));
            } else {
                changed |= update(jar, Files.readAllBytes(entry));
            }
            wanted.add(jar);
        }
        // A JVM takes longer to open a dozen jars than one. Its folder hides it from those who put lib on a path.
        merged.remove("module-info.class");
        Path mergedJar = lib.resolve(MERGED_JAR);
        Files.createDirectories(mergedJar.getParent());
        changed |= update(mergedJar, pack(merged, arguments[2]));
        wanted.add(mergedJar);
        for (Path file : FileTrees.endingIn(lib, ".jar")) {
            if (!wanted.contains(file)) {
                Files.delete(file);
                changed = true;
            }
        }
        if (changed) {
            for (Path archive : FileTrees.endingIn(lib, ".jsa")) {
                Files.delete(archive);
            }
        }
        ensureArchive(checkout, lib);
        Files.writeString(lib.resolve("built"), "Sources newer than this file are rebuilt by bin/oshrun.\n");
    }

    /** The launcher makes the archive, since users remake it for their own JDK. */
    private static void ensureArchive(Path checkout, Path lib) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--class-path=" + lib.resolve(MERGED_JAR),
                "dev.jshmem.oshrun.assembly.ClassDataArchive",
                "--checkout",
                checkout.toString());
        if (command.inheritIO().start().waitFor() != 0) {
            throw new IOException(command.command() + " failed");
        }
    }

    private static boolean update(Path file, byte[] content) throws IOException {
        if (Files.exists(file) && Arrays.equals(content, Files.readAllBytes(file))) {
            return false;
        }
        Files.move(Files.write(Path.of(file + ".new"), content), file, ATOMIC_MOVE);
        return true;
    }

    private static Map<String, byte[]> read(Path classes) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (Path file : FileTrees.walk(classes)) {
            if (Files.isRegularFile(file)) {
                files.put(classes.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return files;
    }

    /** For the lists of a service's providers, which several modules have under one name. */
    private static byte[] concatenate(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    private static byte[] pack(Map<String, byte[]> files, String version) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.setLevel(Deflater.BEST_SPEED);
            String manifest = "Manifest-Version: 1.0\nImplementation-Version: " + version + "\n";
            List<String> agents = files.keySet().stream()
                    .filter(name -> name.endsWith("/HoldAgent.class") || name.endsWith("/CheckAgent.class"))
                    .toList();
            if (agents.size() == 1) { // the merged jar has both, and is no agent
                manifest += "Premain-Class: "
                        + agents.getFirst().replace(".class", "").replace('/', '.') + "\n";
                manifest += "Can-Retransform-Classes: true\n";
            }
            add(jar, JarFile.MANIFEST_NAME, manifest.getBytes(UTF_8));
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                add(jar, file.getKey(), file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private static void add(ZipOutputStream jar, String name, byte[] content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(FIXED_TIME);
        jar.putNextEntry(entry);
        jar.write(content);
    }
}
