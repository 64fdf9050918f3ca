package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Hosts that are network namespaces, with the real launchers and a stand-in for ssh. Those are Debian 12's, unless the
 * property {@code jshmem.newer} names the directory that .ci/install-newer has filled.
 */
final class TestCluster {
    static final List<String> HOSTS = List.of("head", "far", "ash", "birch");
    static final String OSHRUN = Launch.checkout().resolve("bin/oshrun").toString();

    private static final @Nullable String NEWER = System.getProperty("jshmem.newer");

    /** Prints its PE's number and host. PRRTE 3.0.14 now and then waits for ever on processes that exit at once. */
    static final List<String> WHERE = List.of(
            "sh",
            "-c",
            "echo at ${PMIX_RANK:-${PMI_RANK:-${JSHMEM_PE:-$SLURM_PROCID}}} $(hostname)"
                    + (NEWER == null ? "" : "; sleep 0.3"));

    /** Gives a command the cluster's names, and the newer Slurm in place of the system's. */
    private static final String MOUNTS = """
            #!/bin/sh
            exec unshare --mount sh -c 'mount --bind "$0" /etc/hosts && OVERLAY && exec "$@"' "${0%/*}/hosts" "$@"
            """;

    /** The plugins of the system's Slurm must not show through. */
    private static final String NEWER_SLURM = "{ mount -t overlay -o lowerdir=NEWER/slurm/usr:/usr slurm /usr"
            + " && plugins=$(cd NEWER/slurm && echo usr/lib/*/slurm-wlm) && mount --bind NEWER/slurm/$plugins /$plugins; }";

    /** Like ssh, it starts from a bare environment and joins its words for a shell. It records its logins. */
    private static final String SSH = """
            #!/bin/sh
            login=
            while case $1 in -*) ;; *) false ;; esac; do shift; done
            host=${1#*@} login=$1
            shift
            [ "$1" != -p ] || { login="$login -p $2" && shift 2; }
            echo "$login" >>"${0%/*}/logins"
            case $host in
            CASES    *) echo "ssh: no host $host" >&2 && exit 255 ;;
            esac
            cd /
            exec env -i PATH="$PATH" HOME="$HOME" $enter sh -c "$*"
            """;

    private static final List<String> REMOTE_SHELL_VARIABLES =
            List.of("HYDRA_LAUNCHER_EXEC", "OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent");

    private final Path directory;
    private final Namespaces namespaces;
    private @Nullable LocalSlurm slurm;

    TestCluster(Path directory) throws IOException {
        String programs = "PATH=$PATH:/usr/sbin; for p in mpiexec.hydra mpirun.openmpi srun slurmctld slurmd munged;"
                + " do command -v $p || exit; done";
        Processes.require(
                Namespaces.areAvailable()
                        && Launch.command(Path.of("sh"), "-c", programs).run().status() == 0,
                "these tests need root, iproute2, mpich, openmpi-bin, slurmctld, slurmd, slurm-client and munge");
        this.directory = directory;
        namespaces = Namespaces.create(HOSTS);
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        StringBuilder cases = new StringBuilder();
        for (int host = 0; host < HOSTS.size(); host++) {
            String name = HOSTS.get(host);
            names.append(Namespaces.address(host) + " " + name + " " + name + ".example.org\n");
            cases.append("    %s | %<s.* | %s | %s) enter='%s' ;;\n"
                    .formatted(name, Namespaces.address(host), ipv6(host), String.join(" ", namespaces.enter(host))));
        }
        // A namesake in another domain.
        names.append(Namespaces.address(2) + " head.other.example\n");
        cases.insert(0, "    head.other.example) enter='" + String.join(" ", namespaces.enter(2)) + "' ;;\n");
        Files.writeString(directory.resolve("hosts"), names);
        script("ssh", SSH.replace("CASES", cases));
        String overlay = NEWER == null ? "true" : NEWER_SLURM.replace("NEWER", NEWER);
        script("with-mounts", MOUNTS.replace("OVERLAY", "{ [ -z \"$SLURM_CONF\" ] || " + overlay + "; }"));
    }

    /** The launchers that log in to hosts. */
    static List<String> launchers() {
        return NEWER == null ? List.of("hydra", "openmpi") : List.of("hydra", "openmpi", "prterun");
    }

    /** The same, with srun. */
    static List<String> allLaunchers() {
        List<String> all = new ArrayList<>(launchers());
        all.add("srun");
        return all;
    }

