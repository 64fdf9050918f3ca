package dev.jshmem.oshrun.local;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.options.DebugSpec;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ProgramSpec;
import dev.jshmem.oshrun.placement.CpuBinding;
import dev.jshmem.oshrun.placement.CpuTree;
import dev.jshmem.oshrun.placement.Placement;
import dev.jshmem.oshrun.program.Application;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each PE of a job on this host runs, and where. */
public final class LocalPlan {
    /** bin/oshjava turns this into the agent that holds a JVM. */
    private static final String HOLD_VARIABLE = "JSHMEM_HOLD";

    private final JobSpec spec;
    private final List<PeCommand> programs = new ArrayList<>();
    private final List<PeCommand> ofEachPe = new ArrayList<>();
    private final List<BitSet> cpus;
    private final @Nullable File taskset;

    public LocalPlan(JobSpec spec, Placement placement, Path home, CpuTree tree) throws LaunchException, IOException {
        this.spec = spec;
        int pes = placement.pes();
        spec.debugging().check(pes);
        CpuBinding binding = new CpuBinding(spec.binding(), tree);
        List<BitSet> wanted = binding.cpus(pes, placement.cpuLists());
        boolean binds = !Collections.nCopies(pes, new BitSet()).equals(wanted);
        taskset = binds ? Application.find("taskset", System.getenv()) : null;
        cpus = taskset == null ? Collections.nCopies(pes, new BitSet()) : wanted;
        for (ProgramSpec part : spec.parts()) {
            Map<String, String> environment = spec.environmentOf(part);
            if (spec.has(Option.HOLD)) {
                environment.put(HOLD_VARIABLE, "1");
            }
            if (spec.has(Option.HOLD) || spec.has(Option.DEBUG)) {
                DebugSpec.lengthenTimeouts(environment);
            }
            Application application = Application.of(part);
            programs.add(new PeCommand(application.command(home, null, environment), environment, part.directory()));
            ofEachPe.addAll(Collections.nCopies(part.pes().orElse(pes), programs.getLast()));
        }
        boolean asked = spec.binding().isRequested()
                || spec.binding().choosesCpus()
                || !placement.cpuLists().isEmpty();
        if (binds && taskset == null && asked) {
            Notes.print("the PEs are not bound, since taskset is missing. Install util-linux.");
        } else if (placement.cpuLists().isEmpty()) {
            binding.noteShortage(pes);
        }
        for (int pe = 0; pe < pes && spec.has(Option.REPORT_BINDINGS); pe++) {
            System.err.println(binding.describe(pe, cpus.get(pe)));
        }
    }

    int size() {
        return ofEachPe.size();
    }

    PeCommand command(int pe) {
        PeCommand program = ofEachPe.get(pe);
        List<String> words = new ArrayList<>();
        if (taskset != null && !cpus.get(pe).isEmpty()) {
            // A JVM that is bound before it starts sizes its collector and its pools for the cores that it has.
            words.addAll(List.of(taskset.getPath(), "-c", PeSets.ranges(cpus.get(pe))));
        }
        words.addAll(program.words());
        Map<String, String> environment = new HashMap<>(program.environment());
        spec.debugging().addTo(environment, pe, spec.has(Option.HOLD));
        return new PeCommand(words, environment, program.directory());
    }

    public String describe() {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < programs.size(); index++) {
            PeCommand program = programs.get(index);
            File directory = program.directory();
            text.append("# oshrun itself starts "
                            + spec.parts().get(index).pes().orElse(size()) + " of these on this host:\n")
                    .append(directory == null ? "" : ShellWords.join(List.of("cd", directory.getPath())) + " && ")
                    .append(ShellWords.join(program.environment(), program.words()))
                    .append('\n');
        }
        return text.toString();
    }
}
