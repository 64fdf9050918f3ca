package dev.jshmem.oshrun.placement;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.hosts.Host;
import dev.jshmem.oshrun.hosts.HostList;
import dev.jshmem.oshrun.hosts.ThisHost;
import dev.jshmem.oshrun.options.JobSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The host of every PE of a job. Whichever launcher starts them puts them there. */
public final class Placement {
    private final List<Host> hosts;
    private final int thisHost;
    private final int[] hostOf;
    private final int[] counts;
    private final List<CpuList> cpuLists;
    private final List<String> sources;

    /**
     * Refuses a host with too many PEs.
     *
     * @param hosts all that the job may use
     * @param sources the options, files and variables that name them
     */
    Placement(HostList hosts, int[] hostOf, List<CpuList> cpuLists, List<String> sources) throws LaunchException {
        this.hosts = hosts.hosts();
        thisHost = hosts.thisHost();
        this.hostOf = hostOf;
        this.cpuLists = List.copyOf(cpuLists);
        this.sources = sources;
        counts = new int[hosts.size()];
        for (int host : hostOf) {
            counts[host]++;
        }
        if (mostPesOnAHost() > JobSpec.MAX_PES_PER_HOST) {
            throw LaunchException.usage("one host takes at most " + JobSpec.MAX_PES_PER_HOST + " PEs, not "
                    + mostPesOnAHost() + ". Lower -np, or name more hosts.");
        }
    }

    public int pes() {
        return hostOf.length;
    }

    /** Some may have no PE. */
    public List<Host> hosts() {
        return hosts;
    }

    /** An index into {@link #hosts()}. */
    public int hostOf(int pe) {
        return hostOf[pe];
    }

    public int pesOn(int host) {
        return counts[host];
    }

    public boolean isThisHost(int host) {
        return host == thisHost;
    }

    /** For each PE the cores that a rankfile gives it. Without a rankfile the list is empty. */
    public List<CpuList> cpuLists() {
        return cpuLists;
    }

    /** Whether any PE is on another host. */
    public boolean remote() {
        return thisHost < 0 || counts[thisHost] < pes();
    }

    public int mostPesOnAHost() {
        int most = 0;
        for (int count : counts) {
            most = Math.max(most, count);
        }
        return most;
    }

    /** A host's name as it means the same on every host, which "localhost" does not. */
    public String nameOf(int host) {
        Host entry = hosts.get(host);
        return ThisHost.isLoopback(entry.name()) ? Machine.hostName() : entry.spelling();
    }

    /** The lines of {@code --display-allocation}. */
    public List<String> describeHosts() {
        List<String> lines = new ArrayList<>(List.of("The job's hosts" + from() + ":"));
        for (int host = 0; host < counts.length; host++) {
            Host entry = hosts.get(host);
            lines.add("  " + nameOf(host) + " slots=" + entry.slots()
                    + (entry.maxSlots() == Host.UNLIMITED ? "" : " max_slots=" + entry.maxSlots()));
        }
        return lines;
    }

    /** The lines of {@code --display-map}. */
    public List<String> describeMap() {
        StringJoiner[] ranges = new StringJoiner[counts.length];
        for (int first = 0, end; first < pes(); first = end) {
            int host = hostOf[first];
            end = endOfRun(first);
            ranges[host] = ranges[host] == null ? new StringJoiner(",") : ranges[host];
            ranges[host].add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
        }
        List<String> lines = new ArrayList<>();
        for (int host = 0; host < counts.length; host++) {
            if (counts[host] > 0) {
                lines.add("  " + nameOf(host) + (counts[host] == 1 ? ": PE " : ": PEs ") + ranges[host]
                        + (counts[host] > hosts.get(host).slots() ? " (more than its slots)" : ""));
            }
        }
        lines.addFirst("The job's map: " + pes() + (pes() == 1 ? " PE on " : " PEs on ") + lines.size()
                + (lines.size() == 1 ? " host" : " hosts") + from() + ":");
        return lines;
    }

    /** The first PE after {@code pe} that is on another host, or the job's size. */
    public int endOfRun(int pe) {
        int end = pe + 1;
        while (end < pes() && hostOf[end] == hostOf[pe]) {
            end++;
        }
        return end;
    }

    private String from() {
        return sources.isEmpty() ? "" : ", from " + String.join(", ", sources);
    }
}
