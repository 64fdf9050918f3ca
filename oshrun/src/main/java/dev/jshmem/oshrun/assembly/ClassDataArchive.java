package dev.jshmem.oshrun.assembly;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Makes the class-data sharing archives from what the launcher, the compiler and the PEs load in some small jobs. One
 * is for the library on the class path, and one for it on the boot class path, where {@code -jar} has it.
 *
 * <p>It only saves time, so failing to make it does not fail the build. A JVM checks it against its own build and
 * the jars, which JDK 25 does not do for an AOT cache.
 */
public final class ClassDataArchive {
    private static final long TIMEOUT_SECONDS = 60;

    private ClassDataArchive() {}

    /**
     * Remakes the archive of an unpacked release, for the JDK that runs this. The build passes {@code --checkout DIR},
     * which makes the checkout's archive if it is missing.
     */
    public static void main(String[] arguments) throws IOException, InterruptedException, URISyntaxException {
        Path jar = Path.of(ClassDataArchive.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path lib = jar.resolve("../..").normalize();
        if (arguments.length != 2 || !arguments[0].equals("--checkout")) {
            remake(lib);
        } else if (!Files.exists(archive(lib))) {
            make(Path.of(arguments[1]), lib, lib.resolveSibling("class-data"));
        }
    }

    private static void remake(Path lib) throws IOException, InterruptedException {
        Path home = Objects.requireNonNull(lib.getParent());
        Path work = lib.resolve("class-data");
        if (!Files.exists(home.resolve("bin/oshrun"))) {
            fail("this is a checkout, whose archive the build makes. Run bin/mvn package.");
        } else if (!Files.isWritable(lib)) {
            fail(lib + " is not writable. Run this as its owner.");
        } else if (!make(home, lib, work)) {
            fail("the JVM made no archive. See the logs in " + work + ".");
        }
        delete(work);
        System.out.println("Made " + archive(lib));
    }

    private static void fail(String message) {
        System.err.println("ClassDataArchive: " + message);
        System.exit(1);
    }

    private static Path archive(Path lib) {
        return archive(lib, "");
    }

    private static Path archive(Path lib, String suffix) {
        return lib.resolve("jdk-" + System.getProperty("java.version") + suffix + ".jsa");
    }

    private static boolean make(Path home, Path lib, Path work) throws IOException, InterruptedException {
        delete(work);
        // As a cache it must be private.
        Files.createDirectories(
                work, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        train(home, work, "vader,self", "MaxReduction.java");
        train(home, work, "vader,self", "MaxReduction.java"); // from the cache
        train(home, work, "tcp,self", "NasIs.java");
        train(home, work, "vader,self", "NasIs.java", "--profile");
        Set<String> classes = mergeClassLists(work);
        Path merged = lib.resolve("merged/jshmem.jar");
        addOwnClasses(merged, classes);
        Files.write(work.resolve("all"), classes);
        // No compiler runs in a PE.
        classes.removeIf(line -> line.contains("com/sun/tools/") || line.contains("dev/jshmem/oshrun/"));
        Files.write(work.resolve("boot"), classes);
        // As in bin/jshmem-common.sh.
        String path = Stream.concat(
                        Stream.of(merged), list(lib, ".jar").stream().filter(jar -> hasVersion(jar)))
                .map(Path::toString)
                .collect(Collectors.joining(":"));
        return dump(work, "boot", List.of("-Xbootclasspath/a:" + path, "--class-path="), archive(lib, "-boot"))
                && dump(work, "all", List.of("--class-path=" + path), archive(lib));
    }

    private static boolean hasVersion(Path jar) {
        return String.valueOf(jar.getFileName()).matches(".*-[0-9].*");
    }

    private static boolean dump(Path work, String classList, List<String> paths, Path archive)
            throws IOException, InterruptedException {
        ProcessBuilder dump = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xshare:dump",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:SharedClassListFile=" + classList,
                "-XX:SharedArchiveFile=new.jsa");
        dump.command().addAll(paths);
        boolean made = run(dump, work, classList + ".log");
        if (made) {
            Files.move(work.resolve("new.jsa"), archive, ATOMIC_MOVE);
        }
        return made;
    }

    private static void train(Path home, Path work, String transports, String example, String... options)
            throws IOException, InterruptedException {
        ProcessBuilder training = new ProcessBuilder(
                home.resolve("bin/oshrun").toString(),
                "-np",
                "2",
                "--mca",
                "btl",
                transports,
                home.resolve("examples").resolve(example).toString());
        training.command().addAll(1, List.of(options));
        training.environment().keySet().removeIf(name -> name.contains("_MCA_") || name.startsWith("SHMEM_"));
        training.environment().put("JSHMEM_JDK", System.getProperty("java.home"));
        training.environment().put("JSHMEM_NO_BUILD", "1");
        training.environment().put("JSHMEM_SOURCE_CACHE", work.toString());
        training.environment().put("JSHMEM_PARAM_FILES", "off");
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JSHMEM_LAUNCHER_OPTIONS")) {
            training.environment().put(variable, "-XX:DumpLoadedClassList=%p.classes");
        }
        run(training, work, example + ".log");
    }

    /** An archived class costs nothing until it is used, and no example uses them all. */
    private static void addOwnClasses(Path jar, Set<String> classes) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .forEach(name -> classes.add(name.substring(0, name.lastIndexOf('.'))));
        }
    }

    /** Each list numbers its classes, which only matters for the custom loaders' classes that are left out here. */
    private static Set<String> mergeClassLists(Path work) throws IOException {
        Set<String> lines = new LinkedHashSet<>();
        Path jdkList = Path.of(System.getProperty("java.home"), "lib", "classlist");
        if (Files.exists(jdkList)) {
            Files.copy(jdkList, work.resolve("jdk.classes"));
        }
        for (Path list : list(work, ".classes")) {
            for (String line : Files.readAllLines(list)) {
                if (!line.contains(" source: ")) {
                    lines.add(line.replaceFirst(" id: .*", ""));
                }
            }
        }
        return lines;
    }

    private static List<Path> list(Path directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** The working directory holds only plain files. */
    private static void delete(Path work) throws IOException {
        if (Files.exists(work)) {
            for (Path file : list(work, "")) {
                Files.delete(file);
            }
            Files.delete(work);
        }
    }

    private static boolean run(ProcessBuilder command, Path work, String log) throws IOException, InterruptedException {
        Process process = command.directory(work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(work.resolve(log).toFile())
                .start();
        if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
        return process.waitFor() == 0;
    }
}
