package dev.jshmem.oshrun.cluster;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A Slurm of one node, "head", on host 0 of the namespaces. Its daemons listen on every interface that they see. */
final class LocalSlurm {
    private static final String CONFIGURATION = """
            ClusterName=test
            SlurmctldHost=head(127.0.0.1)
            SlurmUser=root
            AuthInfo=socket=DIR/munge.socket
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            SelectType=select/cons_tres
            SlurmdParameters=config_overrides
            MpiDefault=none
            StateSaveLocation=DIR/state
            SlurmdSpoolDir=DIR/spool
            TmpFS=DIR
            SlurmctldPidFile=DIR/slurmctld.pid
            SlurmdPidFile=DIR/slurmd.pid
            NodeName=head NodeAddr=127.0.0.1 CPUs=64
            PartitionName=all Nodes=head Default=YES State=UP
            """;

    /** The daemons end when the script's input closes, as it does even if the test's JVM is killed. */
    private static final String DAEMONS = """
            PATH=$PATH:/usr/sbin
            cd "$1" && exec >log 2>&1
            chmod 755 . && mkdir state spool && mungekey -c -k "$1/key" || exit
            munged -F --key-file="$1/key" --socket="$1/munge.socket" --pid-file="$1/munge.pid" --seed-file="$1/seed" &
            munge=$!
            while [ ! -S munge.socket ] && kill -0 $munge; do sleep 0.05; done
            slurmctld -D -c & controller=$!
            slurmd -D -c -N head & node=$!
            read -r _
            kill $node $controller $munge
            wait
            """;

    private final Namespaces hosts;
    private final Path directory;
    private final Process daemons;

    LocalSlurm(Namespaces hosts, Path directory) throws IOException {
        this.hosts = hosts;
        this.directory = directory;
        Files.writeString(directory.resolve("slurm.conf"), CONFIGURATION.replace("DIR", directory.toString()));
        daemons = command(List.of("sh", "-c", DAEMONS, "sh", directory.toString()))
                .start();
    }

    void awaitIdle() throws IOException {
        String poll = "until [ \"$(sinfo -h -o %t)\" = idle ]; do sleep 0.1; done";
        if (command(List.of("timeout", "60", "sh", "-c", poll)).run().status() != 0) {
            throw new AssertionError("Slurm did not come up:\n" + Files.readString(directory.resolve("log")));
        }
    }

    /** A command on the node, which finds this Slurm. */
    Launch command(List<String> words) {
        List<String> all = new ArrayList<>(List.of("env", "SLURM_CONF=" + directory.resolve("slurm.conf")));
        all.addAll(words);
        return hosts.command(0, all);
    }

    void stop() throws IOException, InterruptedException {
        daemons.getOutputStream().close();
        if (!daemons.waitFor(30, TimeUnit.SECONDS)) {
            daemons.descendants().forEach(ProcessHandle::destroyForcibly);
        }
    }
}
