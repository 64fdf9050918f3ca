package dev.jshmem.oshrun.placement;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.hosts.Allocation;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.hosts.Rankfile;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.MappingSpec;
import dev.jshmem.oshrun.options.MappingSpec.Policy;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.HostChoice.Chosen;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each PE of a job its host. */
public final class Mapper {
    /** Enough to try a host's shared memory. */
    private static final int DIAGNOSIS_PES_PER_HOST = 2;

    private final JobSpec spec;
    private final MappingSpec mapping;
    private final CpuBinding.Source binding;
    private final HostChoice choice;

    /** Every host that any program may use, each with the slots of all lists that have it. */
    private final HostList all = new HostList(List.of());

    /** For each owner of slots, the PEs on its hosts, by their indices in {@link #all}. */
    private final Map<Object, Map<Integer, Integer>> usage = new HashMap<>();

    private final Set<String> sources = new LinkedHashSet<>();
    private final List<CpuList> cpuLists = new ArrayList<>();
    private int[] hostOf = new int[0];
    private int placed;

    private Mapper(JobSpec spec, Map<String, String> environment, CpuTree tree) throws LaunchException {
        this.spec = spec;
        binding = new CpuBinding.Source(spec.binding(), tree);
        choice = new HostChoice(spec, environment, binding);
        mapping = spec.mapping().stated() || Allocation.isLaunchedTask(environment)
                ? spec.mapping()
                : slurmsMapping(spec.mapping(), environment);
    }

    /**
     * Resolves the job's hosts, slots and mapping.
     *
     * @param tree this host's CPUs. Where a mapping counts sockets, the other hosts are taken to have as many
     */
    public static Placement place(JobSpec spec, Map<String, String> environment, CpuTree tree) throws LaunchException {
        Mapper mapper = new Mapper(spec, environment, tree);
        mapper.placeAll();
        return new Placement(
                mapper.all, Arrays.copyOf(mapper.hostOf, mapper.placed), mapper.cpuLists, List.copyOf(mapper.sources));
    }

    /** A batch script's {@code --distribution} is the default of its steps. */
    private static MappingSpec slurmsMapping(MappingSpec given, Map<String, String> environment) {
        String distribution = environment.getOrDefault("SLURM_DISTRIBUTION", "");
        if (distribution.startsWith("plane") || distribution.startsWith("arbitrary")) {
            Notes.print("SLURM_DISTRIBUTION=" + distribution + " is not followed. Use --map-by seq or a rankfile.");
        }
        return distribution.startsWith("cyclic") ? given.byNode() : given;
    }

    /** Consecutive programs on the same hosts are placed as one, except by node, which Open MPI does for each anew. */
    private void placeAll() throws LaunchException {
        checkSize(spec.pes().orElse(0));
        if (mapping.policy() == Policy.RANKFILE) {
            placeByRankfile();
            return;
        }
        int programs = spec.parts().size();
        for (int first = 0, end; first < programs; first = end) {
            Chosen chosen = hostsOf(first);
            int pes = spec.parts().get(first).pes().orElse(0);
            for (end = first + 1; end < programs && mapping.policy() != Policy.SPREAD; end++) {
                int together = pes + spec.parts().get(end).pes().orElse(0);
                if ((mapping.file().isEmpty() && !haveSameHosts(first, end)) || exceedsPesPerHost(chosen, together)) {
                    break;
                }
                pes = together;
            }
            place(chosen, pes);
        }
    }

    /** Open MPI counts -N for each program. */
    private boolean exceedsPesPerHost(Chosen chosen, int pes) throws LaunchException {
        return mapping.pesPerHost() > 0
                && !mapping.wraps()
                && pes > (long) mapping.pesPerHost() * new HostList(chosen.entries()).size();
    }

    private boolean haveSameHosts(int first, int other) {
        boolean firstIsNarrowed = first == 0
                && !spec.hosts().file().isEmpty()
                && !spec.hosts().list().isEmpty();
        return !firstIsNarrowed
                && spec.parts().get(first).hosts().isEmpty()
                && spec.parts().get(other).hosts().isEmpty();
    }

    private Chosen hostsOf(int program) throws LaunchException {
        return mapping.file().isEmpty() ? choice.of(program) : choice.ofFile(mapping.file());
    }

    /** @param wanted 0 for as many as the hosts and the mapping have room for */
    private void place(Chosen chosen, int wanted) throws LaunchException {
        HostList own = new HostList(chosen.entries());
        int[] indices = enlist(chosen, own);
        if (mapping.policy() == Policy.SEQUENCE) {
            placeInSequence(chosen, own, indices, wanted);
            return;
        }
        Map<Integer, Integer> shared = usageOf(chosen);
        int[] used = new int[indices.length];
        for (int host = 0; host < used.length; host++) {
            used[host] = shared.getOrDefault(indices[host], 0);
        }
        Pool pool = new Pool(slotsToUse(own, wanted), used, mapping.keepsWithinSlots());
        if (pool.slots() == 0) {
            throw LaunchException.usage("the hosts have no slots. Give one of them slots=1 or more.");
        }
        for (int[] counts : count(pool, wanted)) {
            for (int host : mapping.cyclic() ? Turns.over(counts) : Turns.inBlocks(counts)) {
                add(indices[host]);
            }
        }
        for (int host = 0; host < used.length; host++) {
            shared.put(indices[host], used[host]);
        }
    }

