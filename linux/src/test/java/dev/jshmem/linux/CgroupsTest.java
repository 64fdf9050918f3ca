package dev.jshmem.linux;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files stand in for the kernel's. */
class CgroupsTest {
    @TempDir
    private Path mount;

    @Test
    void aGroupIsKnownByItsDirectoryAndNotByItsPath() throws IOException {
        write("first/memory.max", "1000");
        write("second/memory.max", "1000");
        List<Cgroups.Group> inFirstNamespace = new Cgroups("0::/", mount + "/first").limitingGroups();
        assertNotEquals(inFirstNamespace, new Cgroups("0::/", mount + "/second").limitingGroups());
        assertEquals(inFirstNamespace, new Cgroups("0::/first", mount.toString()).limitingGroups());
    }

    @Test
    void eachLimitIsDividedAmongThoseThatShareIt() throws IOException {
        write("job/memory.max", "9000");
        write("job/memory.current", "1500");
        write("job/memory.stat", "inactive_file 300\nactive_file 200");
        write("job/step/memory.max", "max");
        write("job/step/task/memory.max", "3000");
        write("job/step/task/cpu.max", "250000 100000");
        Cgroups cgroups = new Cgroups("0::/job/step/task", mount.toString());
        List<Cgroups.Group> groups = cgroups.limitingGroups();
        assertEquals(
                List.of(2, Integer.MAX_VALUE),
                groups.stream().map(Cgroups.Group::cpuQuota).toList());
        long task = groups.get(0).id();
        long job = groups.get(1).id();
        assertEquals(3000, cgroups.memoryShareBytes(Map.of(task, 1, job, 2), 100));
        assertEquals(2000, cgroups.memoryShareBytes(Map.of(task, 1, job, 4), 100));
        assertEquals(80, cgroups.memoryShareBytes(Map.of(task, 1), 100));
    }

    @Test
    void version1HasAHierarchyForEachController() throws IOException {
        write("memory/memory.limit_in_bytes", "9223372036854771712");
        write("memory/box/memory.limit_in_bytes", "4000");
        write("memory/box/memory.usage_in_bytes", "1000");
        write("cpu/cpu.cfs_quota_us", "-1");
        write("cpu/box/cpu.cfs_quota_us", "50000");
        write("cpu/box/cpu.cfs_period_us", "100000");
        Cgroups cgroups = new Cgroups("4:memory:/box\n3:cpu,cpuacct:/box", mount.toString());
        assertEquals(2, cgroups.limitingGroups().size());
        assertEquals(3000, cgroups.availableMemoryBytes());
        assertEquals(1, cgroups.cpuQuota());
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(mount.resolve(file).getParent());
        Files.writeString(mount.resolve(file), text + "\n");
    }
}
