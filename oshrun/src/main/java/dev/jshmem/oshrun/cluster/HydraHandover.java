package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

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
        int[] linesOf = new int[placement.hosts().size()];
        int most = 0;
        int period = Math.max(period(), placement.endOfRun(0));
        for (int pe = 0, end; pe < period; pe = end) {
            end = Math.min(period, placement.endOfRun(pe));
            lines.add(line(placement.hostOf(pe), end - pe));
            most = Math.max(most, ++linesOf[placement.hostOf(pe)]);
        }
        if (most == 1) {
            return;
        }
        String ranks = rankMap();
        if (ranks.length() < LauncherCommand.MAX_WORD_BYTES
                && ClusterLauncher.ask(launcher.program(), "--help").contains("-rankmap")) {
            add("-rankmap", ranks);
            lines.clear();
            for (int host = 0; host < linesOf.length; host++) {
                if (placement.pesOn(host) > 0) {
                    lines.add(line(host, placement.pesOn(host)));
                }
            }
        } else if (most > MAX_LINES_PER_HOST || inherited.containsKey("SLURM_JOB_ID")) { // srun takes a node once
            throw lacks("a map that returns to a host " + most + " times in no regular order (a newer MPICH can)");
        } else {
            addLocalSize();
        }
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

    /** Each PE's host, as an index among those that have any. */
    private String rankMap() {
        int[] index = new int[placement.hosts().size()];
        for (int host = 1; host < index.length; host++) {
            index[host] = index[host - 1] + Math.min(1, placement.pesOn(host - 1));
        }
        StringJoiner ranks = new StringJoiner(",");
        for (int pe = 0; pe < placement.pes(); pe++) {
            ranks.add(Integer.toString(index[placement.hostOf(pe)]));
        }
        return ranks.toString();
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
