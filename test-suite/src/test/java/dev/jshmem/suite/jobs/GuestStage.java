package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Shmem;
import dev.jshmem.btl.verbs.DeviceRefusal;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.contract.Case;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Assertions;
import org.junit.platform.commons.JUnitException;
import org.opentest4j.AssertionFailedError;

/**
 * Fills the directory that the guest runs {@link GuestJob} from. Cold Java code is some forty times slower there, so its
 * classes are loaded and linked here, into a class-data archive.
 */
final class GuestStage {
    /** In the checkout, since the guest has a temporary directory of its own. */
    static final Path DIRECTORY = Launcher.CHECKOUT.resolve("test-suite/target/guest");

    static final Path RESOURCES = Launcher.CHECKOUT.resolve("test-suite/src/test/resources/guest");

    /** One class of each entry that the job needs on its class path. */
    private static final List<Class<?>> NEEDED = List.of(
            GuestJob.class,
            DeviceRefusal.class,
            Assertions.class,
            JUnitException.class,
            AssertionFailedError.class,
            Arbitrary.class);

    private GuestStage() {}

    static void fill(List<String> cases) throws IOException, URISyntaxException {
        run(Launcher.CHECKOUT, "rm", "-rf", DIRECTORY.toString());
        Path programs = Files.createDirectories(DIRECTORY.resolve("programs"));
        run(Launcher.CHECKOUT, "cp", "-a", "bin", "oshrun/target/lib", DIRECTORY.toString());
        run(RESOURCES, "cc", "-O2", "-Wall", "-o", DIRECTORY + "/knem-cuse", "knem-cuse.c");
        ProgramsTest.compile(GuestJob.PROGRAMS, programs);

        List<String> jars = new ArrayList<>(List.of(asJar(programs, 0)));
        for (Class<?> member : NEEDED) {
            Path source = Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
            jars.add(asJar(source, jars.size()));
        }
        archive(String.join(":", jars), cases);
        run(DIRECTORY, "chmod", "-R", "a+rX", ".");
    }

    /** An archive takes classes from jars only. The numbers keep their order. */
    private static String asJar(Path source, int number) throws IOException {
        Path jar = DIRECTORY.resolve(number + ".jar");
        if (Files.isDirectory(source)) {
            ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
            assertEquals(0, tool.run(System.out, System.err, "-c0f", jar.toString(), "-C", source.toString(), "."));
        } else {
            Files.copy(source, jar);
        }
        return jar.toString();
    }

    private static void archive(String classPath, List<String> cases) {
        List<String> rehearsal = new ArrayList<>(List.of("-np", "1", "-XX:TieredStopAtLevel=1"));
        rehearsal.addAll(List.of("-XX:DumpLoadedClassList=classes", "-cp", classPath, Rehearsal.class.getName()));
        rehearsal.addAll(cases);
        run(DIRECTORY, DIRECTORY + "/bin/oshrun", rehearsal.toArray(String[]::new));
        run(
                DIRECTORY,
                DIRECTORY + "/bin/oshjava",
                "-Xshare:dump",
                "-XX:+AOTClassLinking",
                "-XX:SharedClassListFile=classes",
                "-XX:SharedArchiveFile=job.jsa",
                "-cp",
                classPath);
    }

    private static void run(Path directory, String program, String... arguments) {
        Launch.Result ran =
                Launch.command(Path.of(program), arguments).directory(directory).run();
        assertEquals(0, ran.status(), ran.toString());
    }

    /** Loads nearly the classes that the job will, with the model in the device's place. */
    static final class Rehearsal {
        private Rehearsal() {}

        public static void main(String[] cases) throws Exception {
            GuestJob.programs();
            Configuration model = Configuration.EXPOSED_VERBS_MODEL;
            Shmem.run(2, model.parameters, shmem -> {
                for (String text : cases) {
                    Case.parse(text).run(shmem, Configuration.VERBS, 1);
                }
                GuestJob.order(shmem);
            });
        }
    }
}
