package dev.jshmem.oshrun.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** No option of Open MPI's mpirun is unknown, and none is dropped. */
class MpirunOptionsTest {
    /** They ask for what oshrun does anyway. */
    private static final Set<String> IDLE =
            Set.of("--disable-recovery", "--report-child-jobs-separately", "--report-state-on-timeout");

    @ParameterizedTest
    @CsvFileSource(resources = "/mpirun-options.txt", delimiter = '|')
    void eachIsObeyedOrRefusedByName(String words, String treatment) throws LaunchException {
        String name = words.split(" ", -1)[0];
        if (treatment.equals("refused")) {
            Processes.assertContains(
                    assertThrows(LaunchException.class, () -> parse(words)).getMessage(), name + " is not offered: ");
        } else {
            JobSpec spec = parse(words);
            assertEquals(List.of("program"), spec.parts().getFirst().words());
            assertEquals(
                    IDLE.contains(name),
                    spec.given().isEmpty() && spec.openMpiWords().isEmpty());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --display map,allocation,bindings    | --display-map --display-allocation --report-bindings
            --output TAG,timestamp,dir=$1        | --tag-output --timestamp-output --output-filename $1
            -npersocket 2                        | --map-by ppr:2:socket --bind-to socket
            -genv A b=c --set-env D=$2           | -x A=b=c -x D=$2
            --prtemca a b                        | -x PRTE_MCA_a=b
            --do-not-launch                      | --dry-run
            """)
    void aSynonymSaysTheSame(String theirs, String ours) throws LaunchException {
        JobSpec left = parse(theirs);
        JobSpec right = parse(ours);
        assertEquals(
                List.of(right.given(), right.environment(), right.binding(), right.outputDirectory()),
                List.of(left.given(), left.environment(), left.binding(), left.outputDirectory()));
    }

    @Test
    void mpirunsDebugIsToldFromOurs() {
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> parse("--debug")).getMessage(), "--debug", "such as 0,2-3");
    }

    @Test
    void theManualHasEveryOne() throws IOException {
        String manual = Files.readString(Launch.checkout().resolve("docs/mpirun.md"));
        for (String name : OtherOptions.names()) {
            assertTrue(name.contains(":") || manual.matches("(?s).*`--?" + name + "[` ].*"), name);
        }
    }

    private static JobSpec parse(String options) throws LaunchException {
        return ArgumentParser.parse(
                List.of((options.replace("FILE", "../released/sample-hostfile") + " program").split(" ", -1)));
    }
}
