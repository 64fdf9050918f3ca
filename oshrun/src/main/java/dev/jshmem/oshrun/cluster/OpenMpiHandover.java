package dev.jshmem.oshrun.cluster;

import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Open MPI's mpirun, and prterun. Their sequential mapper takes a line for each PE. With their other mappers, versions 4
 * and 5 would order the hosts differently.
 */
final class OpenMpiHandover extends Handover {
    /** Open MPI forwards or sets these itself, or they are true of this host alone. */
    private static final Pattern NOT_EXPORTED =
            Pattern.compile("(OMPI|PMIX|PRTE|SLURMD?|SSH|XDG)_.*|HOSTNAME|DISPLAY|(OLD)?PWD|SHLVL|_|.*\\W.*");

    /** A site's defaults for mapping and binding, which would clash with the map. */
    private static final Pattern PLACEMENT_PARAMETER =
            Pattern.compile("(OMPI|PRTE)_MCA_(rmaps|hwloc_(base|default))(_.*)?");

    OpenMpiHandover(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited) {
        super(launcher, spec, placement, inherited);
    }

    @Override
    void translate() throws LaunchException {
        refuseShellSyntax();
        removePlacementParameters();
        add("--hostfile", LauncherCommand.HOSTFILE, "--map-by", "seq:OVERSUBSCRIBE");
        add("-n", Integer.toString(placement.pes()));
        // By default it would pin a JVM, with its compiler, collector and progress thread, to one core.
        add("--bind-to", "none");
        addIf(Option.ALLOW_RUN_AS_ROOT, "--allow-run-as-root");
        addIf(Option.STDIN, "--stdin", reader());
        // PRRTE and Open MPI 5 have newer spellings, and still take these.
        addIf(Option.TAG_OUTPUT, "--tag-output");
        addIf(Option.TIMESTAMP_OUTPUT, "--timestamp-output");
        addIf(Option.OUTPUT_FILENAME, "--output-filename", spec.outputDirectory());
        add(spec.openMpiWords().toArray(String[]::new));
        File directory = directory();
        if (directory != null) {
            add("--wdir", directory.getPath());
        }
        if (placement.hosts().stream().anyMatch(Host::isIpv6)) {
            added.put(
                    Parameters.ENVIRONMENT_PREFIX + "regx", "naive"); // Open MPI 4's usual list of hosts takes no colon
        }
        if (launcher.kind() == Kind.PRRTE) {
            addLocalSize();
        }
        addExports();
    }

    @Override
    List<String> hostfile() {
        List<String> lines = new ArrayList<>();
        boolean[] seen = new boolean[placement.hosts().size()];
        String here = Machine.hostName();
        for (int pe = 0; pe < placement.pes(); pe++) {
            int index = placement.hostOf(pe);
            Host host = placement.hosts().get(index);
            // The mapper compares the first word with the names of its hosts, so that must not be user@host.
            String login = (host.user().isEmpty() ? "" : " username=" + host.user())
                    + (host.port() == 0 ? "" : " port=" + host.port());
            lines.add(placement.isThisHost(index) ? here : seen[index] ? host.name() : host.name() + login);
            seen[index] = true;
        }
        return lines;
    }

    @Override
    String rankVariable() {
        return "PMIX_RANK";
    }

    @Override
    boolean passes(Signal signal) {
        return true;
    }

    @Override
    boolean endsPesByAlarm() {
        return true;
    }

    /**
     * After SIGTERM, Open MPI 5 kills the PEs within half a second, and 4 first lets the hooks' time pass unused. Both pass
     * SIGALRM on at once.
     */
    @Override
    boolean warnOfEnd(Process mpirun, boolean slowHooks) {
        if (slowHooks) {
            Signal.ALRM.sendTo(mpirun.toHandle());
        }
        return slowHooks;
    }

    private void refuseShellSyntax() throws LaunchException {
        for (Map.Entry<String, String> parameter : added.entrySet()) {
            if (parameter.getKey().matches("(OMPI|PRTE|PMIX)_MCA_.*")
                    && parameter.getValue().matches("(?s).*[\"$`\\\\].*")) {
                throw LaunchException.usage("Open MPI would let a remote shell expand the value of "
                        + parameter.getKey() + ". Leave out \", $, ` and \\, or use -Dshmem.NAME=VALUE.");
            }
        }
    }

    private void removePlacementParameters() {
        for (String name : variables()) {
            if (PLACEMENT_PARAMETER.matcher(name).matches()) {
                remove(name);
                if (!name.endsWith("_oversubscribe")) {
                    Notes.print(
                            name + " is not followed, since oshrun places the PEs itself. Use --map-by or --bind-to.");
                }
            }
        }
    }

    /** prterun does not forward OMPI_ variables either. */
    private void addExports() {
        for (String name : variables()) {
            if (!NOT_EXPORTED.matcher(name).matches()
                    || spec.exported().contains(name)
                    || (launcher.kind() == Kind.PRRTE && name.startsWith(Parameters.ENVIRONMENT_PREFIX))) {
                add("-x", name);
            }
        }
    }

    /** The names in the launcher's environment. */
    private Set<String> variables() {
        Set<String> names = new TreeSet<>(inherited.keySet());
        names.removeAll(removed);
        names.addAll(added.keySet());
        return names;
    }
}
