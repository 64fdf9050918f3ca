package dev.jshmem.oshrun.placement;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
                "a 2 all.q@a UNDEFINED\nb 1 all.q@b <NULL>",
                "a:2 ifhn=a-ib binding=user:0,1\nb // the last",
                "pat@a slots=2 port=2222\nb username=pat\nc\n^c",
                "a /* two */ slots=2\n/* c\n d */ b",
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
            node[4-1]             | a range needs rising numbers
            node[1-4              | is not a host
            n[0-999999999]        | more than 65536 hosts
            n[0-999][0-999]       | more than 65536 hosts
            b port=0              | '0' is not a port
            pat@b user=sam        | the user is given twice
            b user=-oProxyCommand | is not a user's name
            2001:db8::zz          | is not a host
            b colour=red          | 'colour=red' is not understood
            """)
    void aBadLineIsReportedWithItsNumber(String line, String message) throws Exception {
        String file = hostfile(("a\n\n" + line).getBytes(UTF_8));
        String refusal =
                assertThrows(LaunchException.class, () -> shares("-f", file)).getMessage();
        assertTrue(refusal.contains(file + ", line 3, '" + line + "': ") && refusal.contains(message), refusal);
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
        assertFalse(place("-H", "LOCALHOST,127.0.0.1,::1,pat@" + Machine.hostName() + ",far", "-np", "4")
                .remote());
        assertTrue(place("-H", "localhost,far").remote());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tree[01-03]                  | tree01:1,tree02:1,tree03:1
            n[9-10,012]x:2,m             | n9x:2,n10x:2,n012x:2,m:1
            r[1-2]n[1-2]                 | r1n1:1,r1n2:1,r2n1:1,r2n2:1
            2001:db8::10,[2001:db8::]:2  | 2001:db8::10:1,2001:db8:::2
            n[1-3],^n2                   | n1:1,n3:1
            """)
    void rangesAndAddresses(String list, String expected) throws Exception {
        assertEquals(expected, shares("-H", list));
    }

    @Test
    void aListChoosesAmongAFilesHosts() throws Exception {
        String file = hostfile("a slots=2\nb.example.org slots=3\nc slots=4".getBytes(UTF_8));
        assertEquals("c:4,b.example.org:3", shares("-f", file, "-H", "c,b"));
        assertEquals("a:1,c:4", shares("-f", file, "-H", "a:1,+n2"));
        assertEquals("a:3,c:4", shares("-f", file, "-H", "a,a,a,c"));
        assertEquals("c:4", shares("-f", file, "-H", "!^a,b"));
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> shares("-f", file, "-H", "d"))
                        .getMessage(),
                "--host names d, which is not among the 3 hosts of " + file);
    }

    private String hostfile(byte[] content) throws Exception {
        return Files.write(directory.resolve("hosts"), content).toString();
    }

    private static Placement place(String... options) throws LaunchException {
        JobSpec spec = ArgumentParser.parse(List.of((String.join("\0", options) + "\0program").split("\0", -1)));
        return Mapper.place(spec, Map.of(), CpuTree.ofThisHost());
    }

    private static String shares(String... options) throws LaunchException {
        Placement placement = place(options);
        return IntStream.range(0, placement.hosts().size())
                .filter(host -> placement.pesOn(host) > 0)
                .mapToObj(host -> placement.hosts().get(host).name() + ":" + placement.pesOn(host))
                .collect(Collectors.joining(","));
    }
}
