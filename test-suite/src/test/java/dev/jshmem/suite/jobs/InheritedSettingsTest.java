package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole jobs under the variables that a site has set for Open MPI. */
class InheritedSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl                             | ^vader,tcp,openib,uct | vader
            btl                             | ^openib               | vader
            btl                             | tcp,self              | tcp
            btl_vader_single_copy_mechanism | xpmem                 | vader
            btl_sm_single_copy_mechanism    | emulated              | vader
            """)
    void aJobOnOneHostRunsWithOneNote(String name, String value, String transport) {
        Launch.Result result = Launch.job(2, Meet.class)
                .environment("OMPI_MCA_" + name, value)
                .environment("JSHMEM_MCA_spml_verbose", "1")
                .run();
        assertEquals(0, result.status(), result.toString());
        assertRan(result.out() + result.err(), name, value, transport);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl                | self,vader
            btl                | ^vader,tcp,openib,uct
            btl                | openib,self
            btl_tcp_if_include | absent0
            """)
    void soDoesAJobOnTwoHosts(String name, String value) throws IOException, InterruptedException {
        String output = onTwoHosts("OMPI_MCA_" + name, value).assertSuccess();
        assertRan(output, name, value, "tcp");
    }

    @Test
    void aMechanismThatDoesNotWorkHereIsIgnored() {
        assumeFalse(Files.exists(Path.of("/dev/knem")), "it needs a host without knem");
        aJobOnOneHostRunsWithOneNote("btl_vader_single_copy_mechanism", "knem", "vader");
    }

    @Test
    void aDeviceThatIsAbsentIsNoDemandForVerbs() throws IOException, InterruptedException {
        String output =
                onTwoHosts("OMPI_MCA_btl_openib_if_include", "absent_0:1").assertSuccess();
        assertTrue(output.contains(" tcp ("), output);
    }

    @Test
    void theSameListForJShmemIsObeyed() throws IOException, InterruptedException {
        ProcessJob.Outcome outcome = onTwoHosts("JSHMEM_MCA_btl", "self,vader");
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.output().contains("no transport reaches"), outcome.output());
        assertTrue(outcome.output().contains("since JSHMEM_MCA_btl is 'self,vader'"), outcome.output());
    }

    @Test
    void theSameMechanismFromOshrunIsRefused() {
        Launch.Result result = Launch.job(2, Meet.class)
                .option("--mca", "btl_vader_single_copy_mechanism", "xpmem")
                .run();
        assertNotEquals(0, result.status());
        assertTrue(result.err().contains("btl_vader_single_copy_mechanism is 'xpmem'"), result.err());
    }

    private static ProcessJob.Outcome onTwoHosts(String variable, String value)
            throws IOException, InterruptedException {
        Map<String, String> environment = Map.of(variable, value, "JSHMEM_MCA_spml_verbose", "1");
        return ProcessJob.run(Configuration.TWO_HOSTS, 2, environment, Meet.class);
    }

    private static void assertRan(String output, String name, String value, String transport) {
        List<String> notes =
                output.lines().filter(line -> line.contains("note: ")).toList();
        assertEquals(1, notes.size(), output);
        assertTrue(notes.getFirst().contains("OMPI_MCA_" + name + " is '" + value + "'"), output);
        assertTrue(output.contains(" " + transport + " ("), output);
        assertFalse(output.contains("--mca"), output);
    }

    static final class Meet {
        private Meet() {}

        public static void main(String[] arguments) {
            try (Shmem shmem = Shmem.init()) {
                shmem.barrierAll();
            }
        }
    }
}
