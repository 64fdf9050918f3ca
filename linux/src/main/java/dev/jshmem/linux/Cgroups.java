package dev.jshmem.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The limits that control groups, version 1 or 2, put on a process. An ancestor's limit counts too. */
public final class Cgroups {
    /**
     * A group that limits memory, CPU time or both.
     *
     * @param id the same for all processes of this machine that are in the group. Its path is not, since a cgroup
     *     namespace calls its own group "/"
     * @param cpuQuota in whole cores, at least 1, or {@link Integer#MAX_VALUE}
     */
    public record Group(long id, int cpuQuota) {}

    private static final long NO_LIMIT = Long.MAX_VALUE;

    private final List<String> unified = new ArrayList<>();
    private final List<String> memory = new ArrayList<>();
    private final List<String> cpu = new ArrayList<>();

    /** Reads a process's {@code cgroup} file against the hierarchies under {@code mount}. */
    Cgroups(String membership, String mount) {
        for (String line : membership.split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3) {
                continue;
            }
            List<String> controllers = List.of(fields[1].split(",", -1));
            if (fields[1].isEmpty()) {
                addWithAncestors(unified, mount, fields[2]);
            } else if (controllers.contains("memory")) {
                addWithAncestors(memory, mount + "/memory", fields[2]);
            } else if (controllers.contains("cpu")) {
                addWithAncestors(cpu, mount + "/cpu", fields[2]);
            }
        }
    }

    public static Cgroups ofThisProcess() {
        return new Cgroups(Machine.read("/proc/self/cgroup"), "/sys/fs/cgroup");
    }

    /** The bytes left under the tightest memory limit, counting file cache as free, or {@link Long#MAX_VALUE}. */
    public long availableMemoryBytes() {
        return memoryShareBytes(Map.of(), 1);
    }

    /**
     * The same, with what each group has left divided among the processes that share it.
     *
     * @param sharers their number, by {@link Group#id}
     * @param otherwise the number for any other group, which has got its limit since they were counted
     */
    public long memoryShareBytes(Map<Long, Integer> sharers, int otherwise) {
        long least = NO_LIMIT;
        for (String group : all()) {
            long limit = memoryLimit(group);
            if (limit != NO_LIMIT) {
                least = Math.min(least, headroom(group, limit) / sharers.getOrDefault(id(group), otherwise));
            }
        }
        return least;
    }

    /** The tightest CPU quota in whole cores, at least 1, or {@link Integer#MAX_VALUE}. */
    public int cpuQuota() {
        int cores = Integer.MAX_VALUE;
        for (String group : all()) {
            cores = Math.min(cores, cpuQuota(group));
        }
        return cores;
    }

    /** Those of the process's groups and their ancestors that have a limit. A namespace hides the ancestors above it. */
    public List<Group> limitingGroups() {
        List<Group> groups = new ArrayList<>();
        for (String group : all()) {
            int quota = cpuQuota(group);
            if (quota != Integer.MAX_VALUE || memoryLimit(group) != NO_LIMIT) {
                groups.add(new Group(id(group), quota));
            }
        }
        return groups;
    }

    private List<String> all() {
        List<String> groups = new ArrayList<>(unified);
        groups.addAll(memory);
        groups.addAll(cpu);
        return groups;
    }

    private int cpuQuota(String group) {
        long cores = NO_LIMIT;
        if (unified.contains(group)) {
            String max = Machine.read(group + "/cpu.max");
            cores = cores(max, max.substring(max.indexOf(' ') + 1));
        } else if (cpu.contains(group)) {
            cores = cores(Machine.read(group + "/cpu.cfs_quota_us"), Machine.read(group + "/cpu.cfs_period_us"));
        }
        return Math.clamp(cores, 1, Integer.MAX_VALUE);
    }

    private static long cores(String quota, String period) {
        return Machine.field(quota, "", NO_LIMIT) / Machine.field(period, "", 1);
    }

    private long memoryLimit(String group) {
        if (cpu.contains(group)) {
            return NO_LIMIT;
        }
        String file = unified.contains(group) ? "/memory.max" : "/memory.limit_in_bytes";
        long limit = Machine.field(Machine.read(group + file), "", NO_LIMIT);
        return limit < NO_LIMIT / 2 ? limit : NO_LIMIT; // version 1 writes "none" as a huge number
    }

    private long headroom(String group, long limit) {
        boolean isUnified = unified.contains(group);
        String stat = Machine.read(group + "/memory.stat");
        String prefix = isUnified ? "" : "total_";
        long cache =
                Machine.field(stat, prefix + "inactive_file ", 0) + Machine.field(stat, prefix + "active_file ", 0);
        String usage = Machine.read(group + (isUnified ? "/memory.current" : "/memory.usage_in_bytes"));
        return Math.max(0, limit - Machine.field(usage, "", 0) + cache);
    }

    /** Every mount of a hierarchy shows a group with the same device and inode. */
    private static long id(String group) {
        try {
            Path directory = Path.of(group);
            return Long.reverse((Long) Files.getAttribute(directory, "unix:dev"))
                    ^ (Long) Files.getAttribute(directory, "unix:ino");
        } catch (IOException removed) {
            return 0;
        }
    }

    private static void addWithAncestors(List<String> groups, String mount, String path) {
        for (String rest = path; rest.length() > 1; rest = rest.substring(0, Math.max(0, rest.lastIndexOf('/')))) {
            groups.add(mount + rest);
        }
        groups.add(mount);
    }
}