    static boolean isNewer() {
        return NEWER != null;
    }

    /** The program of one of {@link #allLaunchers}. */
    static String program(String launcher) {
        return switch (launcher) {
            case "hydra" -> (NEWER == null ? "" : NEWER + "/mpich/bin/") + "mpiexec.hydra";
            case "openmpi" -> NEWER == null ? "mpirun.openmpi" : NEWER + "/openmpi/bin/mpirun";
            case "prterun" -> NEWER + "/openmpi/bin/prterun";
            default -> launcher;
        };
    }

    /** The address by which the stand-in for ssh also knows a host. */
    static String ipv6(int host) {
        return "2001:db8::" + (10 + host);
    }

    /** A Slurm of the nodes "far" and "head", in that order, started when first asked for. */
    synchronized LocalSlurm slurm() {
        if (slurm == null) {
            try {
                slurm = new LocalSlurm(this::command, HOSTS.subList(0, 2), directory);
                slurm.awaitIdle();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return slurm;
    }

    /** A command on "head". */
    Launch command(List<String> words) {
        return command(0, words);
    }

    /** oshrun on "head", handing over to a launcher. For srun it runs in an allocation of 4 tasks on each node. */
    Launch oshrun(String launcher, List<String> arguments) {
        List<String> words = new ArrayList<>(List.of(OSHRUN, "--launcher", program(launcher)));
        words.addAll(arguments);
        if (!launcher.equals("srun")) {
            return command(words);
        }
        // salloc would end the job if its own child stopped.
        words.addAll(
                0, List.of("salloc", "--quiet", "--nodes=2", "--ntasks-per-node=4", "sh", "-c", "\"$@\"; exit", "sh"));
        return slurm().command(words);
    }

    /** The logins since the last call, sorted. */
    List<String> takeLogins() throws IOException {
        Path file = directory.resolve("logins");
        List<String> logins = Files.exists(file) ? Files.readAllLines(file) : List.of();
        Files.deleteIfExists(file);
        return logins.stream().sorted().toList();
    }

    /** The hosts that {@link #WHERE} printed, in order of the PEs. The job must have succeeded. */
    static String hostsIn(Launch.Result result) {
        assertEquals(0, result.status(), result.toString());
        return hostsIn(result.out());
    }

    static String hostsIn(String output) {
        List<String[]> lines = output.lines()
                .filter(line -> line.startsWith("at "))
                .map(line -> line.split(" ", -1))
                .sorted(Comparator.comparingInt(words -> Integer.parseInt(words[1])))
                .toList();
        for (int pe = 0; pe < lines.size(); pe++) {
            assertEquals(Integer.toString(pe), lines.get(pe)[1], output);
        }
        return lines.stream().map(words -> words[2]).collect(Collectors.joining(" "));
    }

    /** Options, in which WHERE stands for {@link #WHERE}, as words. */
    static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (String word : line.split(" ", -1)) {
            words.addAll(word.equals("WHERE") ? WHERE : List.of(word));
        }
        return words;
    }

    /** The same as a line for a shell. */
    static String shellLine(String line) {
        return ShellWords.join(words(line));
    }

    void close() throws IOException, InterruptedException {
        try (namespaces) {
            if (slurm != null) {
                slurm.stop();
            }
        }
    }

    private Launch command(int host, List<String> words) {
        // The mounts depend on SLURM_CONF, so that is set before them.
        int command = words.size() > 1 && words.get(1).startsWith("SLURM_CONF=") ? 2 : 0;
        List<String> all = new ArrayList<>(words);
        all.add(command, directory.resolve("with-mounts").toString());
        // Hydra can die of SIGPIPE when it passes on the end of its input to PEs that have already exited.
        Launch launch = namespaces.command(host, all).idleInput();
        // Under Slurm, the other launchers start their daemons with srun.
        for (String name : command > 0 ? List.<String>of() : REMOTE_SHELL_VARIABLES) {
            launch.environment(name, directory.resolve("ssh").toString());
        }
        for (String prefix : List.of("OMPI", "PRTE")) {
            launch.environment(prefix + "_ALLOW_RUN_AS_ROOT", "1")
                    .environment(prefix + "_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        }
        return launch;
    }

    private void script(String name, String text) throws IOException {
        assertTrue(Files.writeString(directory.resolve(name), text).toFile().setExecutable(true));
    }
}
