package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags that a PE's JVM ends up with. */
class JvmFlagsTest {
    private static final String HUGE_PAGES = "/sys/kernel/mm/transparent_hugepage/enabled";

    /** The opposite of some that oshjava sets. */
    private static final Map<String, String> OWN = Map.of(
            "LoopUnrollLimit", "61",
            "Tier4InvocationThreshold", "5001",
            "MaxRAMPercentage", "11.000000",
            "BackgroundCompilation", "true",
            "UseTransparentHugePages", "false",
            "UseCountedLoopSafepoints", "false");

    @Test
    void aPeWithOneCpuCompilesInTurnAndGetsHugePagesWhereTheyMustBeAskedFor() {
        Map<String, String> flags = flags(onOneCpu());
        assertEquals("false", flags.get("BackgroundCompilation"));
        assertEquals("500", flags.get("LoopUnrollLimit"));
        assertEquals("" + Machine.read(HUGE_PAGES).contains("[madvise]"), flags.get("UseTransparentHugePages"));
    }

    @Test
    void aPeWithMoreCpusDoesNeither() {
        Processes.require(Machine.allowedCpus().cardinality() > 1, "this test needs two CPUs");
        Map<String, String> flags = flags(Launch.oshjava("-XX:+PrintFlagsFinal", "-version"));
        assertEquals("true", flags.get("BackgroundCompilation"));
        assertEquals("false", flags.get("UseTransparentHugePages"));
    }

