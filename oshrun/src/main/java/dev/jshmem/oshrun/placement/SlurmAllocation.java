package dev.jshmem.oshrun.placement;

import dev.jshmem.oshrun.base.LaunchException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Slurm allocation that oshrun is to fill.
 *
 * @param onlyThisHost whether it is one node, and oshrun runs there
 */
record SlurmAllocation(int slots, boolean onlyThisHost) {
    /** Returns null outside an allocation, and in a launched task, whose part of the allocation is its own host. */
    static @Nullable SlurmAllocation of(Map<String, String> environment) throws LaunchException {
        String nodes = environment.get("SLURM_JOB_NODELIST");
        if (nodes == null || isLaunchedTask(environment)) {
            return null;
        }
        String tasks = environment.getOrDefault("SLURM_TASKS_PER_NODE", "");
        long slots = 0;
        for (String group : tasks.split(",", -1)) {
            Matcher run =
                    Pattern.compile("([0-9]{1,6})(?:\\(x([0-9]{1,6})\\))?").matcher(group);
            if (!run.matches()) {
                throw LaunchException.usage("SLURM_TASKS_PER_NODE is '" + tasks + "', not a list such as 4(x2),1."
                        + " Name the hosts with --host, or unset SLURM_JOB_NODELIST to run on this host.");
            }
            slots += Long.parseLong(run.group(1)) * (run.group(2) == null ? 1 : Long.parseLong(run.group(2)));
        }
        return new SlurmAllocation(
                Math.clamp(slots, 0, Integer.MAX_VALUE),
                nodes.equals(environment.get("SLURMD_NODENAME")) || HostList.isThisHost(nodes));
    }

    /** Slurm numbers its own steps, such as salloc's shell, from just below 2^32. */
    private static boolean isLaunchedTask(Map<String, String> environment) {
        return environment.getOrDefault("SLURM_STEP_ID", "").matches("[0-9]{1,9}")
                || environment.containsKey("MPI_LOCALNRANKS")
                || environment.containsKey("PMIX_NAMESPACE");
    }
}
