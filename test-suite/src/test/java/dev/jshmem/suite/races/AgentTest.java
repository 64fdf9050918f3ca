package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent as users get it: from {@code oshrun}, for a source file. */
@Timeout(300)
class AgentTest {
    private static final String EARLY_READ = """
            long[] into = new long[1];
            data.atomicSet(0, 42, shmem.myPe());
            shmem.barrierAll();
            data.getIntoNbi(0, into, 1 - shmem.myPe());
            System.out.println("read " + into[0]);
            """;

    @TempDir
    Path directory;

    /** The body starts on line 4. */
    private Launch job(String body, String... options) throws IOException {
        Files.writeString(directory.resolve("App.java"), """
                import dev.jshmem.*; import java.lang.foreign.*;%s
                public class App { public static void main(String[] a) { Shmem.run(shmem -> {
                SymmetricLongs data = shmem.allocateLongs(64);
                %s
                data.free(); }); } }
                """.formatted(
                        body.contains("Vector") ? " import jdk.incubator.vector.*;" : "", body));
        List<String> words = new ArrayList<>(List.of("-np", "2"));
        words.addAll(List.of(options));
        words.add("App.java");
        return Launch.oshrun(words.toArray(String[]::new)).directory(directory);
    }

    private static void assertReports(Launch.Result result, String... texts) {
        assertEquals(1, result.status(), result.toString());
        for (String text : texts) {
            assertTrue(result.err().contains(text), text + " in " + result);
        }
        assertFalse(result.err().contains("check: note"), result.err());
    }

    /** The lazy SPML holds the get back, so the checker would show if it completed that. */
    @Test
    void anEarlyReadIsReportedWithBothLinesAndStillReadsTheOldValue() throws IOException {
        Launch.Result result = job(EARLY_READ, "--check", "--mca", "spml_lazy", "1", "--mca", "btl", "tcp,self")
                .run();
        assertReports(result, "getIntoNbi at App.lambda$main$0(App.java:7)", "load at App.lambda$main$0(App.java:8)");
        assertTrue(result.out().contains("read 0"), result.out());
    }

    @Test
    void aParameterFileBringsTheAgentToo() throws IOException {
        Path file = Files.writeString(directory.resolve("params.conf"), "tools = check\n");
        assertReports(
                job(EARLY_READ)
                        .environment("JSHMEM_PARAM_FILES", file.toString())
                        .run(),
                "load at App");
    }

    @Test
    void aVectorTouchesTheLanesOfItsMask() throws IOException {
        Launch.Result result = job("""
                var species = LongVector.SPECIES_128; var order = java.nio.ByteOrder.nativeOrder();
                data.put(1, 5, 1 - shmem.myPe());
                LongVector.fromMemorySegment(species, data.segment(), 0, order, species.indexInRange(0, 1));
                LongVector.zero(species).intoMemorySegment(data.segment(), 16, order);
                LongVector.fromMemorySegment(species, data.segment(), 0, order);
                """, "--check").run();
        assertReports(result, "1 finding", "a segment's load at App.lambda$main$0(App.java:8)");
    }

    @Test
    void aMethodWithNoRoomForHooksRunsAndEarnsOneNote() throws IOException {
        Launch.Result result = job(
                        "long[] table = {" + "1, ".repeat(7000) + "1};\nSystem.out.println(table.length);", "--check")
                .run();
        assertEquals(List.of("7001", "7001"), result.sortedLines(), result.toString());
        assertEquals(1, result.err().lines().count(), result.err());
        assertTrue(result.err().contains("the longest methods of App have no room"), result.err());
    }

    @Test
    void aStackThatOverflowsInsideAMonitorUnwinds() throws IOException {
        Launch.Result result = job("""
                Runnable[] deeper = new Runnable[1];
                deeper[0] = () -> { synchronized (deeper) { deeper[0].run(); } };
                Thread.ofPlatform().start(() -> {
                    try { deeper[0].run(); } catch (StackOverflowError e) { System.out.println(Thread.holdsLock(deeper)); }
                }).join();
                """, "--check").run();
        assertEquals(new Launch.Result(0, "false\nfalse\n", ""), result);
    }

    @Test
    void aStackThatOverflowsInsideTheLibraryLeavesNoHoleInTheLog() throws IOException {
        Launch.Result result = job("""
                Runnable[] deeper = new Runnable[1];
                deeper[0] = () -> { data.atomicFetchAdd(0, 1, 0); deeper[0].run(); };
                try { deeper[0].run(); } catch (StackOverflowError e) { System.out.println("caught"); }
                """, "--check").run();
        assertEquals(new Launch.Result(0, "caught\ncaught\n", ""), result);
    }

    @Test
    void threadsThatHaveEndedTakeLittleMemory() throws IOException {
        Launch.Result result = job("""
                SymmetricBytes bytes = shmem.allocateBytes(1 << 19);
                for (int round = 0; round < 100; round++) Thread.ofVirtual().start(() -> {
                    for (int i = 0; i < bytes.length(); i += 64) bytes.setLocal(i, (byte) 1);
                }).join();
                bytes.free();
                """, "--check", "-Xmx96m").run();
        assertEquals(new Launch.Result(0, "", ""), result);
    }
}
