package dev.jshmem.oshrun.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.ArgumentParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where PEs go. In the tables, FILE is a file with the given lines, between which a slash stands. */
class MapperTest {
    private static final String SLURM = "SLURM_JOB_ID=1;SLURM_JOB_NODELIST=n[1-2],m;SLURM_TASKS_PER_NODE=2(x2),1";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2 --map-by node -H a:4,b:4 x                  |                 | a b
            -np 2 --map-by ppr:1:node -H a:4,b:4 x            |                 | a b
            -np 8 --bynode -H a:4,b:2,c:3 x                   |                 | a b c a b c a a
            -np 5 --map-by node -H a,b x                      |                 | a b a b a
            -np 3 --map-by node --rank-by core -H a:4,b:4 x   |                 | a a b
            -np 5 --rank-by node -H a:2,b:2,c:2 x             |                 | a b c a b
            -np 5 --map-by socket:span -H a:4,b:4 x           |                 | a a a b b
            -np 5 --map-by socket -H a:4,b:4 x                |                 | a a a a b
            -np 2 --mca rmaps_base_mapping_policy node -H a:2,b x |             | a b
            -np 2 --prtemca rmaps_default_mapping_policy node -H a:2,b x |     | a b
            -np 2 --tune FILE -H a:2,b x                      | --mca rmaps_base_bynode 1 | a b
            -np 2 --tune FILE -H a:2,b --map-by slot x        | rmaps_base_mapping_policy = node | a a
            -f FILE -np 2 x : -f FILE -np 2 y                 | a:2/b:2         | a a b b
            -H a:4,b:4 -N 1 -np 2 x : -N 1 -np 2 y            |                 | a b a b
            --mca orte_rankfile FILE x                        | rank 0=b/rank 1=a | b a
            -N 2 -H a,b x                                     |                 | a a b b
            --npernode 2 -np 3 -H a:3,b:3 x                   |                 | a a b
            -N 2 --map-by node -H a:4,b:4 x                   |                 | a b a b
            --pernode -H a:4,b:4,c:0 x                        |                 | a b
            -ppn 2 -np 5 -H a,b x                             |                 | a a b b a
            --nolocal -H localhost:2,b x                      |                 | b
            --diagnose -H a:4,b,c:2                           |                 | a a b c c
            -H a:2,b:2 -np 1 x : -np 3 y                      |                 | a a b b
            -H a,b -np 1 x : -np 3 y                          |                 | a a b b
            -H a -np 1 x : -H b,c -np 2 y : -H a -np 1 z      |                 | a b c a
            -f FILE -H b -np 1 x : -np 3 y                    | a:2/b:2         | b a a b
            -f FILE --map-by seq x                            | b/a slots=3/b   | b a b
            --map-by seq:file=FILE -np 1 x : -np 1 y          | b/a/b           | b a
            -f FILE --mca rmaps seq -np 2 x                   | b/a/b           | b a
            --rankfile FILE x                   | rank 1=a slot=0/rank 0 = b slot = 0:0-1 # first | b a
            --map-by rankfile:file=FILE -H a,b x | rank 0=+n1 slot=0/RANK 1=A    | b a
            --app FILE -H a:2,b:2                 | -np 1 x/# the rest/-np 2 y "a b" | a a b
            --app FILE                            | -H b -np 1 x/-H a:2 -np 2 y     | b a a
            """)
    void optionsPlacePes(String options, String lines, String hosts) throws Exception {
        assertEquals(hosts, hostsOf(place(options, lines, "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS_NODEFILE=FILE                         | a/a/b/b                       | x               | a a b b
            PBS_NODEFILE=FILE                         | a/b/a/b                       | -np 3 x         | a a b
            PBS_NODEFILE=FILE                         | a/b/a/b                       | --map-by seq x  | a b a b
            PBS_NODEFILE=FILE                         | a/a/b/b                       | -H c x          | c
            PBS_NODEFILE=FILE                         | a/a/b/b                       | -H ^a x         | b b
            PBS_NODEFILE=FILE                         | a/a/b/b                       | -H +n1:1 x      | b
            PBS_NODEFILE=/no/such/file                |                               | -np 1 x         | localhost
            OMPI_MCA_rmaps_base_mapping_policy=node   |                               | -H a:2,b x      | a b a
            OMPI_MCA_rmaps_base_mapping_policy=node   |                               | -H a:2,b --byslot x | a a b
            OMPI_MCA_rmaps_base_mapping_policy=dist   |                               | -H a:2,b x      | a a b
            LSB_MCPU_HOSTS=a 1 b 2                    |                               | x               | a b b
            LSB_DJOB_HOSTFILE=FILE                    | a/b/b                         | x               | a b b
            PE_HOSTFILE=FILE                          | a 2 q@a UNDEFINED/b 1 q@b 0,0:0,1 | x           | a a b
            OMPI_MCA_orte_default_hostfile=FILE       | w-0.job.svc slots=2/w-1.job.svc slots=1 | --pernode x | w-0.job.svc w-1.job.svc
            HYDRA_HOST_FILE=FILE                      | a:2/b:1                       | x               | a a b
            HYDRA_HOST_FILE=FILE;LSB_MCPU_HOSTS=c 1   | a:2/b:1                       | x               | c
            SLURM                                     |                               | x               | n1 n1 n2 n2 m
            SLURM;SLURM_STEP_ID=4294967290            |                               | -N 1 x          | n1 n2 m
            SLURM;SLURM_DISTRIBUTION=cyclic:block     |                               | x               | n1 n2 m n1 n2
            SLURM;SLURM_JOB_CPUS_PER_NODE=8,4(x2)     |                               | --map-by slot:PE=4 x | n1 n1 n2 m
            """)
    void schedulersGiveTheHosts(String variables, String lines, String options, String hosts) throws Exception {
        assertEquals(hosts, hostsOf(place(options, lines, variables)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM;SLURM_STEP_ID=0                     |
            PBS_NODEFILE=FILE;PMIX_NAMESPACE=job      | a/b
            LSB_MCPU_HOSTS=a 1;JSHMEM_PE=0            |
            OMPI_MCA_orte_default_hostfile=FILE       | # as Open MPI installs it
            PBS_NODEFILE=                             |
            """)
    void aLaunchedTaskStaysOnItsHost(String variables, String lines) throws Exception {
        assertFalse(place("x", lines, variables).remote());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N 1 -np 3 -H a:4,b:4 x          |                      |   | there is room for 2 PEs, not 3
            -N 2 -f FILE x                   | a max_slots=1        |   | a takes at most 1 PEs, not 2
            --nooversubscribe -np 3 -H a,b x |                      |   | leave out --nooversubscribe
            --map-by :nooversubscribe -np 4000 x |                  |   | leave out --nooversubscribe
            --nolocal x                      |                      |   | leave none of the hosts
            -H a:5000 x                      |                      |   | one host takes at most 4096
            -H n[1-9999]:999999 x            |                      |   | at most 1048576 PEs
            -H a[1-60000],b[1-60000] x       |                      |   | at most 65536 hosts
            -f FILE --map-by seq -np 3 x     | a/b                  |   | finds 2 for 3 PEs
            -rf FILE x                       | rank 0=a/rank 2=a    |   | has no line for PE 1
            -rf FILE -np 2 x                 | rank 0=a             |   | has no line for PE 1
            -rf FILE x                       | rank 0=a/rank 0=b    |   | line 2, 'rank 0=b': rank 0 has a line already
            -rf FILE x                       | rank 0=a slot=x      |   | line 1, 'rank 0=a slot=x': 'x' is not a list
            -rf FILE x                       | 0 a                  |   | line 1, '0 a': write one PE and one host
            -rf FILE -H b x                  | rank 0=a             |   | line 1, 'rank 0=a': a is not among the 1 hosts
            --app FILE                       | -np 1 x/-np two y    |   | line 2, '-np two y': -np takes a number
            --app FILE                       | -np 1 x/y            |   | line 2, 'y': each line needs its -np
            --app FILE                       | -np 1 x "y           |   | a quote is not closed
            --app FILE                       | --app FILE           |   | cannot name another
            x | a slots=two | PBS_NODEFILE=FILE                         | PBS_NODEFILE: FILE, line 1
            x | # nothing   | PE_HOSTFILE=FILE                          | which names no host
            x |             | LSB_MCPU_HOSTS=a 1 b                      | not pairs of a host and its slots
            x |             | SLURM;SLURM_TASKS_PER_NODE=2(x9)          | not a list such as 4(x2),1 for the 3
            """)
    void whatCannotBePlacedIsRefused(String options, String lines, String variables, String message) {
        Processes.assertContains(
                assertThrows(LaunchException.class, () -> place(options, lines, variables))
                        .getMessage(),
                message.replace("FILE,", file() + ","));
    }

    @Test
    void theMapAndTheHostsAreDescribed() throws Exception {
        Placement placement = place("-np 5 -f FILE --map-by node x", "a slots=1 max_slots=9/b max_slots=2/c:0", "");
        assertEquals(
                List.of(
                        "The job's map: 5 PEs on 2 hosts, from " + file() + ":",
                        "  a: PEs 0,2,4 (more than its slots)",
                        "  b: PEs 1,3"),
                placement.describeMap());
        assertEquals(
                List.of("  a slots=1 max_slots=9", "  b slots=2 max_slots=2", "  c slots=0"),
                placement.describeHosts().subList(1, 4));
    }

    @Test
    void aRankfileKeepsEachPesCores() throws Exception {
        assertEquals(
                List.of("0:0-1", ""),
                place("-rf FILE x", "rank 1=a/rank 0=a slot=0:0-1", "").cpuLists().stream()
                        .map(CpuList::text)
                        .toList());
    }

    private Placement place(String options, String lines, String variables) throws IOException, LaunchException {
        Files.writeString(file(), lines == null ? "" : lines.replace('/', '\n'));
        Map<String, String> environment = new HashMap<>();
        String assignments = variables == null ? "" : variables.replaceFirst("^SLURM\\b", SLURM);
        for (String assignment : assignments.isEmpty() ? new String[0] : assignments.split(";", -1)) {
            String[] sides = assignment.split("=", 2);
            environment.put(sides[0], sides[1].replace("FILE", file().toString()));
        }
        List<String> words = List.of(options.replace("FILE", file().toString()).split(" ", -1));
        return Mapper.place(ArgumentParser.parse(words, environment), environment, CpuTree.ofThisHost());
    }

    private Path file() {
        return directory.resolve("file");
    }

    private static String hostsOf(Placement placement) {
        return IntStream.range(0, placement.pes())
                .mapToObj(pe -> placement.hosts().get(placement.hostOf(pe)).name())
                .collect(Collectors.joining(" "));
    }
}
