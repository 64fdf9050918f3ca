package dev.jshmem.oshrun.placement;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostEntries;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.options.HostOptions;
import dev.jshmem.oshrun.options.JobSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which hosts a program may run on: those that options name, or else the allocation's, or else this one. */
final class HostChoice {
    /**
     * A program's hosts.
     *
     * @param entries with their repeats
     * @param owner equal for programs that draw on the same slots
     * @param source for messages, or empty if nothing names any host
     */
    record Chosen(List<Host> entries, Object owner, String source) {}

    private final JobSpec spec;
    private final Map<String, String> environment;
    private final CpuBinding.Source binding;
    private @Nullable Chosen unnamed;

    HostChoice(JobSpec spec, Map<String, String> environment, CpuBinding.Source binding) {
        this.spec = spec;
        this.environment = environment;
        this.binding = binding;
    }

    Chosen of(int program) throws LaunchException {
        HostOptions own = spec.parts().get(program).hosts();
        HostOptions job = spec.hosts();
        HostEntries file = own.file().isEmpty() ? job.file() : own.file();
        // With a hostfile, the first --host chooses hosts for the first program alone.
        HostEntries list = own.isEmpty() && (program == 0 || file.isEmpty()) ? job.list() : own.list();
        file.noteIgnoredKeys();
        list.noteIgnoredKeys();
        Chosen chosen;
        if (file.hosts().isEmpty()) {
            chosen = list.hosts().isEmpty() ? unnamed() : named(list);
        } else {
            chosen = list.hosts().isEmpty() ? named(file) : among(named(file), list);
        }
        List<Host> excluded = new ArrayList<>(file.excluded());
        excluded.addAll(list.excluded());
        if (spec.mapping().avoidsThisHost()) {
            excluded.add(new Host("localhost", 0));
        }
        return excluded.isEmpty() ? chosen : without(chosen, excluded);
    }

    /** The entries of a file that {@code --map-by} names. */
    Chosen ofFile(String path) throws LaunchException {
        HostEntries file = new HostEntries();
        file.addFile(path);
        file.noteIgnoredKeys();
        return without(named(file), file.excluded());
    }

    private Chosen unnamed() throws LaunchException {
        if (unnamed == null) {
            Allocation allocation = Allocation.of(environment, spec.binding().width());
            if (allocation == null) {
                int slots = binding.get().defaultPes(Runtime.getRuntime().availableProcessors());
                unnamed = new Chosen(List.of(new Host("localhost", slots)), this, "");
            } else {
                if (!environment.getOrDefault("SLURM_HET_SIZE", "1").equals("1")) {
                    Notes.print("this is a heterogeneous Slurm job, and oshrun uses only its first component. For all,"
                            + " use srun --het-group=0,1 --mpi=pmix with bin/oshjava.");
                }
                unnamed = new Chosen(allocation.entries(), this, allocation.source());
            }
        }
        return unnamed;
    }

    /** An entry such as +n0 stands for a host of the allocation. */
    private Chosen named(HostEntries entries) throws LaunchException {
        List<Host> resolved = new ArrayList<>();
        HostList allocated = null;
        for (Host entry : entries.hosts()) {
            if (entry.relativeIndex() >= 0) {
                allocated = allocated == null ? new HostList(unnamed().entries) : allocated;
                resolved.add(find(entry, allocated, unnamed(), entries.source()));
            } else {
                resolved.add(entry);
            }
        }
        return new Chosen(resolved, entries.isFromFile() ? entries.source() : entries, entries.source());
    }

    private static Chosen among(Chosen all, HostEntries wanted) throws LaunchException {
        HostList hosts = new HostList(all.entries);
        List<Host> entries = new ArrayList<>();
        int[] mentions = new int[hosts.size()];
        for (Host entry : wanted.hosts()) {
            entries.add(find(entry, hosts, all, wanted.source()));
            mentions[hosts.indexOf(entry)]++;
        }
        // A bare name has the file's slots, unless it is repeated to count them.
        for (int i = 0; i < entries.size(); i++) {
            Host entry = wanted.hosts().get(i);
            if (!entry.counted() && mentions[hosts.indexOf(entry)] > 1) {
                entries.set(i, entries.get(i).withSlots(1, entries.get(i).maxSlots()));
            }
        }
        return new Chosen(entries, all.owner, all.source + " and " + wanted.source());
    }

    /** The host that an entry means, with the entry's slots if it states any. */
    private static Host find(Host entry, HostList hosts, Chosen all, String source) throws LaunchException {
        int index = hosts.indexOf(entry);
        if (index < 0) {
            throw LaunchException.usage(source + " names " + entry.spelling() + ", which " + lacks(all, hosts));
        }
        Host host = hosts.get(index);
        return entry.counted() ? host.withSlots(Math.min(entry.slots(), host.maxSlots()), host.maxSlots()) : host;
    }

    /** Completes a sentence about a host that was not found. */
    static String lacks(Chosen all, HostList hosts) {
        return "is not among the " + hosts.size() + " hosts of " + (all.source.isEmpty() ? "this job" : all.source)
                + ". Add it there, or correct its name.";
    }

    private static Chosen without(Chosen all, List<Host> excluded) throws LaunchException {
        HostList hosts = new HostList(all.entries);
        BitSet dropped = new BitSet();
        for (Host entry : excluded) {
            if (hosts.indexOf(entry) >= 0) {
                dropped.set(hosts.indexOf(entry));
            }
        }
        List<Host> kept = all.entries.stream()
                .filter(entry -> !dropped.get(hosts.indexOf(entry)))
                .toList();
        if (kept.isEmpty()) {
            throw LaunchException.usage("--nolocal or the entries with ^ leave none of the hosts of "
                    + (all.source.isEmpty() ? "this job, which has only " + Machine.hostName() : all.source)
                    + ". Name others.");
        }
        return new Chosen(kept, all.owner, all.source);
    }
}
