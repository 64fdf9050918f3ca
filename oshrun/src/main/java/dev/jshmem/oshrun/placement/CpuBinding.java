package dev.jshmem.oshrun.placement;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.BindingSpec;
import dev.jshmem.oshrun.options.CpuLevel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Gives each PE its CPUs on one host, as {@code --bind-to} and {@code --map-by} ask. */
public final class CpuBinding {
    private final BindingSpec spec;
    private final CpuTree tree;

    public CpuBinding(BindingSpec spec, CpuTree tree) {
        this.spec = spec;
        this.tree = tree;
    }

    /** The PEs of a job that has no -np. The JVM's count of processors knows of a CPU quota. */
    public int defaultPes(int processors) {
        return spec.pesPerUnit() > 0
                ? spec.pesPerUnit() * tree.units(spec.mapLevel()).size()
                : Math.max(1, Math.min(tree.units(smallestUnit()).size(), processors) / Math.max(1, spec.width()));
    }

    /** Each PE's CPUs. The result is empty if PEs stay unbound: because they should, or for want of CPUs. */
    public List<BitSet> cpus(int pes) throws LaunchException {
        List<BitSet> groups = tree.units(spec.mapLevel());
        if (spec.pesPerUnit() > 0 && pes > spec.pesPerUnit() * groups.size()) {
            throw LaunchException.usage("--map-by " + spec.mapText() + " has room for "
                    + spec.pesPerUnit() * groups.size() + " PEs here, not " + pes + ". Lower -np.");
        } else if (spec.bindLevel() == CpuLevel.HOST) {
            return List.of();
        } else if (spec.bindLevel() == null
                && spec.mapLevel() == CpuLevel.HOST
                && spec.width() == 0
                && !spec.byThread()) {
            return pes == 1 && spec.isRequested() ? groups : tree.divide(pes);
        }
        List<List<BitSet>> smallest = new ArrayList<>();
        for (BitSet group : groups) {
            smallest.add(tree.units(smallestUnit(), group));
        }
        int[] groupOf = deal(smallest, pes);
        int[] members = new int[groups.size()];
        for (int group : groupOf) {
            members[group]++;
        }
        boolean mayShare = spec.bindLevel() == CpuLevel.SOCKET || spec.bindLevel() == CpuLevel.NUMA;
        int[] used = new int[groups.size()];
        List<BitSet> result = new ArrayList<>();
        for (int group : groupOf) {
            List<BitSet> own = smallest.get(group);
            int count = spec.width() > 0
                    ? spec.width()
                    : spec.bindLevel() != null ? 1 : Math.max(1, own.size() / members[group]);
            if (used[group] + count > own.size()) {
                if (!mayShare || count > own.size()) {
                    return List.of();
                }
                used[group] = 0;
            }
            BitSet cpus = CpuTree.union(own.subList(used[group], used[group] + count));
            used[group] += count;
            result.add(spec.bindLevel() == null ? cpus : CpuTree.union(tree.units(spec.bindLevel(), cpus)));
        }
        return result;
    }

    /** The group of each PE: in blocks for ppr, and else in turn, passing over those that are full while any is not. */
    private int[] deal(List<List<BitSet>> smallest, int pes) {
        int[] groupOf = new int[pes];
        int[] dealt = new int[smallest.size()];
        for (int pe = 0, next = 0; pe < pes; pe++, next++) {
            for (int tries = 0; tries < dealt.length; tries++, next++) {
                int group = next % dealt.length;
                if ((dealt[group] + 1) * Math.max(1, spec.width())
                        <= smallest.get(group).size()) {
                    break;
                }
            }
            groupOf[pe] = spec.pesPerUnit() > 0 ? pe / spec.pesPerUnit() : next % dealt.length;
            dealt[groupOf[pe]]++;
        }
        return groupOf;
    }

    private CpuLevel smallestUnit() {
        return spec.byThread() || spec.bindLevel() == CpuLevel.HWTHREAD ? CpuLevel.HWTHREAD : CpuLevel.CORE;
    }
}
