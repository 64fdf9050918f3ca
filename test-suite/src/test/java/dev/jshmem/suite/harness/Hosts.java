package dev.jshmem.suite.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Jobs on hosts that are namespaces. MPICH's launcher starts them, from inside one, since it listens everywhere. */
public final class Hosts {
    private static Namespaces shared;

    private Hosts() {}

    /** Two hosts of the caller's own, which it may break. Skips the test where they cannot be had, except in CI. */
    public static Namespaces create() {
        String probe = "command -v mpiexec.hydra && command -v nft";
        boolean available = Namespaces.areAvailable()
                && Launch.command(Path.of("sh"), "-c", probe).run().status() == 0;
        require(available, "it needs root, iproute2, nftables and MPICH's mpiexec.hydra");
        Namespaces hosts = Namespaces.create("alpha", "beta");
        for (int host = 0; host < 2; host++) { // libfabric lists a link only once the kernel says that it runs
            hosts.shell(host, "until ip link show eth0 | grep -q 'state UP'; do sleep 0.05; done");
        }
        return hosts;
    }

    /** The lower half of the PEs on one host, and the upper half on the other. */
    static Launcher two() {
        return (pes, parameters, program) -> halves(shared(), "exec \"$@\"").command(pes, parameters, program);
    }

    /** oshrun on one host, with a software provider of libfabric. */
    public static Launcher libfabric(String provider) {
        return (pes, parameters, program) -> {
            List<String> prefix = new ArrayList<>(shared().enter(0));
            // The shm provider leaves its files behind if a job fails.
            prefix.addAll(
                    List.of("unshare", "--mount", "sh", "-c", "mount -t tmpfs tmpfs /dev/shm && exec \"$@\"", "sh"));
            prefix.addAll(libfabricEnvironment(provider));
            return Launcher.oshrun(prefix.toArray(String[]::new)).command(pes, parameters, program);
        };
    }

    /** As {@link #two}, with libfabric's tcp provider. */
    static Launcher twoWithLibfabric() {
        return withLibfabric(two());
    }

    /** Gives the PEs of a launcher that passes its environment on libfabric's tcp provider. */
    public static Launcher withLibfabric(Launcher launcher) {
        return (pes, parameters, program) -> {
            List<String> command = new ArrayList<>(libfabricEnvironment("tcp"));
            command.addAll(launcher.command(pes, parameters, program));
            return command;
        };
    }

    /** A prefix of a command. With {@code jshmem.newer}, the library is libfabric 2 from that directory. */
    public static List<String> libfabricEnvironment(String provider) {
        String newer = System.getProperty("jshmem.newer");
        if (newer != null) {
            return List.of("env", "FI_PROVIDER=" + provider, "LD_LIBRARY_PATH=" + newer + "/libfabric/lib");
        }
        String probe = "/sbin/ldconfig -p | grep -q libfabric.so.1";
        require(Launch.command(Path.of("sh"), "-c", probe).run().status() == 0, "it needs the package libfabric1");
        return List.of("env", "FI_PROVIDER=" + provider);
    }

    /** PEs dealt in turn to three hosts, which differ only in name. */
    static Launcher threeInterleaved() {
        String wrapper = "exec unshare --uts sh -c 'hostname host$((PMI_RANK % 3)) && exec \"$@\"' sh \"$@\"";
        return (pes, parameters, program) -> hydra(shared(), wrapper).command(pes, parameters, program);
    }

    /** As {@link #two}, but the launcher does not learn of a killed PE, so its peers must find out for themselves. */
    public static Launcher hidingKills(Namespaces hosts) {
        return halves(hosts, "\"$@\"; status=$?; [ $status != 137 ] || exec sleep 60; exit $status");
    }

    private static Launcher halves(Namespaces hosts, String run) {
        String upper = String.join(" ", hosts.enter(1));
        return hydra(hosts, "[ $((2 * PMI_RANK)) -lt $PMI_SIZE ] || set -- " + upper + " \"$@\"; " + run);
    }

    /** Every PE starts on host 0, through the script {@code wrapper}, which gets the PE's command as its arguments. */
    public static Launcher hydra(Namespaces hosts, String wrapper) {
        return (pes, parameters, program) -> {
            List<String> command = new ArrayList<>(hosts.enter(0));
            command.addAll(List.of("mpiexec.hydra", "-localhost", "127.0.0.1", "-launcher", "fork"));
            parameters.forEach((name, value) -> command.addAll(List.of("-genv", "JSHMEM_MCA_" + name, value)));
            command.addAll(List.of("-n", Integer.toString(pes), "sh", "-c", wrapper, "sh"));
            command.add(Launcher.CHECKOUT.resolve("bin/oshjava").toString());
            command.addAll(program);
            return command;
        };
    }

    private static void require(boolean available, String reason) {
        assertTrue(available || !"true".equals(System.getenv("CI")), reason);
        assumeTrue(available, reason);
    }

    /** They vanish with this JVM. */
    private static synchronized Namespaces shared() {
        if (shared == null) {
            shared = create();
        }
        return shared;
    }
}
