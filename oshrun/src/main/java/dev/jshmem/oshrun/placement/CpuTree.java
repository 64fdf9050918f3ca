package dev.jshmem.oshrun.placement;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Numbers;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.CpuLevel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CPUs that this process may use, as a tree: sockets, their NUMA nodes, cores and hardware threads. */
public final class CpuTree {
    private static final String ALLOWED = "Cpus_allowed_list:";
    private static final String SYSTEM = "/sys/devices/system";
    private static final List<CpuLevel> BELOW_HOST =
            List.of(CpuLevel.SOCKET, CpuLevel.NUMA, CpuLevel.CORE, CpuLevel.HWTHREAD);

    /** For each level its units, neighbours together. */
    private final List<List<BitSet>> units = new ArrayList<>();

    private final String system;

    /** Read when first needed, since few jobs ask for them. */
    private @Nullable List<BitSet> caches;

    /** Reads a tree like /sys/devices/system. Where that says nothing, a CPU counts as a core. */
    CpuTree(BitSet allowed, String system) {
        this.system = system;
        List<BitSet> nodes = new ArrayList<>();
        BitSet online = readList(system + "/node/online");
        for (int node = online.nextSetBit(0); node >= 0; node = online.nextSetBit(node + 1)) {
            nodes.add(readList(system + "/node/node" + node + "/cpulist"));
        }
        units.add(List.of(allowed));
        for (CpuLevel level : BELOW_HOST) {
            units.add(split(units.getLast(), level, nodes));
        }
    }

    public static CpuTree ofThisHost() {
        String status = Machine.read("/proc/self/status");
        int start = status.indexOf(ALLOWED) + ALLOWED.length();
        if (start < ALLOWED.length()) {
            BitSet all = new BitSet();
            all.set(0, Runtime.getRuntime().availableProcessors());
            return new CpuTree(all, SYSTEM);
        }
        return new CpuTree(parseList(status.substring(start, status.indexOf('\n', start))), SYSTEM);
    }

    List<BitSet> units(CpuLevel level) {
        if (level != CpuLevel.L3CACHE) {
            return units.get(BELOW_HOST.indexOf(level) + 1);
        }
        if (caches == null) {
            caches = split(units(CpuLevel.NUMA), level, List.of());
        }
        return caches;
    }

    /** The tree of some of these CPUs. */
    CpuTree restrictedTo(BitSet cpus) {
        return new CpuTree(cpus, system);
    }

    /**
     * The CPUs that a list names.
     *
     * @param smallest what the list counts: cores or hardware threads
     */
    BitSet resolve(CpuList list, CpuLevel smallest) throws LaunchException {
        BitSet cpus = new BitSet();
        for (CpuList.Group group : list.groups()) {
            CpuLevel within = group.perSocket() ? CpuLevel.SOCKET : CpuLevel.HOST;
            for (BitSet whole : pick(units(within), group.sockets(), list, "socket")) {
                String unit = smallest == CpuLevel.CORE ? "core" : "hardware thread";
                cpus.or(union(pick(units(smallest, whole), group.cores(), list, unit)));
            }
        }
        return cpus;
    }

    /** The units that have CPUs in {@code cpus}. */
    List<BitSet> units(CpuLevel level, BitSet cpus) {
        List<BitSet> touched = new ArrayList<>();
        for (BitSet unit : units(level)) {
            if (unit.intersects(cpus)) {
                touched.add(unit);
            }
        }
        return touched;
    }

    /**
     * Gives each PE equally many of the largest units of which there are enough, all from one unit of the level above.
     * The result is empty if even hardware threads are too few, or if one PE would get everything.
     */
    public List<BitSet> divide(int pes) {
        List<BitSet> parents = units(CpuLevel.HOST);
        for (CpuLevel level : BELOW_HOST) {
            if (pes > 1 && units(level).size() >= pes) {
                List<List<BitSet>> families = new ArrayList<>();
                for (BitSet parent : parents) {
                    families.add(units(level, parent));
                }
                return share(families, pes, units(level).size() / pes);
            }
            parents = units(level);
        }
        return List.of();
    }

