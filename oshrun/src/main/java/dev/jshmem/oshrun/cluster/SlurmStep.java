package dev.jshmem.oshrun.cluster;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.hosts.ThisHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Signals the tasks that one srun has started, through Slurm's controller. */
final class SlurmStep {
    private final Path srun;
    private final @Nullable String job;

    /** @param job the allocation's number, or null outside one */
    SlurmStep(Path srun, @Nullable String job) {
        this.srun = srun;
        this.job = job;
    }

    /** Returns whether the step was found. */
    boolean signal(Signal signal, Process process) {
        try {
            String step = find(process.pid());
            if (step != null) {
                ClusterLauncher.ask(srun.resolveSibling("scancel"), "--signal=" + signal.name(), step);
            }
            return step != null;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** The controller records the host and the process of each step's srun. */
    private @Nullable String find(long pid) throws IOException, InterruptedException {
        if (job == null) {
            return null;
        }
        String steps = ClusterLauncher.ask(srun.resolveSibling("scontrol"), "--oneliner", "show", "step", job);
        return find(steps, Machine.hostName(), pid);
    }

    static @Nullable String find(String steps, String host, long pid) {
        for (String line : steps.split("\n", -1)) {
            List<String> fields = Arrays.asList(line.strip().split(" ", -1));
            boolean ours = fields.contains("SrunHost:Pid=" + host + ":" + pid)
                    || fields.contains("SrunHost:Pid=" + ThisHost.withoutDomain(host) + ":" + pid);
            if (ours && fields.getFirst().startsWith("StepId=")) {
                return fields.getFirst().substring("StepId=".length());
            }
        }
        return null;
    }
}
