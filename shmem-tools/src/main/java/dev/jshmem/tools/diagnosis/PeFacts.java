package dev.jshmem.tools.diagnosis;

import com.sun.management.OperatingSystemMXBean;
import dev.jshmem.linux.Cgroups;
import dev.jshmem.linux.Machine;
import java.io.File;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.BitSet;

/**
 * What one PE runs on, and under which limits. {@link Long#MAX_VALUE} means that there is none, or that the PE's
 * privileges lift it.
 *
 * @param cpus those that it may run on
 * @param cgroupMemoryBytes the limit, if it is less than the host's memory
 */
record PeFacts(
        String jdk,
        String system,
        int onlineCpus,
        BitSet cpus,
        boolean hasRdmaDevice,
        long openFiles,
        long processes,
        long lockedBytes,
        long addressSpaceBytes,
        long fileBytes,
        long cgroupMemoryBytes,
        long cpuQuota)
        implements Serializable {

    static PeFacts ofThisPe() {
        String[] rdmaDevices = new File("/sys/class/infiniband").list();
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        int quota = Cgroups.ofThisProcess().cpuQuota();
        return new PeFacts(
                System.getProperty("java.vendor") + " " + Runtime.version(),
                "Linux " + System.getProperty("os.version") + " on " + System.getProperty("os.arch"),
                Machine.onlineCpus(),
                Machine.allowedCpus(),
                rdmaDevices != null && rdmaDevices.length > 0,
                Machine.limit(Machine.RLIMIT_NOFILE),
                limit(Machine.RLIMIT_NPROC, Machine.CAP_SYS_RESOURCE),
                limit(Machine.RLIMIT_MEMLOCK, Machine.CAP_IPC_LOCK),
                Machine.limit(Machine.RLIMIT_AS),
                Machine.limit(Machine.RLIMIT_FSIZE),
                memory < Machine.totalMemoryBytes() ? memory : Long.MAX_VALUE,
                quota == Integer.MAX_VALUE ? Long.MAX_VALUE : quota);
    }

    /** It leaves out the number of processes, which follows a host's exact memory and would set equal hosts apart. */
    String describe() {
        return Amounts.count(onlineCpus, "CPU") + ", " + system + ", JDK " + jdk + ", open files "
                + Amounts.limit(openFiles) + ", locked memory " + Amounts.bytes(lockedBytes);
    }

    private static long limit(int resource, int liftingCapability) {
        return Machine.hasCapability(liftingCapability) ? Long.MAX_VALUE : Machine.limit(resource);
    }
}
