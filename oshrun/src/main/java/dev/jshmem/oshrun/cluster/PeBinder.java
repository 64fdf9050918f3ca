package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.ArgumentParser;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.MappingSpec.Policy;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.placement.CpuBinding;
import dev.jshmem.oshrun.placement.CpuTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Runs on a PE's host before the PE, for bin/jshmem-bind, and prints the PE's CPUs. Only there are the CPUs known. */
public final class PeBinder {
    private PeBinder() {}

    /** Takes the PE's number and the job's {@link BindingTable}. */
    public static void main(String[] arguments) throws IOException {
        int pe = Integer.parseInt(arguments[0]);
        try {
            System.out.println(PeSets.ranges(cpus(pe, BindingTable.decode(arguments[1], pe), CpuTree.ofThisHost())));
        } catch (LaunchException e) {
            System.err.println("oshrun: PE " + pe + " cannot be bound: " + e.withoutHint());
            System.exit(e.status());
        }
    }

    private static BitSet cpus(int pe, BindingTable row, CpuTree tree) throws LaunchException {
        List<String> words = new ArrayList<>(row.options());
        words.add("program");
        JobSpec spec = ArgumentParser.parse(words);
        if (spec.has(Option.QUIET)) {
            Notes.silence();
        }
        CpuBinding binding = new CpuBinding(spec.binding(), tree);
        List<CpuList> listed =
                spec.mapping().policy() == Policy.RANKFILE ? Collections.nCopies(row.pes(), row.cpus()) : List.of();
        BitSet cpus = binding.cpus(row.pes(), listed).get(row.index());
        if (row.index() == 0 && listed.isEmpty()) {
            binding.noteShortage(row.pes());
        }
        if (spec.has(Option.REPORT_BINDINGS)) {
            System.err.println(binding.describe(pe, cpus)
                    + (cpus.isEmpty() ? " by oshrun, and may use " + tree.describeAll() : ""));
        }
        return cpus;
    }
}
