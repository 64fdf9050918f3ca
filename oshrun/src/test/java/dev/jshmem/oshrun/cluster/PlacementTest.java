package dev.jshmem.oshrun.cluster;

import static dev.jshmem.oshrun.Processes.assertContains;
import static dev.jshmem.oshrun.cluster.TestCluster.hostsIn;
import static dev.jshmem.oshrun.cluster.TestCluster.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.Scenario;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** PEs land on the hosts and CPUs that were asked for, under the real launchers. */
class PlacementTest extends OnTestCluster {
    private static final String LOGGING_IN = "dev.jshmem.oshrun.cluster.TestCluster#launchers";
    private static final String ALL = "dev.jshmem.oshrun.cluster.TestCluster#allLaunchers";

    /** Prints the PE's number, and the CPUs that it may use. */
    private static final List<String> CPUS = List.of(
            "sh",
            "-c",
            "echo at ${PMIX_RANK:-${PMI_RANK:-$SLURM_PROCID}} $(hostname):$(sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status)");

    @TempDir
    private Path directory;

    @ParameterizedTest
    @MethodSource(ALL)
    void mappingsSpreadThePes(String launcher) throws IOException {
        assertEquals("far head", where(launcher, "-np 2 --map-by node -H far:4,head:4 WHERE"));
        assertEquals("head far", where(launcher, "-np 2 --map-by ppr:1:node -H head:4,far:4 WHERE"));
        assertEquals(
                "head head head head head far",
                where(launcher, "-np 5 --map-by slot:PE=1 --oversubscribe -H head WHERE : -H far -np 1 WHERE"));
    }

