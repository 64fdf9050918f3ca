package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.linux.Machine;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.cluster.ClusterLauncher.Kind;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.hosts.ThisHost;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.PlacementParameters;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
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

    OpenMpiHandover(ClusterLauncher launcher, JobSpec spec, Placement placement, Map<String, String> inherited) {
        super(launcher, spec, placement, inherited);
    }

    @Override
    void translate() throws LaunchException, IOException, InterruptedException {
        refuseShellSyntax();
        variables().stream().filter(PlacementParameters::includes).forEach(this::remove); // the map has them
        // Open MPI's own parameter files may forbid what the map has already decided.
        added.put(Parameters.ENVIRONMENT_PREFIX + "rmaps_base_no_oversubscribe", "0");
        HostList nodes = Allocation.slurmNodes(inherited);
        if (nodes != null && variables().stream().noneMatch(name -> name.matches("(OMPI|PRTE)_MCA_ras"))) {
            findAmong(nodes);
        }
        add("--hostfile", LauncherCommand.HOSTFILE, "--map-by", "seq:OVERSUBSCRIBE");
        add("-n", Integer.toString(placement.pes()));
        // By default it would pin a JVM, with its compiler, collector and progress thread, to one core.
        add("--bind-to", "none");
        addIf(Option.ALLOW_RUN_AS_ROOT, "--allow-run-as-root");
        addIf(Option.STDIN, "--stdin", reader());
        // PRRTE and Open MPI 5 have newer spellings, and still take these.
        addIf(Option.TAG_OUTPUT, "--tag-output");
        addIf(Option.TIMESTAMP_OUTPUT, "--timestamp-output");
        if (spec.has(Option.OUTPUT_FILENAME)) {
            addOutputDirectory();
        }
        add(spec.openMpiWords().toArray(String[]::new));
        File directory = directory();
        if (directory != null) {
            add("--wdir", directory.getPath());
        }
        if (placement.hosts().stream().anyMatch(Host::isIpv6)) {
            added.put(
                    Parameters.ENVIRONMENT_PREFIX + "regx", "naive"); // Open MPI 4's usual list of hosts takes no colon
        }
        if (needsDomains()) {
            added.put(Parameters.ENVIRONMENT_PREFIX + "orte_keep_fqdn_hostnames", "1");
            added.put("PRTE_MCA_prte_keep_fqdn_hostnames", "1");
        }
        if (launcher.kind() == Kind.PRRTE) {
            addLocalSize();
        }
        addExports();
    }

    @Override
    List<String> hostfile() {
        List<String> lines = new ArrayList<>();
        String here = Machine.hostName();
        for (int pe = 0; pe < placement.pes(); pe++) {
            int index = placement.hostOf(pe);
            lines.add(
                    placement.isThisHost(index)
                            ? here
                            : placement.hosts().get(index).name());
        }
        // Logins go on lines beyond the last PE's. The mapper would not find user@host among its hosts, and Open MPI
        // 4's
        // takes any second word for CPUs.
        for (int index = 0; index < placement.hosts().size(); index++) {
            Host host = placement.hosts().get(index);
            String login = (host.user().isEmpty() ? "" : " username=" + host.user())
                    + (host.port() == 0 ? "" : " port=" + host.port());
            if (!login.isEmpty() && placement.pesOn(index) > 0 && !placement.isThisHost(index)) {
                lines.add(host.name() + login);
            }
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
    List<String> aroundPe(Path home, Parameters parameters) {
        return parameters.isSet(Parameter.ODLS_BASE_SIGKILL_TIMEOUT) || parameters.flag(Parameter.PROFILE)
                ? List.of(
                        home.resolve("bin/jshmem-relay").toString(),
                        Long.toString(ShutdownHooks.allowedMillis(parameters) / 1000))
                : List.of();
    }

    /** After SIGTERM, Open MPI 5 kills the PEs within half a second, and 4 first lets the hooks' time pass unused. */
    @Override
    long beginToEnd(Process mpirun, boolean signalled, Parameters parameters) {
        if (signalled || !parameters.isSet(Parameter.ODLS_BASE_SIGKILL_TIMEOUT)) {
            return super.beginToEnd(mpirun, signalled, parameters);
        }
        Signal.ALRM.sendTo(mpirun.toHandle());
        return longestEndMillis(parameters);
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

    /** Open MPI 5 takes the old option, but writes no file for it. */
    private void addOutputDirectory() throws LaunchException, IOException, InterruptedException {
        String directory = spec.outputDirectory();
        if (launcher.kind() == Kind.OPEN_MPI
                && !ClusterLauncher.ask(launcher.program(), "--version").matches("(?s).*Open MPI\\) [5-9].*")) {
            add("--output-filename", directory);
        } else if (directory.matches("(?i)[^:,]*(:nocopy)?")) {
            add("--output", "dir=" + directory);
        } else {
            throw LaunchException.usage(launcher.program() + " takes no colon or comma in --output-filename, but for"
                    + " :nocopy. Name another directory than '" + directory + "'.");
        }
    }

    /** Open MPI drops domains, and would take two hosts that differ only there for one. */
    private boolean needsDomains() {
        Set<String> shortNames = new HashSet<>();
        for (int host = 0; host < placement.hosts().size(); host++) {
            if (!placement.isThisHost(host)
                    && !shortNames.add(
                            ThisHost.withoutDomain(placement.hosts().get(host).name()))) {
                return true;
            }
        }
        return shortNames.contains(ThisHost.withoutDomain(Machine.hostName()));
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
