package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Slurm allocation's nodes and slots. */
final class SlurmVariables {
    static final String NODES = "SLURM_JOB_NODELIST";

    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String CPUS = "SLURM_JOB_CPUS_PER_NODE";

    private SlurmVariables() {}

    /** A node has a slot for each of its tasks, but no more than its CPUs suffice for. */
    static List<Host> hosts(Map<String, String> environment, int cpusPerPe) throws LaunchException {
        HostEntries nodes = new HostEntries();
        nodes.addList(environment.getOrDefault(NODES, ""), NODES);
        int size = nodes.hosts().size();
        List<Integer> tasks = perNode(environment, TASKS, size);
        List<Integer> cpus = cpusPerPe > 1 && environment.containsKey(CPUS) ? perNode(environment, CPUS, size) : null;
        List<Host> hosts = new ArrayList<>();
        for (Host node : nodes.hosts()) {
            int index = hosts.size();
            int room = cpus == null ? Host.UNLIMITED : Math.max(1, cpus.get(index) / cpusPerPe);
            hosts.add(new Host(node.spelling(), Math.min(tasks.get(index), room)));
        }
        return hosts;
    }

    /** Reads a list such as {@code 4(x2),1}. Nodes beyond its end have 0. */
    private static List<Integer> perNode(Map<String, String> environment, String variable, int nodes)
            throws LaunchException {
        String list = environment.getOrDefault(variable, "");
        Pattern group = Pattern.compile("([0-9]{1,6})(?:\\(x([0-9]{1,6})\\))?");
        List<Integer> counts = new ArrayList<>();
        for (String text : list.split(",", -1)) {
            Matcher run = group.matcher(text);
            int repeats = run.matches() && run.group(2) != null ? Integer.parseInt(run.group(2)) : 1;
            if (!run.matches() || counts.size() + repeats > nodes) {
                throw LaunchException.usage(variable + " is " + TextFile.quoted(list) + ", not a list such as"
                        + " 4(x2),1 for the " + nodes + " in " + NODES + "." + Allocation.remedy(NODES));
            }
            counts.addAll(Collections.nCopies(repeats, Integer.valueOf(run.group(1))));
        }
        counts.addAll(Collections.nCopies(nodes - counts.size(), 0));
        return counts;
    }
}
