package dev.jshmem.buildtools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Fills the lib directory with one jar for each entry of the launcher's class path, and the class-data
 * archive. Files are replaced by renaming, and only if they changed, so running jobs keep theirs.
 */
public final class LibDirectory {
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private LibDirectory() {}

    /** Takes the checkout, the directory to fill, the project's version and the class path. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path checkout = Path.of(arguments[0]).toRealPath();
        Path lib = Files.createDirectories(Path.of(arguments[1])).toRealPath();
        Set<Path> wanted = new HashSet<>();
        boolean changed = false;
        for (String name : arguments[3].split(":", -1)) {
            Path entry = Path.of(name).toRealPath();
            // A module is a jar or a directory, depending on how far Maven goes. Packing its classes gives one result.
            Path classes = entry.resolveSibling("classes");
            boolean ours = entry.startsWith(checkout) && Files.isDirectory(classes);
            Path jar = lib.resolve(
                    ours ? checkout.relativize(entry).getName(0) + ".jar" : String.valueOf(entry.getFileName()));
            changed |= update(jar, ours ? pack(classes, arguments[2]) : Files.readAllBytes(entry));
            wanted.add(jar);
        }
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
                "--class-path=" + lib.resolve("oshrun.jar"),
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

    private static byte[] pack(Path classes, String version) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.setLevel(Deflater.BEST_SPEED);
            String manifest = "Manifest-Version: 1.0\nImplementation-Version: " + version + "\n";
            for (Path agent : FileTrees.endingIn(classes, "/HoldAgent.class")) {
                String name = classes.relativize(agent).toString().replace(".class", "");
                manifest += "Premain-Class: " + name.replace('/', '.') + "\n";
            }
            add(jar, JarFile.MANIFEST_NAME, manifest.getBytes(UTF_8));
            for (Path file : FileTrees.walk(classes).stream()
                    .filter(Files::isRegularFile)
                    .toList()) {
                add(jar, classes.relativize(file).toString(), Files.readAllBytes(file));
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
