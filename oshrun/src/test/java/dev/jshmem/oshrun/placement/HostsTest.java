package dev.jshmem.oshrun.placement;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\nb slots=1\n",
                "a:2\rb",
                "a\nb\nA\n",
                "\uFEFFa : 2\r\n\r\nb\r\n",
                "a\u00a0cpu=2\nc slots=0\nb",
                "# two\n\tA\tSLOTS = 2  Max-Slots=4 # big\n \nb max_slots=1"
            })
    void hostfilesAsPeopleWriteThem(String text) throws Exception {
        assertEquals("a:2,b:1", shares("-f", hostfile(text.getBytes(UTF_8))));
    }

    @Test
    void aHostfileFromPowerShell() throws Exception {
        assertEquals("a:2,b:1", shares("-f", hostfile("\uFEFFa:2\r\nb\r\n".getBytes(UTF_16LE))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b slots=two           | 'two' is not a number
            b slots=-1            | '-1' is not a number
            b:99999999999         | is not a number
            b 4                   | '4' is not understood
            b:2 slots=2           | given twice
            b slots=3 max_slots=2 | more than max_slots
            -b                    | '-b' is not a host
            b;c                   | is not a host
            node[1-4]             | is not a host
            """)
    void aBadLineIsReportedWithItsNumber(String line, String message) throws Exception {
        String file = hostfile(("a\n\n" + line).getBytes(UTF_8));
        String refusal =
                assertThrows(LaunchException.class, () -> shares("-f", file)).getMessage();
        assertTrue(refusal.contains("line 3: ") && refusal.contains(message), refusal);
    }

    @Test
    void slotsFillInOrderAndThenInProportion() throws Exception {
        assertEquals("a:1,b:2", shares("-H", "a,b:4,c", "-np", "3"));
        assertEquals("a:2,b:8", shares("-H", "a", "-H", "b:4", "-np", "10"));
        assertEquals("a:2,b:4", shares("-f", hostfile("a max_slots=2\nb".getBytes(UTF_8)), "-np", "6"));
        String full = hostfile("a max_slots=2".getBytes(UTF_8));
        assertThrows(LaunchException.class, () -> shares("-f", full, "-np", "3"));
    }

    @Test
    void onlyHostsThatGetPesMakeAJobRemote() throws Exception {
        assertFalse(place("-H", "LOCALHOST,127.0.0.1," + Machine.hostName() + ",far", "-np", "3")
                .remote());
        assertTrue(place("-H", "localhost,far").remote());
    }

    @Test
    void anAllocationCountsOutsideItsStepsOnly() throws Exception {
        Map<String, String> slurm = new HashMap<>(
                Map.of("SLURM_JOB_ID", "1", "SLURM_JOB_NODELIST", "n[1-3]", "SLURM_TASKS_PER_NODE", "4(x2),1"));
        assertEquals(new Placement(9, List.of(), true, false), Placement.of(OptionalInt.empty(), List.of(), slurm, 2));
        slurm.put("SLURM_STEP_ID", "4294967290");
        assertTrue(Placement.of(OptionalInt.empty(), List.of(), slurm, 2).remote());
        slurm.put("SLURM_STEP_ID", "0");
        assertEquals(new Placement(2, List.of(), false, false), Placement.of(OptionalInt.empty(), List.of(), slurm, 2));
    }

    private String hostfile(byte[] content) throws Exception {
        return Files.write(directory.resolve("hosts"), content).toString();
    }

    private static Placement place(String... options) throws LaunchException {
        JobSpec spec = ArgumentParser.parse(List.of((String.join("\0", options) + "\0program").split("\0", -1)));
        return Placement.of(spec.pes(), spec.hosts(), Map.of(), 2);
    }

    private static String shares(String... options) throws LaunchException {
        return place(options).shares().stream()
                .map(share -> share.host().name() + ":" + share.pes())
                .collect(Collectors.joining(","));
    }
}
