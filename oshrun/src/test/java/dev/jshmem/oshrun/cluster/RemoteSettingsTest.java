package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteSettingsTest extends OnTestCluster {
    private static final String REPORT = "echo \"$(hostname) $JAVA_TOOL_OPTIONS\"; \"$0\" --params";

    @Test
    void aBadValueOnOnePeIsReportedWithItsNumberUnderPmix() {
        List<String> arguments = TestCluster.words("-H head,far -np 1 examples/MaxReduction.java : -np 1 sh -c");
        arguments.add("JSHMEM_MCA_symmetric_size=lots exec bin/oshjava examples/MaxReduction.java");
        Launch.Result result = cluster.oshrun("openmpi", arguments)
                .directory(Launch.checkout())
                .run();
        Processes.assertContains(result.err(), "PE 1 on far failed", "JSHMEM_MCA_symmetric_size is 'lots'");
    }

    @Test
    void anInheritedInterfaceThatOnlyOtherHostsLackGetsOneNote() {
        String onlyHere = Namespaces.address(0) + "/32";
        List<String> arguments = TestCluster.words("-H head,far:2,ash examples/MaxReduction.java");
        Launch.Result result = cluster.oshrun("hydra", arguments)
                .environment("OMPI_MCA_btl_tcp_if_include", onlyHere)
                .directory(Launch.checkout())
                .run();
        assertEquals(0, result.status(), result.err());
        assertLinesMatch(
                List.of("JShmem: note: on far, OMPI_MCA_btl_tcp_if_include is '" + onlyHere + "', which is ignored.*"),
                result.err().lines().filter(line -> line.startsWith("JShmem")).toList());
    }

    @Test
    void theJvmsVariablesAndTheParametersWithTheirOriginsReachAnotherHost(@TempDir Path scratch) throws IOException {
        Path tune = Files.writeString(scratch.resolve("tune"), "--mca spml_lazy_seed 7 --mca btl vader\n");
        String info = Launch.checkout().resolve("bin/oshmem_info").toString();
        List<String> arguments = List.of(
                "-H",
                "far",
                "-np",
                "1",
                "--mca",
                "btl",
                "tcp,self",
                "--tune",
                tune.toString(),
                "sh",
                "-c",
                REPORT,
                info);
        for (String launcher : TestCluster.launchers()) {
            Launch.Result result = cluster.oshrun(launcher, arguments)
                    .environment("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -Da='b c'")
                    .environment("JSHMEM_MCA_btl", "vader")
                    .environment("JSHMEM_MCA_symmetric_size", "1g")
                    .run();
            assertEquals(0, result.status(), result.toString());
            List<String> expected = List.of(
                    "far -XX:+UseG1GC -Da='b c'",
                    "  btl = tcp,self    from oshrun's command line",
                    "  symmetric_size = 1g    from JSHMEM_MCA_symmetric_size",
                    "  spml_lazy_seed = 7    from " + tune + ", line 1");
            assertTrue(result.sortedLines().containsAll(expected), launcher + ": " + result);
        }
    }
}