    /** Such a map is also what the launchers' exchanges find hardest. */
    @ParameterizedTest
    @MethodSource(ALL)
    void pesInNoRegularOrderFindEachOther(String launcher) throws IOException {
        Path hostfile = file("far\nhead\nfar\nfar\nhead\nhead\n");
        List<String> arguments = words("--map-by seq -f " + hostfile + " -cp");
        arguments.addAll(List.of(System.getProperty("java.class.path"), Scenario.class.getName(), "exchange"));
        Launch.Result result = cluster.oshrun(launcher, arguments).run();
        assertEquals(
                6, result.out().lines().filter(line -> line.contains(" of 6 ")).count(), result.toString());
        assertEquals("far head far far head head", where(launcher, "--map-by seq -f " + hostfile + " WHERE"));
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void pesAreBoundOnEveryHost(String launcher) throws IOException {
        BitSet allowed = Machine.allowedCpus();
        Processes.require(allowed.cardinality() >= 2, "this test needs two CPUs");
        String all = PeSets.ranges(allowed);
        Launch.Result local = Launch.oshrun(
                        "--use-hwthread-cpus", "--bind-to", "hwthread", "-np", "2", "--report-bindings", "true")
                .run();
        List<String> cpus = local.err()
                .lines()
                .map(line -> line.replaceAll(".* CPU (\\d+) .*", "$1"))
                .toList();
        String options = "--use-hwthread-cpus -H head:2,far:2 ";
        assertEquals(
                "head:%s far:%<s head:%s far:%<s".formatted(cpus.get(0), cpus.get(1)),
                cpus(launcher, options + "--map-by node:PE=1"));
        assertEquals("head:%s head:%<s".formatted(cpus.get(1)), cpus(launcher, options + "-np 2 --cpu-set 1"));
        Path rankfile = file("rank 0=far slot=1\nrank 1=head slot=0:0\nrank 2=far\n");
        assertEquals(
                "far:%s head:%s far:%s".formatted(cpus.get(1), cpus.get(0), all),
                cpus(launcher, options + "--rankfile " + rankfile));
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aCoreThatAHostLacksEndsTheJobWithItsName(String launcher) throws IOException {
        Launch.Result result =
                cluster.oshrun(launcher, words("-H far --cpu-set 8000 WHERE")).run();
        assertNotEquals(0, result.status());
        assertContains(result.err(), "PE 0 cannot be bound: '8000' names core 8000, but on far");
    }

    /** The hosts may well have fewer than four cores for each PE. The job then runs unbound, and says so. */
    @ParameterizedTest
    @MethodSource(ALL)
    void aBatchScriptWithAMappingRunsUnderEveryLauncher(String launcher) throws IOException {
        Path script = file("#!/bin/sh\n" + TestCluster.OSHRUN + " --launcher " + TestCluster.program(launcher) + " "
                + TestCluster.shellLine("--map-by slot:PE=4 --report-bindings WHERE") + "\n");
        String output = cluster.slurm().submit(script, "--nodes=2", "--ntasks-per-node=2", "--cpus-per-task=4");
        assertEquals("far far head head", hostsIn(output), output);
        assertContains(output, "oshrun: PE 3 on head is ");
        assertFalse(output.contains("Ignoring --whole"), output);
    }

    @Test
    void namedHostsGoThroughSrunOutsideAnAllocationAndInPartOfOne() throws IOException {
        List<String> outside = words(TestCluster.OSHRUN + " --launcher srun -H far:2,localhost WHERE");
        assertEquals("far far head", hostsIn(cluster.slurm().command(outside).run()));
        assertEquals("far far", where("srun", "-f " + file("far slots=2") + " WHERE"));
        assertEquals("far far far far head", where("srun", "-np 5 WHERE"));
        assertEquals("far far far far far head", where("srun", "-H far.example.org:5,head.example.org WHERE"));
    }

    /** Slurm's order is far, head. The other launchers start their daemons with srun there. */
    @ParameterizedTest
    @MethodSource(ALL)
    void namedHostsInAnAllocationAreFollowedOrRefused(String launcher) throws IOException {
        String oshrun = TestCluster.OSHRUN + " --launcher " + TestCluster.program(launcher) + " ";
        Path script = file("#!/bin/sh\n" + oshrun + TestCluster.shellLine("-H head:3,far WHERE") + "\n" + oshrun
                + "-H ash,head true\n");
        String output = cluster.slurm().submit(script, "--nodes=2", "--ntasks-per-node=2");
        assertContains(output, "ash is not among them");
        if (launcher.equals("hydra") && !TestCluster.isNewer()) {
            assertContains(output, "hosts in another order than Slurm's");
        } else {
            assertEquals("head head head far", hostsIn(output), output);
        }
    }

    @Test
    void aBoundPeHasAllItsNodesCpusToChooseFromAndTheScriptsVariables() throws IOException {
        Path script = file("#!/bin/sh\n" + TestCluster.OSHRUN
                + " -N 1 --bind-to core sh -c 'echo $SLURM_CPUS_ON_NODE $SLURM_CPUS_PER_TASK'\n");
        assertContains(
                cluster.slurm().submit(script, "--nodes=2", "--ntasks-per-node=2", "--cpus-per-task=2"), "4 2\n4 2\n");
    }

    @Test
    void openMpisOwnParameterFileDoesNotStopTheMap() throws IOException {
        Files.writeString(
                Files.createDirectory(directory.resolve(".openmpi")).resolve("mca-params.conf"),
                "rmaps_base_no_oversubscribe = 1\n");
        Launch launch = cluster.oshrun("openmpi", words("-H head,far WHERE"));
        assertEquals(
                "head far",
                hostsIn(launch.environment("HOME", directory.toString()).run()));
    }

    @ParameterizedTest
    @MethodSource(LOGGING_IN)
    void thisHostMayHaveAnyOfItsNames(String launcher) throws IOException {
        assertEquals("head far", where(launcher, "-H localhost,far WHERE"));
        assertEquals("far head head head", where(launcher, "-H far,127.0.0.1,head.example.org,10.77.0.1 WHERE"));
        assertEquals("ash head", where(launcher, "-H head.other.example,head.example.org WHERE"));
    }

    @Test
    void aJobOnThisHostsFullNameNeedsNoLauncher() {
        Launch.Result result = cluster.command(words(TestCluster.OSHRUN + " --dry-run -H head.example.org:2 true"))
                .run();
        assertContains(result.out(), "oshrun itself starts 2");
    }

    @ParameterizedTest
    @MethodSource(LOGGING_IN)
    void usersAreLoggedInAsWritten(String launcher) throws IOException {
        cluster.takeLogins();
        Path hostfile = file("Pat@far.example.org slots=2\nash username=sam ifhn=ash-ib\n");
        Launch.Result result =
                cluster.oshrun(launcher, words("-f " + hostfile + " WHERE")).run();
        assertEquals("far far ash", hostsIn(result));
        // Open MPI 4 drops the domain.
        assertEquals(
                List.of("Pat@far", "sam@ash"),
                cluster.takeLogins().stream()
                        .map(login -> login.replace(".example.org", ""))
                        .toList());
        assertContains(result.err(), "oshrun: note: ignoring ifhn= in " + hostfile);
        assertEquals(
                "far:%s far:%<s ash:%<s".formatted(PeSets.ranges(Machine.allowedCpus())),
                cpus(launcher, "-f " + hostfile));
    }

    @Test
    void aPortAndAnIpv6AddressReachSsh() throws IOException {
        cluster.takeLogins();
        assertEquals("far ash", where("openmpi", "-f " + file("far port=2222\n" + TestCluster.ipv6(2)) + " WHERE"));
        assertEquals(List.of(TestCluster.ipv6(2), "far -p 2222"), cluster.takeLogins());
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void anAppfilesProgramsHaveTheirOwnHostsAndDirectories(String launcher) throws IOException {
        Path appfile = file("""
                -np 1 -H far --wdir / -x A=1 sh -c 'echo $(hostname) $A $(pwd -P) >&2'
                -np 1 -H head sh -c 'echo $(hostname) $A $(pwd -P)'
                """);
        Launch.Result result = cluster.oshrun(launcher, words("--merge-stderr-to-stdout --app " + appfile))
                .directory(directory)
                .run();
        assertEquals(List.of("far 1 /", "head " + directory.toRealPath()), result.sortedLines(), result.err());
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aSitesDefaultMappingIsFollowed(String launcher) throws IOException {
        Launch.Result result = cluster.oshrun(launcher, words("-H far:2,head -np 2 WHERE"))
                .environment("OMPI_MCA_rmaps_base_mapping_policy", "node")
                .environment("OMPI_MCA_hwloc_base_binding_policy", "core")
                .run();
        assertEquals("far head", hostsIn(result));
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void onlyPe0HasInput(String launcher) {
        List<String> arguments = words("-H head,far sh -c");
        arguments.add("echo $(hostname) $(cat)");
        Launch.Result result =
                cluster.oshrun(launcher, arguments).input("typed\n").run();
        assertEquals(List.of("far", "head typed"), result.sortedLines(), result.err());
    }

    @Test
    void openMpiWritesOutputFiles() throws IOException {
        Launch.Result result = cluster.oshrun(
                        "openmpi", words("--timestamp-output --output-filename " + directory + " -H far,head WHERE"))
                .run();
        assertContains(result.out(), "at 1 head");
        assertFalse(result.err().contains("deprecated"), result.err());
        try (Stream<Path> files = Files.walk(directory)) {
            assertEquals(2, files.filter(file -> file.endsWith("stdout")).count());
        }
    }

    private String where(String launcher, String options) throws IOException {
        return hostsIn(cluster.oshrun(launcher, words(options)).run());
    }

    private String cpus(String launcher, String options) throws IOException {
        List<String> arguments = new ArrayList<>(words(options));
        arguments.addAll(CPUS);
        return hostsIn(cluster.oshrun(launcher, arguments).run());
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "file", ""), text);
    }
}
