package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * MPICH's mpiexec. It gives each line of its hostfile that many PEs, and then starts again at the top. It logs in once for
 * each line.
 */
final class HydraHandover extends Handover {
    /** sshd starts to drop logins when more than 10 are under way. */
    private static final int MAX_LINES_PER_HOST = 8;

    /** For a signal to reach every PE, and for their ends to come back. */
    private static final long FORWARDING_MILLIS = 3000;

    private final List<String> lines = new ArrayList<>();

    HydraHandover(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited) {
        super(launcher, spec, placement, inherited);
    }

    @Override
    void translate() throws LaunchException, IOException, InterruptedException {
        refuseOptionsOfOpenMpi();
        if (spec.stdin() != 0 && spec.stdin() != JobSpec.STDIN_NONE) {
            throw lacks(Option.STDIN + " " + reader());
        }
        add("-f", LauncherCommand.HOSTFILE, "-n", Integer.toString(placement.pes()), "-genvall");
        addMap();
        remove("HYDRA_BINDING");
        addIf(Option.TAG_OUTPUT, "-prepend-rank");
        File directory = directory();
        if (directory != null) {
            add("-wdir", directory.getPath());
        }
    }

    @Override
    List<String> hostfile() {
        return lines;
    }

    /** It has another name for it where the PEs reach it over a port. */
    @Override
    String rankVariable() {
        return "PMI_RANK:-$PMI_ID";
    }

    /** It never closes the input of the PEs that get none. */
    @Override
    List<String> aroundPe(Path home, Parameters parameters) {
        return List.of("/bin/sh", "-c", "[ \"${" + rankVariable() + "}\" = 0 ] || exec </dev/null; exec \"$@\"", "sh");
    }

    /** It passes a first signal on and waits for ever, and kills the PEs at a second. */
    @Override
    long beginToEnd(Process mpiexec, boolean signalled, Parameters parameters) {
        if (!signalled) {
            mpiexec.destroy();
        }
        return ShutdownHooks.allowedMillis(parameters) + FORWARDING_MILLIS;
    }

    /** SIGUSR2 would kill it, and SIGTSTP stops none but itself. */
    @Override
    boolean passes(Signal signal) {
        return signal == Signal.USR1;
    }

    private void addMap() throws LaunchException, IOException, InterruptedException {
        // Under Slurm it starts one process on each node with srun, and gives them the lines in Slurm's order of nodes.
        String starter = inherited.getOrDefault("HYDRA_LAUNCHER", inherited.getOrDefault("HYDRA_BOOTSTRAP", "slurm"));
        HostList nodes = starter.equals("slurm") ? Allocation.slurmNodes(inherited) : null;
        int[] order =
                nodes == null ? IntStream.range(0, placement.hosts().size()).toArray() : findAmong(nodes);
        int[] linesOf = new int[order.length];
        int most = 0;
        boolean inOrder = true;
        int period = Math.max(period(), placement.endOfRun(0));
        for (int pe = 0, end; pe < period; pe = end) {
            int host = placement.hostOf(pe);
            end = Math.min(period, placement.endOfRun(pe));
            lines.add(line(host, end - pe));
            most = Math.max(most, ++linesOf[host]);
            inOrder &= nodes == null || pe == 0 || order[host] > order[placement.hostOf(pe - 1)];
        }
        if ((most == 1 && inOrder) || addRankMap(order)) {
            return;
        } else if (!inOrder) {
            throw lacks("hosts in another order than Slurm's (a newer MPICH can)");
        } else if (most > MAX_LINES_PER_HOST) {
            throw lacks("a map that returns to a host " + most + " times in no regular order (a newer MPICH can)");
        }
        addLocalSize();
    }

    /** Gives each host one line, in the given order, and each PE its line's index. Returns whether this Hydra can. */
    private boolean addRankMap(int[] order) throws LaunchException, IOException, InterruptedException {
        List<Integer> hosts = IntStream.range(0, order.length)
                .filter(host -> placement.pesOn(host) > 0)
                .boxed()
                .sorted(Comparator.comparingInt(host -> order[host]))
                .toList();
        int[] lineOf = new int[order.length];
        for (int line = 0; line < hosts.size(); line++) {
            lineOf[hosts.get(line)] = line;
        }
        StringJoiner ranks = new StringJoiner(",");
        for (int pe = 0; pe < placement.pes(); pe++) {
            ranks.add(Integer.toString(lineOf[placement.hostOf(pe)]));
        }
        if (ranks.length() >= LauncherCommand.MAX_WORD_BYTES
                || !ClusterLauncher.ask(launcher.program(), "--help").contains("-rankmap")) {
            return false;
        }
        add("-rankmap", ranks.toString());
        lines.clear();
        for (int host : hosts) {
            lines.add(line(host, placement.pesOn(host)));
        }
        return true;
    }

    /** The fewest PEs after which the map repeats, by the prefix function of Knuth, Morris and Pratt. */
    private int period() {
        int pes = placement.pes();
        int[] border = new int[pes];
        for (int pe = 1, length = 0; pe < pes; pe++) {
            while (length > 0 && placement.hostOf(pe) != placement.hostOf(length)) {
                length = border[length - 1];
            }
            length += placement.hostOf(pe) == placement.hostOf(length) ? 1 : 0;
            border[pe] = length;
        }
        return pes - border[pes - 1];
    }

    /** Other hosts call this one back by its name in the list, so there it must not be "localhost". */
    private String line(int index, int pes) throws LaunchException {
        Host host = placement.hosts().get(index);
        if (placement.isThisHost(index)) {
            return (!placement.remote() ? "localhost" : host.isIpv6() ? Machine.hostName() : placement.nameOf(index))
                    + ":" + pes;
        } else if (host.isIpv6()) {
            throw lacks("a host with an IPv6 address, " + host.spelling());
        } else if (host.port() != 0) {
            throw lacks("port=" + host.port() + " on " + host.spelling() + " (~/.ssh/config can hold that)");
        }
        return host.name() + ":" + pes + (host.user().isEmpty() ? "" : " user=" + host.user());
    }
}