    @Test
    void aKernelWithoutHugePagesDrawsNoWarning() {
        RestrictedTest.requireMountNamespaces();
        String script = "mount -t tmpfs none ${0%/*} && echo 'always madvise [never]' >$0 && exec \"$@\"";
        List<String> words = new ArrayList<>(List.of("-m", "sh", "-c", script, HUGE_PAGES));
        words.addAll(onOneCpu().words());
        assertEquals(
                "false",
                flags(Launch.command(Path.of("unshare"), words.toArray(String[]::new)))
                        .get("UseTransparentHugePages"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"arguments", "JSHMEM_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void theUsersOwnFlagsWin(String place) {
        String[] own = OWN.entrySet().stream()
                .map(flag -> switch (flag.getValue()) {
                    case "true" -> "-XX:+" + flag.getKey();
                    case "false" -> "-XX:-" + flag.getKey();
                    default -> "-XX:" + flag.getKey() + "=" + flag.getValue();
                })
                .toArray(String[]::new);
        Launch launch =
                place.equals("arguments") ? onOneCpu(own) : onOneCpu().environment(place, String.join(" ", own));
        Map<String, String> flags = flags(launch);
        flags.keySet().retainAll(OWN.keySet());
        assertEquals(OWN, flags);
    }

    @ParameterizedTest
    @ValueSource(strings = {"@", "-XX:VMOptionsFile=", "-XX:Flags="})
    void soDoFlagsInFiles(String option, @TempDir Path directory) throws IOException {
        String prefix = option.equals("-XX:Flags=") ? "" : "-XX:";
        Path file = Files.writeString(
                directory.resolve("my flags"), prefix + "LoopUnrollLimit=61\r\n" + prefix + "MinTLABSize=128k\r\n");
        assertEquals("61", flags(onOneCpu(option + file)).get("LoopUnrollLimit"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JDK_JAVA_OPTIONS    | "@%s/my arguments"
            JAVA_TOOL_OPTIONS   | -Dmail=a@b -XX:VMOptionsFile="%s/my options"
            JSHMEM_JAVA_OPTIONS | @%s/arguments
            """)
    void soDoFlagsInFilesThatAreQuotedOrNamedInAFile(String variable, String value, @TempDir Path directory)
            throws IOException {
        Path flags = Files.writeString(directory.resolve("my flags"), "LoopUnrollLimit=61\n");
        Path options = Files.writeString(directory.resolve("my options"), "-XX:Flags='" + flags + "'\r\n");
        String arguments = "# it's for tests\r\n\"-XX:VMOptionsFile=" + options + "\"\r\n";
        Files.writeString(directory.resolve("my arguments"), arguments);
        Files.writeString(directory.resolve("arguments"), arguments);
        Launch launch = onOneCpu().environment(variable, value.replace("%s", directory.toString()));
        assertEquals("61", flags(launch).get("LoopUnrollLimit"));
    }

    @Test
    void aFlagInACommentIsNotTheUsers(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("arguments"), "# -XX:LoopUnrollLimit=61\n-Da=b # -XX:+BackgroundCompilation\n");
        Map<String, String> flags = flags(onOneCpu("@" + file));
        assertEquals("500", flags.get("LoopUnrollLimit"));
        assertEquals("false", flags.get("BackgroundCompilation"));
    }

    @Test
    void aFileThatNamesItselfIsTheJvmsToRefuse(@TempDir Path directory) throws IOException {
        String option = "-XX:VMOptionsFile=" + directory.resolve("options");
        Files.writeString(directory.resolve("options"), option);
        Result result = Launch.oshjava(option, "-version").run();
        assertTrue(result.err().contains("may not refer to a VM options file"), result.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:AOTMode=off, AOTMode, off",
        "-XX:LoopStripMiningIter=0, LoopStripMiningIter, 0",
        "-XX:-UseCountedLoopSafepoints, LoopStripMiningIter, 0",
        "-XX:-UnlockDiagnosticVMOptions, ArchiveRelocationMode," // a locked flag is not listed
    })
    void oursGoWhenTheUserUndoesWhatTheyNeed(String own, String flag, String value) {
        assertEquals(
                value, flags(onOneCpu().environment("JAVA_TOOL_OPTIONS", own)).get(flag));
    }

    @Test
    void theUserCanLogTheArchive() {
        Result result = Launch.oshjava("-version")
                .environment("JAVA_TOOL_OPTIONS", "-Xlog:cds")
                .run();
        assertTrue(result.out().contains("[cds]"), result.toString());
    }

    /** Each would draw a warning or an error beside the flags for huge pages. */
    @ParameterizedTest
    @ValueSource(
            strings = {"-XX:+UseZGC", "-XX:MinTLABSize=128k", "-XX:+SegmentedCodeCache -XX:ReservedCodeCacheSize=10m"})
    void oursGiveWayToFlagsThatTheyClashWith(String own) {
        assertEquals("false", flags(onOneCpu(own.split(" ", -1))).get("UseTransparentHugePages"));
    }

    @Test
    void aJarGetsAnArchiveToo() {
        String jar = Launch.checkout().resolve("oshrun/target/lib/oshrun.jar").toString();
        // The jar has no main class, which the JVM finds out after it has loaded these.
        Result result =
                Launch.oshjava("-Xshare:on", "-Xlog:class+load", "-jar", jar).run();
        assertTrue(result.out().contains("java.util.jar.JarFile source: shared objects file"), result.toString());
    }

    private static Launch onOneCpu(String... flags) {
        List<String> words = new ArrayList<>(
                List.of("-c", Integer.toString(Machine.allowedCpus().nextSetBit(0))));
        words.addAll(Launch.oshjava(flags).words());
        words.addAll(List.of("-XX:+PrintFlagsFinal", "-version"));
        return Launch.command(Path.of("taskset"), words.toArray(String[]::new));
    }

    private static Map<String, String> flags(Launch launch) {
        Result result = launch.run();
        assertEquals(0, result.status(), result.toString());
        assertFalse(
                (result.err() + result.out()).matches("(?s).*(\\[warning|VM warning|setting (it|Loop)).*"),
                result.err());
        Map<String, String> flags = new HashMap<>();
        result.out()
                .lines()
                .map(line -> line.strip().split(" +", -1))
                .filter(words -> words.length > 3)
                .forEach(words -> flags.put(words[1], words[3]));
        return flags;
    }
}