    /** Such as "CPUs 0-1,8-9 (socket 0, NUMA node 0)". Units are counted within the CPUs that the job may use. */
    public String describe(BitSet cpus) {
        return (cpus.cardinality() == 1 ? "CPU " : "CPUs ") + PeSets.ranges(cpus) + " (socket "
                + numbers(CpuLevel.SOCKET, cpus) + ", NUMA node " + numbers(CpuLevel.NUMA, cpus) + ")";
    }

    /** The same for all of them. */
    public String describeAll() {
        return describe(units(CpuLevel.HOST).getFirst());
    }

    static BitSet union(List<BitSet> sets) {
        BitSet all = new BitSet();
        for (BitSet set : sets) {
            all.or(set);
        }
        return all;
    }

    /** Parses the kernel's notation, such as {@code 0-3,8}. */
    static BitSet parseList(String text) {
        return text.isBlank() ? new BitSet() : Numbers.ranges(text.strip(), Integer.MAX_VALUE - 1);
    }

    /** Spreads the PEs over the families, so that all memory controllers are used, and numbers them family by family. */
    private static List<BitSet> share(List<List<BitSet>> families, int pes, int width) {
        int[] counts = new int[families.size()];
        for (int pe = 0; pe < pes; pe++) {
            int roomiest = 0;
            int mostRoom = 0;
            for (int family = 0; family < counts.length; family++) {
                int room = families.get(family).size() - counts[family] * width;
                if (room > mostRoom) {
                    mostRoom = room;
                    roomiest = family;
                }
            }
            if (mostRoom < width) {
                return share(families, pes, width - 1);
            }
            counts[roomiest]++;
        }
        List<BitSet> shares = new ArrayList<>();
        for (int family = 0; family < counts.length; family++) {
            for (int index = 0; index < counts[family]; index++) {
                shares.add(union(families.get(family).subList(index * width, (index + 1) * width)));
            }
        }
        return shares;
    }

    /** No indices mean all. */
    private static List<BitSet> pick(List<BitSet> units, BitSet indices, CpuList list, String unit)
            throws LaunchException {
        if (indices.length() > units.size()) {
            throw LaunchException.usage(
                    "'" + list.text() + "' names " + unit + " " + (indices.length() - 1) + ", but on "
                            + Machine.hostName() + " the last that this job may use is " + (units.size() - 1)
                            + ". They count from 0 within the job's CPUs.");
        }
        return indices.isEmpty() ? units : indices.stream().mapToObj(units::get).toList();
    }

    private List<BitSet> split(List<BitSet> wholes, CpuLevel level, List<BitSet> nodes) {
        List<BitSet> parts = new ArrayList<>();
        for (BitSet whole : wholes) {
            for (BitSet left = (BitSet) whole.clone(); !left.isEmpty(); left.andNot(parts.getLast())) {
                int cpu = left.nextSetBit(0);
                BitSet part = siblings(level, cpu, nodes, left);
                part.set(cpu);
                part.and(left);
                parts.add(part);
            }
        }
        return parts;
    }

    private String numbers(CpuLevel level, BitSet cpus) {
        BitSet numbers = new BitSet();
        for (int index = 0; index < units(level).size(); index++) {
            numbers.set(index, units(level).get(index).intersects(cpus));
        }
        return PeSets.ranges(numbers);
    }

    private BitSet siblings(CpuLevel level, int cpu, List<BitSet> nodes, BitSet left) {
        String directory = system + "/cpu/cpu" + cpu;
        return switch (level) {
            case SOCKET -> readList(directory + "/topology/core_siblings_list");
            case CORE -> readList(directory + "/topology/thread_siblings_list");
            case HWTHREAD -> new BitSet();
            // The kernel lists the two caches of level 1 first.
            case L3CACHE -> holding(cpu, List.of(readList(directory + "/cache/index3/shared_cpu_list")), left);
            case NUMA, HOST -> holding(cpu, nodes, left);
        };
    }

    /** A copy of the set that has the CPU, or else of {@code left}. */
    private static BitSet holding(int cpu, List<BitSet> sets, BitSet left) {
        for (BitSet set : sets) {
            if (set.get(cpu)) {
                return (BitSet) set.clone();
            }
        }
        return (BitSet) left.clone();
    }

    private static BitSet readList(String path) {
        return parseList(Machine.read(path));
    }
}
