package dev.jshmem.oshrun.hosts;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hosts that a scheduler has given to the batch job in which oshrun runs.
 *
 * @param source the variable that says so
 * @param entries in the scheduler's order, in which a host may come once for each slot
 */
public record Allocation(String source, List<Host> entries) {
    private static final String LSF_HOSTS = "LSB_MCPU_HOSTS";

    /** Those of LSF, PBS and Torque, Cobalt and Grid Engine. */
    private static final List<String> SCHEDULERS_FILES =
            List.of("LSB_DJOB_HOSTFILE", "PBS_NODEFILE", "COBALT_NODEFILE", "PE_HOSTFILE");

    /** The launchers' default hostfiles, by which Kubernetes' MPI operator names its workers. They may be empty. */
    public static final List<String> DEFAULT_HOSTFILES = List.of(
            "OMPI_MCA_orte_default_hostfile",
            "PRTE_MCA_prte_default_hostfile",
            "HYDRA_HOST_FILE",
            "I_MPI_HYDRA_HOST_FILE");

    /**
     * Returns null outside an allocation, and in a launched task, whose part of the allocation is its own host.
     *
     * @param cpusPerPe what each PE asks for, or 0
     */
    public static @Nullable Allocation of(Map<String, String> environment, int cpusPerPe) throws LaunchException {
        if (isLaunchedTask(environment)) {
            return null;
        }
        if (isSlurm(environment)) {
            return new Allocation(SlurmVariables.NODES, SlurmVariables.hosts(environment, cpusPerPe));
        }
        if (isSet(environment, LSF_HOSTS)) {
            return new Allocation(LSF_HOSTS, lsfHosts(environment.getOrDefault(LSF_HOSTS, "")));
        }
        Allocation scheduled = ofFirstFile(environment, SCHEDULERS_FILES);
        if (scheduled != null && scheduled.entries.isEmpty()) {
            throw LaunchException.usage(scheduled.source + " is " + environment.get(scheduled.source)
                    + ", which names no host." + remedy(scheduled.source));
        }
        Allocation found = scheduled != null ? scheduled : ofFirstFile(environment, DEFAULT_HOSTFILES);
        return found == null || found.entries.isEmpty() ? null : found;
    }

    /** The nodes on which srun can start processes, in Slurm's order and with their tasks. Null outside Slurm. */
    public static @Nullable HostList slurmNodes(Map<String, String> environment) throws LaunchException {
        return isSlurm(environment) ? new HostList(SlurmVariables.hosts(environment, 0)) : null;
    }

    private static boolean isSlurm(Map<String, String> environment) {
        return environment.containsKey("SLURM_JOB_ID") && environment.containsKey(SlurmVariables.NODES);
    }

    static String remedy(String variable) {
        return " Name the hosts with --host, or unset " + variable + " to run on this host.";
    }

    private static @Nullable Allocation ofFirstFile(Map<String, String> environment, List<String> variables)
            throws LaunchException {
        for (String variable : variables) {
            // Open MPI takes "none" for no default hostfile.
            if (isSet(environment, variable) && !"none".equals(environment.get(variable))) {
                String path = environment.getOrDefault(variable, "");
                if (!new File(path).canRead()) { // as in a container, or on a job's other hosts
                    Notes.print(variable + " names " + path + ", which cannot be read here, so oshrun knows of no other"
                            + " host." + remedy(variable));
                    return null;
                }
                HostEntries file = new HostEntries();
                file.addFileIfAny(path, variable);
                file.noteIgnoredKeys();
                return new Allocation(variable, file.hosts());
            }
        }
        return null;
    }

    /** Such as {@code a 4 b 2}. */
    private static List<Host> lsfHosts(String value) throws LaunchException {
        String[] words = value.strip().split("\\s+", -1);
        if (words.length % 2 != 0) {
            throw LaunchException.usage(LSF_HOSTS + " is " + TextFile.quoted(value)
                    + ", not pairs of a host and its slots." + remedy(LSF_HOSTS));
        }
        List<String> entries = new ArrayList<>();
        for (int i = 0; i < words.length; i += 2) {
            entries.add(words[i] + ":" + words[i + 1]);
        }
        HostEntries list = new HostEntries();
        list.addList(String.join(",", entries), LSF_HOSTS);
        return list.hosts();
    }

    private static boolean isSet(Map<String, String> environment, String variable) {
        return !environment.getOrDefault(variable, "").isBlank();
    }

    /** Whether oshrun runs inside another launcher's job. Slurm numbers its own steps, such as salloc's shell, from just below 2^32. */
    public static boolean isLaunchedTask(Map<String, String> environment) {
        String step = environment.get("SLURM_STEP_ID");
        return (step != null && step.matches("[0-9]{1,9}"))
                || environment.containsKey("MPI_LOCALNRANKS")
                || environment.containsKey("PMIX_NAMESPACE")
                || environment.containsKey(OshrunProtocol.RANK_VARIABLE);
    }
}
