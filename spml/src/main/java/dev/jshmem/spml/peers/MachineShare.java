package dev.jshmem.spml.peers;

import dev.jshmem.linux.Cgroups;
import dev.jshmem.linux.Machine;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How the PEs of one machine, whatever namespaces they are in, divide its memory and cores and their cgroups' limits. */
public final class MachineShare {
    private final int pes;
    private final Map<Long, Integer> pesByCgroup = new HashMap<>();
    private final boolean crowded;
    private final int cores;

    /** @param onMachine every PE of the machine */
    public MachineShare(List<PeDescription> onMachine) {
        pes = onMachine.size();
        BitSet cpus = new BitSet();
        boolean overQuota = false;
        for (PeDescription pe : onMachine) {
            cpus.or(pe.cpus());
            for (Cgroups.Group group : pe.cgroups()) {
                int sharers = pesByCgroup.getOrDefault(group.id(), 0) + 1;
                pesByCgroup.put(group.id(), sharers);
                overQuota |= sharers > group.cpuQuota();
            }
        }
        cores = cpus.cardinality();
        crowded = overQuota || pes > cores;
    }

    /** This PE's share of the memory that the machine and its own cgroups have left. */
    public long availableMemoryBytes(Cgroups own) {
        return Math.min(Machine.availableMemoryBytes() / pes, own.memoryShareBytes(pesByCgroup, pes));
    }

    /** Whether each PE can run a second thread beside its first. */
    public boolean hasSpareCores() {
        return !crowded && cores >= 2 * pes;
    }

    boolean isCrowded() {
        return crowded;
    }
}
