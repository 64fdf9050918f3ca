package dev.jshmem.oshrun.placement;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.Host;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.placement.HostList.Share;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * How many PEs a job has, and where.
 *
 * @param shares empty if no hosts were named
 * @param remote whether any PE may be on another host
 */
public record Placement(int pes, List<Share> shares, boolean remote, boolean oversubscribed) {
    /** Named hosts come first, then a Slurm allocation, then this host's cores. */
    public static Placement of(OptionalInt wanted, List<Host> named, Map<String, String> environment, int cores)
            throws LaunchException {
        if (!named.isEmpty()) {
            HostList hosts = new HostList(named);
            int pes = checked(wanted.orElse(hosts.slots()), hosts.slots());
            List<Share> shares = hosts.place(pes);
            boolean remote = false;
            for (Share share : shares) {
                remote |= !HostList.isThisHost(share.host().name());
            }
            return new Placement(pes, shares, remote, pes > hosts.slots());
        }
        SlurmAllocation allocation = environment.containsKey("SLURM_JOB_ID") ? SlurmAllocation.of(environment) : null;
        int slots = allocation == null ? cores : allocation.slots();
        int pes = checked(wanted.orElse(slots), slots);
        return new Placement(pes, List.of(), allocation != null && !allocation.onlyThisHost(), pes > slots);
    }

    private static int checked(int pes, int slots) throws LaunchException {
        if (slots == 0) {
            throw LaunchException.usage("the hosts have no slots. Give one of them slots=1 or more.");
        }
        if (pes > JobSpec.MAX_PES) {
            throw LaunchException.usage("a job has at most " + JobSpec.MAX_PES + " PEs, not " + pes + ". Lower -np.");
        }
        return pes;
    }
}
