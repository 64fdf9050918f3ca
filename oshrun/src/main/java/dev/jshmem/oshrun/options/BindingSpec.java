package dev.jshmem.oshrun.options;

import dev.jshmem.oshrun.hosts.CpuList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the CPUs of a host are divided among its PEs.
 *
 * @param words options that ask for the same, for another host to read
 * @param bindLevel null if {@code --bind-to} is not given, and the host for {@code none}
 * @param mapText the value of {@code --map-by} as the user wrote it, or empty
 * @param mapLevel the units that take PEs in turn
 * @param mapsToCpus whether {@code --map-by} speaks of anything within a host
 * @param byThread whether PEs are mapped to hardware threads and not to cores
 * @param pesPerUnit the N of {@code ppr:N} for a unit within a host, or 0
 * @param width the N of {@code PE=N}, or 0
 * @param inBlocks whether the PEs of one unit have consecutive numbers
 * @param cpuSet the cores that the PEs may use, or none for all
 * @param ordered the core of each of a host's PEs, if they are to take those of the set one by one
 */
public record BindingSpec(
        List<String> words,
        @Nullable CpuLevel bindLevel,
        String mapText,
        CpuLevel mapLevel,
        boolean mapsToCpus,
        boolean byThread,
        int pesPerUnit,
        int width,
        boolean inBlocks,
        CpuList cpuSet,
        List<CpuList> ordered) {
    /** Whether the user asked for binding, and so should hear if there is none. */
    public boolean isRequested() {
        return bindLevel != CpuLevel.HOST && (bindLevel != null || !mapText.isEmpty() || width > 0);
    }

    /** Whether PEs that a cluster's launcher starts are bound, which they are only if an option speaks of CPUs. */
    public boolean choosesCpus() {
        return !cpuSet.isEmpty() || (bindLevel != CpuLevel.HOST && (bindLevel != null || mapsToCpus || width > 0));
    }
}
