package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Open MPI's file that gives each PE a host and CPUs, in lines such as {@code rank 1=birch slot=0:0-1}. */
public final class Rankfile {
    /** What a line says of its PE. It may leave out the CPUs. */
    public record Rank(Host host, CpuList cpus, TextFile.Line line) {}

    private static final Pattern LINE = Pattern.compile("(?i)rank ?([0-9]{1,7}) ?= ?(\\S+)(?: slots? ?= ?(.+))?");

    private Rankfile() {}

    /** Returns a rank for each PE, in order. */
    public static List<Rank> read(String path) throws LaunchException {
        TreeMap<Integer, Rank> ranks = new TreeMap<>();
        try {
            Comments.forEachEntry(path, "rankfile", (entry, line) -> add(entry, line, ranks));
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
        int missing = 0;
        while (ranks.containsKey(missing)) {
            missing++;
        }
        if (ranks.isEmpty() || missing < ranks.size()) {
            throw LaunchException.usage(
                    path + " has no line for PE " + missing + ". Add one, as in: rank " + missing + "=node1 slot=0.");
        }
        return List.copyOf(ranks.values());
    }

    private static void add(String text, TextFile.Line line, Map<Integer, Rank> ranks) {
        Matcher fields = LINE.matcher(text);
        List<Host> hosts = fields.matches() ? HostSyntax.parse(fields.group(2), new HashSet<>()) : List.of();
        if (hosts.size() != 1 || hosts.getFirst().counted()) {
            throw new IllegalArgumentException("write one PE and one host, as in: rank 0=node1 slot=0-3");
        }
        CpuList cpus = fields.group(3) == null ? CpuList.NONE : CpuList.parse(fields.group(3));
        if (ranks.put(Integer.valueOf(fields.group(1)), new Rank(hosts.getFirst(), cpus, line)) != null) {
            throw new IllegalArgumentException("rank " + fields.group(1) + " has a line already. Keep one");
        }
    }
}
