package dev.jshmem.spml;

import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.mca.Parameters;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Roster;
import dev.jshmem.spml.peers.Version;
import java.util.List;

/** The job as transports see it. */
record JobContext(
        Bootstrap bootstrap,
        Parameters parameters,
        Roster roster,
        SharedMemory symmetricMemory,
        Receiver receiver,
        Health health)
        implements TransportContext {
    @Override
    public int pe() {
        return roster.me();
    }

    @Override
    public int size() {
        return roster.size();
    }

    @Override
    public String release() {
        return Version.current();
    }

    @Override
    public byte[] secret() {
        return roster.secret();
    }

    @Override
    public String jobName() {
        return roster.jobName();
    }

    @Override
    public int host(int pe) {
        return roster.host(pe);
    }

    @Override
    public String hostName(int pe) {
        return roster.hostName(pe);
    }

    @Override
    public long processId(int pe) {
        return roster.processId(pe);
    }

    @Override
    public boolean inThisProcess(int pe) {
        return roster.inThisProcess(pe);
    }

    @Override
    public List<String> shareProblem(String problem) {
        return bootstrap.shareProblem(problem);
    }

    @Override
    public boolean hasFailed() {
        return health.hasFailed();
    }

    @Override
    public void peerFailed(int pe, String reason) {
        health.fail(pe, "PE " + pe + " on " + hostName(pe) + " " + reason);
    }
}
