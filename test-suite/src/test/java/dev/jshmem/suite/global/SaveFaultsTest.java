package dev.jshmem.suite.global;

import static dev.jshmem.suite.global.SaveScenario.contents;
import static dev.jshmem.suite.global.SaveScenario.filled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Unprivileged;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A save is all or nothing, and a failure of a save or a load is an exception on every member. */
@Timeout(300)
class SaveFaultsTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = directory.resolve(SaveScenario.NAME);
    }

    @Test
    void aKilledSaveLeavesTheFormerFileAndTheNextClearsUp() throws Exception {
        // The kill may come just after a rename.
        while (names().size() < 2) {
            killDuringASave();
        }
        Shmem.run(3, shmem -> {
            String contents = contents(shmem, file);
            assertTrue(contents.matches((4 << 20) + " from ([1-9]\\d*) to \\1"), contents);
            filled(shmem, 5, 1).save(file);
        });
        assertEquals(List.of(SaveScenario.NAME), names());
    }

    private void killDuringASave() throws Exception {
        Process job = Launch.job(2, SaveScenario.class, "saveForEver", directory.toString())
                .start();
        try {
            while (!Files.exists(file) || !isPartlyWritten()) {
                assertTrue(job.isAlive(), "the job has ended");
                Thread.sleep(1);
            }
        } finally {
            List<ProcessHandle> pes = job.descendants().toList();
            pes.forEach(ProcessHandle::destroyForcibly);
            job.destroyForcibly().waitFor();
            pes.forEach(pe -> pe.onExit().join());
        }
    }

    private boolean isPartlyWritten() throws IOException {
        return names().stream()
                .anyMatch(name -> name.endsWith(".tmp")
                        && directory.resolve(name).toFile().length() > 1000);
    }

    @Test
    void aFullDiskLeavesTheFormerFile() {
        Needs.that("unshare --mount true", "it needs root and util-linux, for a mount namespace");
        List<String> words = new ArrayList<>(List.of(
                "--mount", "sh", "-c", "mount -t tmpfs -o size=1m tmpfs \"$0\" && exec \"$@\"", directory.toString()));
        words.addAll(Launch.job(2, SaveScenario.class, "fillTheDisk", directory.toString())
                .words());
        Launch.Result result = Launch.command(Path.of("unshare"), words.toArray(String[]::new))
                .environment("LC_ALL", "C.UTF-8")
                .run();
        assertEquals(0, result.status(), result.toString());
        assertOnBoth(result.out(), "save: " + file + ": No space left on device");
        assertOnBoth(result.out(), "kept 40000 from 7 to 7 in 1 file");
        assertOnBoth(result.out(), "then 50000 from 9 to 9");
    }

    @Test
    void aReadOnlyFileIsNotReplaced() throws Exception {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
        String output = Unprivileged.run(2, SaveScenario.class, "protectTheFile", directory.toString());
        assertOnBoth(output, "save: " + file + ": permission denied");
        assertOnBoth(output, "kept 10 from 7 to 7 in 1 file");
    }

    @Test
    void linksAndPermissionsStay() throws IOException {
        Path real = Files.createDirectory(directory.resolve("store")).resolve("x".repeat(255));
        Files.createSymbolicLink(file, directory.relativize(real));
        Shmem.run(2, shmem -> filled(shmem, 4, 1).save(file));
        Path plain = Files.createFile(directory.resolve("plain"));
        assertEquals(Files.getPosixFilePermissions(plain), Files.getPosixFilePermissions(real));
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw--w----"));
        Shmem.run(2, shmem -> {
            filled(shmem, 3, 2).save(shmem.myPe() == 0 ? file : real);
            assertEquals("3 from 2 to 2", contents(shmem, shmem.myPe() == 0 ? real : file));
        });
        assertTrue(Files.isSymbolicLink(file));
        assertEquals("rw--w----", PosixFilePermissions.toString(Files.getPosixFilePermissions(real)));
    }

    @Test
    void whatIsNoFileIsRefused() throws IOException {
        Path pipe = directory.resolve("pipe");
        Path loop = Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));
        Path missing = directory.resolve("missing/state.npy");
        assertEquals(0, Launch.command(Path.of("mkfifo"), pipe.toString()).run().status());
        Shmem.run(2, shmem -> {
            GlobalLongs array = filled(shmem, 4, 1);
            assertFails(directory + ": it is a directory", () -> array.save(directory));
            assertFails(pipe + ": it is a device, a pipe", () -> array.save(pipe));
            assertFails(loop + ": its symbolic links form a loop", () -> array.save(loop));
            assertFails(missing + ": no such file or directory", () -> array.save(missing));
            assertFails(directory + ": it is a directory", () -> contents(shmem, directory));
            assertFails(pipe + ": it is a device, a pipe", () -> contents(shmem, pipe));
            assertFails(missing + ": no such file or directory", () -> contents(shmem, missing));
        });
        assertEquals(List.of("loop", "pipe"), names());
    }

    @Test
    void aBadPathIsNamedOnceWithARemedy() throws IOException {
        Path underPlain = Files.createFile(directory.resolve("plain")).resolve("x.npy");
        Path loop = Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));
        try (FileSystem zip = FileSystems.newFileSystem(directory.resolve("a.zip"), Map.of("create", "true"))) {
            Shmem.run(2, shmem -> {
                GlobalLongs array = filled(shmem, 4, 1);
                for (Path path : List.of(underPlain, loop.resolve("x.npy"))) {
                    for (Executable call : List.<Executable>of(() -> array.save(path), () -> contents(shmem, path))) {
                        String message = assertThrows(IOException.class, call).getMessage();
                        assertTrue(message.contains(". Check "), message);
                        assertTrue(message.contains(path + ": "), message);
                        assertEquals(message.indexOf(directory + "/"), message.lastIndexOf(directory + "/"), message);
                    }
                }
                assertFails("x.npy: its kind of file system is not supported", () -> array.save(zip.getPath("x.npy")));
            });
        }
    }

    @Test
    @SuppressWarnings("NullAway") // the mistake under test
    void aNullPathOnOneMemberFailsOnAll() {
        Shmem.run(2, shmem -> {
            Path own = shmem.myPe() == 1 ? null : file;
            GlobalLongs array = filled(shmem, 4, 1);
            assertFails("save: null: that is no path", () -> array.save(own));
            array.save(file);
            assertFails("load: null: that is no path", () -> GlobalLongs.load(shmem.world(), own));
            assertEquals("4 from 1 to 1", contents(shmem, file));
        });
    }

    /** To a save, another directory is the same as another file system. */
    @Test
    void membersWithDifferentFilesAreRefused() throws IOException {
        Path beside = directory.resolve("beside.npy");
        Path elsewhere = Files.createDirectory(directory.resolve("other")).resolve(SaveScenario.NAME);
        Shmem.run(3, shmem -> {
            boolean last = shmem.myPe() == 2;
            filled(shmem, 4, 1).save(file);
            GlobalLongs array = filled(shmem, 4, 2);
            assertFails(beside + ": it is not the file", () -> array.save(last ? beside : file));
            assertFails("file system that they share", () -> array.save(last ? elsewhere : file));
            assertFails(beside + ": no such file", () -> contents(shmem, last ? beside : file));
            array.save(elsewhere);
            assertFails("different files", () -> contents(shmem, last ? elsewhere : file));
            assertEquals("4 from 1 to 1", contents(shmem, file));
        });
        assertEquals(List.of("other", SaveScenario.NAME), names());
    }

    @Test
    void twoTeamsSaveToOnePathAtOnce() throws IOException {
        Shmem.run(2, shmem -> {
            Team alone = shmem.world().split(shmem.myPe(), 0).orElseThrow();
            GlobalLongs array = GlobalLongs.allocate(alone, Distribution.block(10_000, 1));
            array.local().fill(shmem.myPe());
            for (int save = 0; save < 30; save++) {
                array.save(file);
            }
            String contents = contents(shmem, file);
            assertTrue(contents.matches("10000 from ([01]) to \\1"), contents);
        });
        assertEquals(List.of(SaveScenario.NAME), names());
    }

    @Test
    void anInterruptedThreadSavesAndLoadsAndKeepsItsFlag() {
        Shmem.run(2, shmem -> {
            GlobalLongs array = filled(shmem, 1000, 3);
            Thread.currentThread().interrupt();
            array.save(file);
            assertEquals("1000 from 3 to 3", contents(shmem, file));
            assertTrue(Thread.interrupted());
        });
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(path -> path.getFileName().toString()).sorted().toList();
        }
    }

    private static void assertOnBoth(String output, String words) {
        assertEquals(2, output.lines().filter(line -> line.contains(words)).count(), output);
    }

    private static void assertFails(String words, Executable call) {
        String message = assertThrows(IOException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
