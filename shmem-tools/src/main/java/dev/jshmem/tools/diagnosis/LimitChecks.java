package dev.jshmem.tools.diagnosis;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.spml.Routes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the limits of one host that will hurt. A diagnosis runs few PEs, so the limits are judged against a full job,
 * which has a PE on every CPU.
 */
final class LimitChecks {
    /** What a PE or a launcher has open before it has any peers. */
    private static final int BASE_FILES = 32;

    /** A launcher holds two output streams and a connection for each PE of its host. */
    private static final int LAUNCHER_FILES_PER_PE = 3;

    private static final int THREADS_PER_PE = 35;

    /** A quarter of this is the PE's Java heap. */
    private static final long LEAST_MEMORY_PER_PE_BYTES = 256 << 20;

    private static final String SLURM_REMEDY =
            " Under Slurm, also give srun --propagate=NONE if the login node's is lower.";

    private final List<PeFacts> pes;
    private final int fullHost;
    private final int fullJob;
    private final HostRoutes routes;
    private final String obstacleToCma;
    private final List<String> problems = new ArrayList<>();

    /**
     * @param pes those of this host
     * @param fullHost the PEs that a full job has on this host
     * @param fullJob those that it has on all hosts
     * @param obstacleToCma empty if a kernel copy seems possible
     */
    LimitChecks(List<PeFacts> pes, int fullHost, int fullJob, HostRoutes routes, String obstacleToCma) {
        this.pes = pes;
        this.fullHost = fullHost;
        this.fullJob = fullJob;
        this.routes = routes;
        this.obstacleToCma = obstacleToCma;
    }

    /** Each says what the limit is, what it does to a job, and the remedy. */
    List<String> problems() {
        for (PeFacts pe : pes) {
            checkLockedMemory(pe);
            checkOpenFiles(pe);
            checkProcesses(pe);
            checkAddressSpace(pe);
            checkCgroup(pe);
        }
        checkKernelCopy();
        checkBinding();
        return problems.stream().distinct().toList();
    }

    private void checkLockedMemory(PeFacts pe) {
        if (pe.lockedBytes() != Long.MAX_VALUE
                && (pe.hasRdmaDevice() || routes.uses(HostRoutes.VERBS) || routes.uses(HostRoutes.OFI))) {
            problems.add("locked memory is limited to " + Amounts.bytes(pe.lockedBytes())
                    + ", so RDMA copies through buffers, or cannot start. Set ulimit -l to unlimited (memlock in"
                    + " limits.conf, or LimitMEMLOCK for the scheduler's daemon)." + SLURM_REMEDY);
        }
    }

    private void checkOpenFiles(PeFacts pe) {
        long sockets = (HostRoutes.has(routes.between(), HostRoutes.TCP) ? fullJob - fullHost : 0)
                + (HostRoutes.has(routes.within(), HostRoutes.TCP) ? fullHost - 1L : 0);
        long forLauncher = (long) LAUNCHER_FILES_PER_PE * fullHost;
        long needed = BASE_FILES + Math.max(sockets, forLauncher);
        if (pe.openFiles() < needed) {
            problems.add("open files are limited to " + pe.openFiles() + ", but "
                    + (sockets > forLauncher
                            ? "a PE that talks to all others of " + fullJob + " over TCP"
                            : "the launcher of " + Amounts.count(fullHost, "PE"))
                    + " needs about " + needed + ". Raise the hard limit, ulimit -Hn (nofile in limits.conf, or"
                    + " LimitNOFILE for the scheduler's daemon).");
        }
    }

    private void checkProcesses(PeFacts pe) {
        long needed = (long) THREADS_PER_PE * fullHost;
        if (pe.processes() < 2 * needed) {
            problems.add("processes are limited to " + pe.processes() + ", which counts all this user's threads, and "
                    + Amounts.count(fullHost, "PE") + " alone need about " + needed + ". Raise ulimit -u to "
                    + 2 * needed + " or more (nproc in limits.conf).");
        }
    }

    private void checkAddressSpace(PeFacts pe) {
        if (pe.addressSpaceBytes() != Long.MAX_VALUE) {
            problems.add("address space is limited to " + Amounts.bytes(pe.addressSpaceBytes())
                    + ". Each PE maps the symmetric heaps of its whole host, so with " + Amounts.count(fullHost, "PE")
                    + " a heap stays below " + Amounts.bytes(pe.addressSpaceBytes() / 2 / fullHost)
                    + ". Set ulimit -v to unlimited.");
        }
        if (pe.fileBytes() != Long.MAX_VALUE) {
            problems.add("file size is limited to " + Amounts.bytes(pe.fileBytes())
                    + ", and so is each PE's symmetric memory. Set ulimit -f to unlimited.");
        }
    }

    private void checkCgroup(PeFacts pe) {
        if (pe.cgroupMemoryBytes() / fullHost < LEAST_MEMORY_PER_PE_BYTES) {
            problems.add("a cgroup limits memory to " + Amounts.bytes(pe.cgroupMemoryBytes()) + ", which is "
                    + Amounts.bytes(pe.cgroupMemoryBytes() / fullHost) + " each if " + Amounts.count(fullHost, "PE")
                    + " share it. Ask the scheduler or the container for " + Amounts.bytes(LEAST_MEMORY_PER_PE_BYTES)
                    + " a PE or more, or run fewer PEs.");
        }
        if (pe.cpuQuota() < fullHost) {
            problems.add("a cgroup's quota allows the time of " + Amounts.count(pe.cpuQuota(), "CPU")
                    + ". More PEs than that in the cgroup are throttled, and all others wait for them. Raise the quota,"
                    + " or run no more PEs than that.");
        }
    }

    private void checkKernelCopy() {
        boolean lost = routes.within().stream()
                .anyMatch(route -> route.transport().equals(HostRoutes.SHARED_MEMORY)
                        && route.bulkCopy().equals(Routes.SEND));
        if (lost || (routes.within().isEmpty() && !obstacleToCma.isEmpty())) {
            problems.add("neither CMA nor knem is used, so exposed memory travels in messages within the host, which"
                    + " is slower. "
                    + (obstacleToCma.isEmpty()
                            ? "The route within the host gives the reason."
                            : "CMA: " + obstacleToCma));
        }
    }

    /** Reports the smallest set of CPUs that more PEs are confined to than it has. */
    private void checkBinding() {
        BitSet worst = null;
        long worstPes = 0;
        for (BitSet cpus : pes.stream().map(PeFacts::cpus).distinct().toList()) {
            long confined = pes.stream().filter(pe -> isWithin(pe.cpus(), cpus)).count();
            if (confined > cpus.cardinality() && (worst == null || cpus.cardinality() < worst.cardinality())) {
                worst = cpus;
                worstPes = confined;
            }
        }
        if (worst != null) {
            problems.add(worstPes + " PEs may run only on " + (worst.cardinality() == 1 ? "CPU " : "CPUs ")
                    + PeSets.ranges(worst) + ", so they take turns. Ask for a CPU for each PE, and check the binding"
                    + " (--bind-to, srun --cpu-bind, taskset).");
        }
    }

    private static boolean isWithin(BitSet some, BitSet all) {
        return some.stream().allMatch(all::get);
    }
}
