package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole jobs from a source file, with a home of their own. */
class SourceCacheTest {
    private static final Result RAN = new Result(0, "ran\n", "");

    @TempDir
    Path home;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(home.resolve("App.java"), "void main() { IO.println(\"ran\"); }");
    }

    @Test
    void theSecondJobLoadsNoCompilerAndOneFileIsLeft() throws IOException {
        assertTrue(compiles(job()));
        assertFalse(compiles(job()));
        List<String> left = files();
        assertEquals(2, left.size(), left.toString());
        assertTrue(left.getFirst().matches("\\.cache/jshmem/[0-9a-f]{16}\\.program"), left.toString());
    }

    @Test
    void turnedOffItIsNeitherWrittenNorRead() throws IOException {
        assertEquals(RAN, job().environment("JSHMEM_SOURCE_CACHE", "off").run());
        assertEquals(List.of("App.java"), files());
        assertEquals(RAN, job().run());
        assertTrue(compiles(job().environment("JSHMEM_SOURCE_CACHE", "off")));
    }

    @Test
    void simultaneousFirstJobsAllRunAndLeaveOneFile() throws IOException {
        List<CompletableFuture<Result>> jobs = Stream.generate(
                        () -> CompletableFuture.supplyAsync(job()::run, Thread::startVirtualThread))
                .limit(4)
                .toList();
        jobs.forEach(job -> assertEquals(RAN, job.join()));
        assertEquals(2, files().size());
    }

    @Test
    void aChangedLibraryIsSeen() throws IOException {
        Result copied = inShell("""
                mkdir copy && cp -Rp "$1/bin" "$1/oshrun/target/lib" copy && rm copy/lib/*.jsa
                entry() { copy/bin/oshrun -np 1 App.java >/dev/null && ls -i .cache/jshmem; }
                first=$(entry)
                [ "$(entry)" = "$first" ]
                "$2/bin/jar" -uf copy/lib/merged/jshmem.jar App.java
                second=$(entry)
                [ "$second" != "$first" ] && echo ran
                """);
        assertEquals(RAN, copied);
    }

    @Test
    void aFullOrReadOnlyDiskCostsOnlyTheCompilation() throws IOException {
        RestrictedTest.requireMountNamespaces();
        Result result = inShell("""
                mkdir .cache
                exec unshare -m sh -ec '
                    mount -t tmpfs -o size=4k none .cache && head -c 4096 /dev/zero >.cache/filler
                    "$0" -np 1 App.java
                    JSHMEM_SOURCE_CACHE=$PWD/.cache/named "$0" -np 1 App.java
                    find .cache -type f
                    rm .cache/filler && mount -o remount,ro .cache
                    "$0" -np 1 App.java' "$1/bin/oshrun"
                """);
        assertEquals(new Result(0, "ran\nran\n.cache/filler\nran\n", result.err()), result);
        assertTrue(
                result.err().matches("oshrun: note: the compiled program is not cached: .*No space.*\n"), result.err());
    }

    @Test
    void anotherUsersCacheOrHomeIsLeftAlone() throws IOException {
        RestrictedTest.requireMountNamespaces(); // for root
        assertEquals(RAN, job().run());
        Files.setAttribute(home.resolve(".cache/jshmem"), "unix:uid", 65534);
        Result result = job().run();
        assertTrue(
                result.err().startsWith("oshrun: note: compiled programs are not cached, since another user"),
                result.err());
        assertTrue(compiles(job()));

        Path theirs = Files.setAttribute(Files.createDirectory(home.resolve("theirs")), "unix:uid", 65534);
        assertEquals(RAN, job().environment("HOME", theirs.toString()).run());
        assertFalse(Files.exists(theirs.resolve(".cache")));
    }

    private Launch job() {
        return atHome(Launch.oshrun("-np", "1", "App.java"));
    }

    private Result inShell(String script) {
        String checkout = Launch.checkout().toString();
        return atHome(Launch.command(Path.of("sh"), "-ec", script, "sh", checkout, System.getProperty("java.home")))
                .run();
    }

    private Launch atHome(Launch launch) {
        return launch.directory(home)
                .environment("HOME", home.toString())
                .environment("XDG_CACHE_HOME", "")
                .environment("JSHMEM_SOURCE_CACHE", "");
    }

    private static boolean compiles(Launch job) {
        Result result = job.environment("JSHMEM_LAUNCHER_OPTIONS", "-Xlog:class+load:stderr:none")
                .run();
        assertEquals(new Result(0, "ran\n", result.err()), result);
        return result.err().contains("com.sun.tools.javac.main.JavaCompiler ");
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> home.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }
}
