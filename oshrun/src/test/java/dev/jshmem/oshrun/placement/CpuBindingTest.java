package dev.jshmem.oshrun.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.CpuLevel;
import dev.jshmem.oshrun.options.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Binding on machines that are written down as their /sys/devices/system, with the kernel's ways to number CPUs. */
class CpuBindingTest {
    /** For each machine: its sockets, its NUMA nodes, and the distance between the two threads of a core, if any. */
    private static final Map<String, List<String>> MACHINES = Map.of(
            // As on Dell's Xeon servers, CPUs alternate between sockets.
            "alternating", List.of("0,2,4,6 1,3,5,7", "0,2,4,6 1,3,5,7", "4"),
            // As on an EPYC with two nodes for each socket, the second threads come after all the first.
            "epyc", List.of("0-7,16-23 8-15,24-31", "0-3,16-19 4-7,20-23 8-11,24-27 12-15,28-31", "16"),
            // As on a cloud's ARM machine, there is one thread for each core.
            "flat", List.of("0-5", "0-5", "0"),
            // As with node interleaving, one node spans the sockets. Another has memory and no CPU.
            "interleaved", List.of("0-2 3-5", "0-5 ,", "0"));

    @TempDir
    Path system;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alternating | 0-7     | -np 2                                  | 0,2,4,6 1,3,5,7
            alternating | 0-7     | -np 3                                  | 0,4 2,6 1,5
            alternating | 0-7     | -np 8                                  | 0 4 2 6 1 5 3 7
            alternating | 0-7     | -np 1                                  |
            alternating | 0-7     | -np 9                                  |
            alternating | 2-3,6   | -np 2                                  | 2,6 3
            alternating | 64-65   | -np 2                                  | 64 65
            epyc        | 0-31    | -np 3                                  | 0-3,16-19 4-7,20-23 8-11,24-27
            epyc        | 0-31    | -np 5                                  | 0-1,16-17 2-3,18-19 4-5,20-21 8-9,24-25 12-13,28-29
            epyc        | 2-9     | -np 3                                  | 2-3 4-7 8-9
            epyc        | 0-31    | -np 2 --bind-to none                   |
            epyc        | 0-31    | -np 2 --bind-to core                   | 0,16 1,17
            epyc        | 0-31    | -np 3 --bind-to hwthread               | 0 16 1
            epyc        | 0-31    | -np 3 --map-by socket --bind-to core   | 0,16 8,24 1,17
            epyc        | 0-15    | -np 3 --map-by package                 | 0-3 8-15 4-7
            epyc        | 0-15    | -np 5 --map-by numa --bind-to numa     | 0-3 4-7 8-11 12-15 0-3
            epyc        | 0-15    | -np 2 --map-by numa --bind-to socket   | 0-7 0-7
            epyc        | 0-15    | --map-by ppr:2:socket:PE=3             | 0-2 3-5 8-10 11-13
            epyc        | 0-15    | --map-by slot:PE=8                     | 0-7 8-15
            epyc        | 0-15    | -np 3 --map-by slot:PE=8               |
            epyc        | 7-10    | -np 4 --map-by socket --bind-to core   | 7 8 9 10
            epyc        | 0-31    | --map-by l3cache -np 3 --bind-to l3cache | 0-1,16-17 2-3,18-19 4-5,20-21
            epyc        | 0-7     | --map-by ppr:1:l3cache                 | 0-1 2-3 4-5 6-7
            epyc        | 0-15    | -np 4 --map-by socket --rank-by core   | 0-3 4-7 8-11 12-15
            epyc        | 0-15    | --map-by ppr:2:socket --rank-by socket | 0-3 8-11 4-7 12-15
            epyc        | 0-15    | --npersocket 1                         | 0-7 8-15
            epyc        | 0-15    | -np 2 --cpus-per-proc 3                | 0-2 3-5
            epyc        | 0-15    | -np 2 --map-by slot:PE=1,oversubscribe | 0 1
            epyc        | 0-31    | --cpu-set 2,9                          | 2,18 9,25
            epyc        | 8-15    | -np 1 --cpu-set 1-2                    | 9-10
            epyc        | 0-15    | -np 3 --cpu-set 1-2                    | 1-2 1-2 1-2
            epyc        | 0-15    | -np 2 --cpu-set 1-4 --bind-to none     | 1-4 1-4
            epyc        | 0-15    | -np 3 --cpu-list 9,2-3 --bind-to cpu-list:ordered | 9 2 3
            epyc        | 0-15    | -np 2 --map-by pe-list=5,1:ordered     | 5 1
            alternating | 0-7     | --use-hwthread-cpus                    | 0 4 2 6 1 5 3 7
            alternating | 0-7     | --use-hwthread-cpus --cpu-set 1-2      | 2 4
            alternating | 0-7     | --map-by slot:PE=2:hwtcpus             | 0,4 2,6 1,5 3,7
            flat        | 0-5     | -np 4                                  | 0 1 2 3
            flat        | 0-5     | -np 7 --bind-to core:overload-allowed  |
            flat        | 4-5     | -np 3 --bind-to socket                 | 4-5 4-5 4-5
            interleaved | 0-5     | -np 2                                  | 0-2 3-5
            interleaved | 0-5     | -np 3                                  | 0 1 3
            """)
    void pesGetTheseCpus(String machine, String allowed, String options, String expected) throws Exception {
        CpuTree tree = tree(machine, allowed);
        JobSpec spec = ArgumentParser.parse(List.of((options + " program").split(" ", -1)));
        CpuBinding binding = new CpuBinding(spec.binding(), tree);
        int pes = spec.pes().orElse(binding.defaultPes(Integer.MAX_VALUE));
        assertEquals(expected == null ? "" : expected, ranges(binding.cpus(pes, List.of())));
    }

    @Test
    void defaultSharesAreDisjointAllowedAndNeverCrossANodeThatTheyDoNotOwn() throws IOException {
        tree("epyc", "0");
        Random random = new Random(7);
        for (int trial = 0; trial < 40; trial++) {
            BitSet allowed = BitSet.valueOf(new long[] {random.nextLong(1L << 32)});
            CpuTree tree = new CpuTree(allowed, system.toString());
            for (int pes = 2; pes <= allowed.cardinality(); pes++) {
                List<BitSet> shares = tree.divide(pes);
                BitSet left = (BitSet) allowed.clone();
                assertEquals(pes, shares.size());
                for (BitSet share : shares) {
                    List<BitSet> nodes = tree.units(CpuLevel.NUMA, share);
                    assertTrue(nodes.size() == 1 || CpuTree.union(nodes).equals(share), allowed + " " + shares);
                    assertTrue(share.stream().allMatch(left::get), allowed + " " + shares);
                    left.andNot(share);
                }
            }
        }
    }

    @Test
    void aCpuQuotaLowersTheDefaultNumberOfPes() throws Exception {
        assertEquals(16, binding("").defaultPes(32));
        assertEquals(3, binding("").defaultPes(3));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9         | 9,25
            1:0-1     | 8-9,24-25
            0:0,2     | 0,2,16,18
            1:*       | 8-15,24-31
            0-1:7     | 7,15,23,31
            0:0; 1:1  | 0,9,16,25
            *         | 0-31
            """)
    void aRankfileCountsCoresAndSockets(String slot, String cpus) throws Exception {
        assertEquals(cpus, ranges(binding("").cpus(1, List.of(CpuList.parse(slot)))));
    }

    @Test
    void coresThatTheHostLacksAreRefused() {
        Map.of("16", "names core 16", "2:0", "names socket 2", "1:8", "names core 8")
                .forEach((slot, message) -> Processes.assertContains(
                        assertThrows(LaunchException.class, () -> binding("").cpus(1, List.of(CpuList.parse(slot))))
                                .getMessage(),
                        message));
        assertThrows(
                LaunchException.class,
                () -> binding("--map-by pe-list=1,2:ordered ").cpus(3, List.of()));
    }

    @Test
    void aBindingIsDescribed() throws IOException {
        assertEquals("CPUs 12,28 (socket 1, NUMA node 3)", tree("epyc", "0-31").describe(CpuTree.parseList("12,28")));
    }

    private CpuBinding binding(String options) throws IOException, LaunchException {
        JobSpec spec = ArgumentParser.parse(List.of((options + "program").split(" ", -1)));
        return new CpuBinding(spec.binding(), tree("epyc", "0-31"));
    }

    private static String ranges(List<BitSet> cpus) {
        return cpus.stream()
                .map(PeSets::ranges)
                .collect(Collectors.joining(" "))
                .strip();
    }

    private CpuTree tree(String machine, String allowed) throws IOException {
        List<String> facts = MACHINES.get(machine);
        String[] nodes = facts.get(1).split(" ", -1);
        write("node/online", "0-" + (nodes.length - 1));
        for (int node = 0; node < nodes.length; node++) {
            write("node/node" + node + "/cpulist", nodes[node].equals(",") ? "" : nodes[node]);
        }
        int distance = Integer.parseInt(facts.get(2));
        for (String socket : facts.get(0).split(" ", -1)) {
            for (int cpu : CpuTree.parseList(socket).stream().toArray()) {
                write("cpu/cpu" + cpu + "/topology/core_siblings_list", socket);
                int pair = cpu % 16 / 2 * 2; // two cores share a cache
                write(
                        "cpu/cpu" + cpu + "/cache/index3/shared_cpu_list",
                        pair + "-" + (pair + 1) + "," + (pair + 16) + "-" + (pair + 17));
                write(
                        "cpu/cpu" + cpu + "/topology/thread_siblings_list",
                        distance == 0 ? "" + cpu : cpu % distance + "," + (cpu % distance + distance));
            }
        }
        return new CpuTree(CpuTree.parseList(allowed), system.toString());
    }

    private void write(String file, String line) throws IOException {
        Files.createDirectories(system.resolve(file).getParent());
        Files.writeString(system.resolve(file), line + "\n");
    }
}