    /** Each host's PEs, in one round, or in several where -ppn starts again at the first host. */
    private List<int[]> count(Pool pool, int wanted) throws LaunchException {
        int each = spec.binding().pesPerUnit() > 0 ? binding.get().pesOfAllUnits() : mapping.pesPerHost();
        long room = each > 0 ? (long) each * pool.hostsWithSlots() : pool.slots();
        int pes = checkSize(wanted > 0 ? wanted : room);
        // Other hosts may have more sockets than this one. Each checks its own share.
        if (each == 0 || (pes > room && mapping.pesPerHost() == 0)) {
            return List.of(mapping.policy() == Policy.SPREAD ? pool.spread(pes) : pool.fill(pes));
        } else if (pes > room && !mapping.wraps()) {
            throw LaunchException.usage("at " + each + " on each host, there is room for " + room + " PEs, not " + pes
                    + ". Lower -np, or name more hosts.");
        }
        List<int[]> rounds = new ArrayList<>();
        for (long left = pes; left > 0; left -= room) {
            rounds.add(pool.fixed((int) left, each));
        }
        return rounds;
    }

    private List<Host> slotsToUse(HostList hosts, int wanted) {
        if (wanted > 0 || !spec.has(Option.DIAGNOSE)) {
            return hosts.hosts();
        }
        return hosts.hosts().stream()
                .map(host -> host.withSlots(Math.min(host.slots(), DIAGNOSIS_PES_PER_HOST), host.maxSlots()))
                .toList();
    }

    private void placeInSequence(Chosen chosen, HostList own, int[] indices, int wanted) throws LaunchException {
        List<Host> entries = chosen.entries();
        if (wanted > entries.size()) {
            throw LaunchException.usage("--map-by seq takes one entry for each PE, and finds " + entries.size()
                    + " for " + wanted + " PEs. Lower -np, or repeat hosts in the hostfile.");
        }
        for (Host entry : entries.subList(0, wanted > 0 ? wanted : entries.size())) {
            add(indices[own.indexOf(entry)]);
        }
        checkLimits();
    }

    /** Where nothing else names hosts, the rankfile does. */
    private void placeByRankfile() throws LaunchException {
        List<Rankfile.Rank> ranks = Rankfile.read(mapping.file());
        int pes = spec.pes().orElse(ranks.size());
        if (pes > ranks.size()) {
            throw LaunchException.usage(
                    mapping.file() + " has no line for PE " + ranks.size() + ". Add lines, or lower -np.");
        }
        boolean named = false;
        Chosen first = choice.of(0);
        for (int program = 0; program < spec.parts().size(); program++) {
            Chosen chosen = program == 0 ? first : choice.of(program);
            if (!chosen.source().isEmpty()) {
                named = true;
                enlist(chosen, new HostList(chosen.entries()));
            }
        }
        sources.add(mapping.file());
        for (Rankfile.Rank rank : ranks.subList(0, pes)) {
            int index = named || rank.host().relativeIndex() >= 0 ? all.indexOf(rank.host()) : all.add(rank.host());
            if (index < 0) {
                String problem = rank.host().spelling() + " " + HostChoice.lacks(first, all);
                throw LaunchException.usage(
                        String.valueOf(rank.line().refuse(problem).getMessage()));
            }
            add(index);
            cpuLists.add(rank.cpus());
        }
        checkLimits();
    }

    /** Adds a program's hosts to the job's, and returns their indices there. Slots that it shares count once. */
    private int[] enlist(Chosen chosen, HostList own) throws LaunchException {
        if (!chosen.source().isEmpty()) {
            sources.add(chosen.source());
        }
        Map<Integer, Integer> shared = usageOf(chosen);
        int[] indices = new int[own.size()];
        for (int host = 0; host < indices.length; host++) {
            indices[host] = all.add(own.get(host).withSlots(0, 0));
            if (shared.putIfAbsent(indices[host], 0) == null) {
                all.add(own.get(host));
            }
        }
        return indices;
    }

    private Map<Integer, Integer> usageOf(Chosen chosen) {
        Map<Integer, Integer> shared = usage.get(chosen.owner());
        if (shared == null) {
            shared = new HashMap<>();
            usage.put(chosen.owner(), shared);
        }
        return shared;
    }

    /** For mappings that name each PE's host, and so pay no heed to slots. */
    private void checkLimits() throws LaunchException {
        int[] counts = new int[all.size()];
        for (int pe = 0; pe < placed; pe++) {
            Host host = all.get(hostOf[pe]);
            int limit = mapping.keepsWithinSlots() ? host.slots() : host.maxSlots();
            if (++counts[hostOf[pe]] > limit) {
                throw LaunchException.usage("PE " + pe + " would be one too many on " + host.spelling()
                        + ", which takes " + limit + ". Give that host more slots.");
            }
        }
    }

    private void add(int host) {
        if (placed == hostOf.length) {
            hostOf = Arrays.copyOf(hostOf, 2 * placed + 16);
        }
        hostOf[placed++] = host;
    }

    private static int checkSize(long pes) throws LaunchException {
        if (pes > JobSpec.MAX_PES) {
            throw LaunchException.usage("a job has at most " + JobSpec.MAX_PES + " PEs, not " + pes + ". Lower -np.");
        }
        return (int) pes;
    }
}
