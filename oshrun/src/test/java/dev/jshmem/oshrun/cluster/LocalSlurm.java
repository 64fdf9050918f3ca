package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/** A Slurm whose controller runs on host 0, "head". Its daemons listen on every interface that they see. */
final class LocalSlurm {
    private static final String CONFIGURATION = """
            ClusterName=test
            SlurmctldHost=head(ADDRESS)
            SlurmUser=root
            AuthInfo=socket=DIR/munge.socket
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            SchedulerParameters=sched_interval=1,batch_sched_delay=0
            SelectType=select/cons_tres
            SlurmdParameters=config_overrides
            KillWait=8
            MpiDefault=none
            StateSaveLocation=DIR/state
            SlurmdSpoolDir=DIR/%n
            TmpFS=DIR/%n
            SlurmctldPidFile=DIR/slurmctld.pid
            SlurmdPidFile=DIR/%n.pid
            PartitionName=all Nodes=ALL Default=YES State=UP
            """;

    /** The daemons end when the script's input closes, as it does even if the test's JVM is killed. */
    private static final String CONTROLLER = """
            PATH=$PATH:/usr/sbin
            cd "$1" && exec >>log 2>&1
            chmod 755 . && mkdir state && mungekey -c -k "$1/key" || exit
            munged -F --key-file="$1/key" --socket="$1/munge.socket" --pid-file="$1/munge.pid" --seed-file="$1/seed" &
            munge=$!
            while [ ! -S munge.socket ] && kill -0 $munge; do sleep 0.05; done
            slurmctld -D -c & controller=$!
            read -r _
            kill $controller $munge
            wait
            """;

    private static final String NODE = """
            PATH=$PATH:/usr/sbin
            cd "$1" && exec >>log 2>&1
            mkdir "$2" && timeout 60 sh -c 'until scontrol ping; do sleep 0.1; done' || exit
            slurmd -D -c -N "$2" & node=$!
            read -r _
            kill $node
            wait
            """;

    private final BiFunction<Integer, List<String>, Launch> hosts;
    private final Path directory;
    private final List<Process> daemons = new ArrayList<>();

    /** @param hosts runs a command on the host with a given index, in {@code nodes} as in the namespaces */
    LocalSlurm(BiFunction<Integer, List<String>, Launch> hosts, List<String> nodes, Path directory) throws IOException {
        this.hosts = hosts;
        this.directory = directory;
        StringBuilder text = new StringBuilder(
                CONFIGURATION.replace("DIR", directory.toString()).replace("ADDRESS", Namespaces.address(0)));
        for (int node = 0; node < nodes.size(); node++) {
            text.append("NodeName=" + nodes.get(node) + " NodeAddr=" + Namespaces.address(node) + " CPUs=64\n");
        }
        Files.writeString(directory.resolve("slurm.conf"), text);
        // Else Slurm 24.11 would set up control groups.
        Files.writeString(directory.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
        daemons.add(command(List.of("sh", "-c", CONTROLLER, "sh", directory.toString()))
                .start());
        for (int node = 0; node < nodes.size(); node++) {
            daemons.add(command(node, List.of("sh", "-c", NODE, "sh", directory.toString(), nodes.get(node)))
                    .start());
        }
    }

    void awaitIdle() throws IOException {
        String poll = "until [ \"$(sinfo -h -o %t)\" = idle ]; do sleep 0.1; done";
        if (command(List.of("timeout", "60", "sh", "-c", poll)).run().status() != 0) {
            throw new AssertionError("Slurm did not come up:\n" + Files.readString(directory.resolve("log")));
        }
    }

    /** A command on "head", which finds this Slurm. */
    Launch command(List<String> words) {
        return command(0, words);
    }

    /** Runs a batch script to its end, and returns its output. */
    String submit(Path script, String... options) throws IOException {
        Path output = Files.createTempFile(directory, "batch", ".out");
        // sbatch --wait polls at long intervals.
        String submit = "job=$(sbatch --parsable \"$@\") && while [ -n \"$(squeue -h -j $job)\" ]; do sleep 0.2; done";
        List<String> words = new ArrayList<>(List.of("sh", "-c", submit, "sh", "-o", output.toString()));
        words.addAll(List.of(options));
        words.add(script.toString());
        Launch.Result result = command(words).directory(script.getParent()).run();
        assertEquals(0, result.status(), result.toString());
        return Files.readString(output);
    }

    void stop() throws IOException, InterruptedException {
        for (Process daemon : daemons.reversed()) {
            daemon.getOutputStream().close();
        }
        for (Process daemon : daemons) {
            if (!daemon.waitFor(30, TimeUnit.SECONDS)) {
                daemon.descendants().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private Launch command(int host, List<String> words) {
        List<String> all = new ArrayList<>(List.of("env", "SLURM_CONF=" + directory.resolve("slurm.conf")));
        all.addAll(words);
        return hosts.apply(host, all);
    }
}
