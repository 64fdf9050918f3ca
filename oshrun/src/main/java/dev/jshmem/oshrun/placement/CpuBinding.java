package dev.jshmem.oshrun.placement;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.BindingSpec;
import dev.jshmem.oshrun.options.CpuLevel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Gives each PE its CPUs on one host, as {@code --bind-to} and {@code --map-by} ask. */
public final class CpuBinding {
    /** Makes the binding only if it is needed: a list of cores need not fit a host that runs no PE. */
    record Source(BindingSpec spec, CpuTree tree) {
        CpuBinding get() throws LaunchException {
            return new CpuBinding(spec, tree);
        }
    }

    private final BindingSpec spec;
    private final CpuTree whole;

    /** The part of it that {@code --cpu-set} leaves. */
    private final CpuTree tree;

    public CpuBinding(BindingSpec spec, CpuTree whole) throws LaunchException {
        this.spec = spec;
        this.whole = whole;
        tree = spec.cpuSet().isEmpty() ? whole : whole.restrictedTo(resolve(spec.cpuSet()));
    }

    /** The PEs of a job that has no -np. The JVM's count of processors knows of a CPU quota. */
    public int defaultPes(int processors) {
        return spec.pesPerUnit() > 0
                ? pesOfAllUnits()
                : Math.max(1, Math.min(tree.units(smallestUnit()).size(), processors) / Math.max(1, spec.width()));
    }

    /** What {@code ppr:N:UNIT} comes to on this host, or 0. */
    int pesOfAllUnits() {
        return spec.pesPerUnit() * tree.units(spec.mapLevel()).size();
    }

    /**
     * The CPUs of each of this host's PEs. An empty set leaves a PE unbound: because it should be, or for want of CPUs.
     *
     * @param listed for each PE, the cores that a rankfile gives it; or no list at all
     */
    public List<BitSet> cpus(int pes, List<CpuList> listed) throws LaunchException {
        List<CpuList> lists = listed.isEmpty() ? spec.ordered() : listed;
        if (lists.isEmpty()) {
            List<BitSet> shares = shares(pes);
            return shares.isEmpty() ? Collections.nCopies(pes, resolve(spec.cpuSet())) : shares;
        } else if (lists.size() < pes) {
            throw LaunchException.usage("the ordered list '" + spec.cpuSet().text() + "' has too few cores for the "
                    + pes + " PEs on " + Machine.hostName() + ". Lengthen it, or lower -np.");
        }
        List<BitSet> cpus = new ArrayList<>();
        boolean unbound = spec.bindLevel() == CpuLevel.HOST && !listed.isEmpty();
        for (CpuList list : lists.subList(0, pes)) {
            cpus.add(resolve(list.isEmpty() || unbound ? spec.cpuSet() : list));
        }
        return cpus;
    }

    /** Tells the user if the options ask for more CPUs than this host has for that many PEs. */
    public void noteShortage(int pes) throws LaunchException {
        if (spec.isRequested() && spec.ordered().isEmpty() && shares(pes).isEmpty()) {
            Notes.print("the PEs are not bound, since the CPUs that this job may use on " + Machine.hostName()
                    + " are too few.");
        }
    }

    /** A line for {@code --report-bindings}. */
    public String describe(int pe, BitSet cpus) {
        return "oshrun: PE " + pe + " on " + Machine.hostName()
                + (cpus.isEmpty() ? " is not bound" : " is bound to " + whole.describe(cpus));
    }

    private BitSet resolve(CpuList list) throws LaunchException {
        return whole.resolve(list, spec.byThread() ? CpuLevel.HWTHREAD : CpuLevel.CORE);
    }

    /** Empty if PEs get no CPUs of their own. */
    private List<BitSet> shares(int pes) throws LaunchException {
        List<BitSet> groups = tree.units(spec.mapLevel());
        if (spec.pesPerUnit() > 0 && pes > spec.pesPerUnit() * groups.size()) {
            throw LaunchException.usage(
                    "--map-by " + spec.mapText() + " has room for " + spec.pesPerUnit() * groups.size() + " PEs on "
                            + Machine.hostName() + ", not " + pes + ". Lower -np.");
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
        boolean mayShare = spec.bindLevel() != null && spec.bindLevel().compareTo(CpuLevel.CORE) < 0;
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

    /** The group of each PE: for ppr one after another, and else in turn, passing over those that are full while any is not. */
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
        if (spec.inBlocks()) {
            Arrays.sort(groupOf);
        } else if (spec.pesPerUnit() > 0) {
            return Turns.over(dealt);
        }
        return groupOf;
    }

    private CpuLevel smallestUnit() {
        return spec.byThread() || spec.bindLevel() == CpuLevel.HWTHREAD ? CpuLevel.HWTHREAD : CpuLevel.CORE;
    }
}
