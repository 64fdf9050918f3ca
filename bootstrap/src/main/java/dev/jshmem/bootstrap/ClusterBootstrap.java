package dev.jshmem.bootstrap;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.LauncherLink;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiLink;
import dev.jshmem.bootstrap.pmix.PmixLink;
import dev.jshmem.linux.Machine;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PE under a cluster's own launcher, which knows nothing of JShmem: it can exchange data, and kill the job. */
final class ClusterBootstrap extends ProcessBootstrap {
    /**
     * A PE that fails only because another did stays quiet this long, so that the launcher kills it before it prints.
     * mpirun waits a second before it kills.
     */
    private static final long CAUSE_GRACE_MILLIS = 4000;

    /** How long the exit hook waits, since the program may finalize in a shutdown hook of its own. */
    private static final long OTHER_HOOKS_MILLIS = 500;

    private final LauncherLink link;
    private final boolean oneHost;
    private final ClusterEnding ending;
    private volatile boolean joined;

    private ClusterBootstrap(LauncherLink link, boolean oneHost) {
        super("its launcher");
        this.link = link;
        this.oneHost = oneHost;
        ending = new ClusterEnding(link, this);
    }

    static ClusterBootstrap connect(LauncherProtocol protocol, Map<String, String> environment) {
        try {
            RankClaim.take(protocol, environment);
            LauncherLink link = switch (protocol) {
                case PMIX -> PmixLink.connect();
                case PMI_FD -> PmiLink.overDescriptor(environment);
                case PMI_PORT -> PmiLink.overPort(environment);
                case OSHRUN, NONE -> throw new IllegalArgumentException(protocol.name());
            };
            ClusterBootstrap bootstrap = new ClusterBootstrap(link, protocol.saysOneHost(environment, link.size()));
            Runtime.getRuntime().addShutdownHook(bootstrap.new ExitHook());
            return bootstrap;
        } catch (IOException e) {
            throw new ShmemException(
                    LauncherProtocol.presumedPe(environment) + ": init cannot join the launcher's job: "
                            + e.getMessage()
                            + " " + RankClaim.CHILD_REMEDY,
                    e);
        }
    }

    @Override
    protected void join() {
        joined = true;
    }

    @Override
    public int pe() {
        return link.rank();
    }

    @Override
    public int size() {
        return link.size();
    }

    @Override
    public boolean expectsOneHost() {
        return oneHost;
    }

    @Override
    public String launchName() {
        return link.jobName();
    }

    @Override
    protected Exchanges exchanges() {
        return link.exchanges();
    }

    @Override
    public void leave() {
        joined = false;
    }

    @Override
    public void abortJob(int status) {
        StandardStreams.flushOrGiveUp();
        // srun often reports its own SIGKILL in place of the status.
        if (System.getenv("SLURM_STEP_ID") != null && !ending.hasBegun()) {
            StandardStreams.printErrorOrGiveUp("PE " + pe() + " ends the job with status " + status + ".");
        }
        ending.abort(status);
    }

    @Override
    public void failJob(Throwable cause) {
        dropReserve();
        StandardStreams.flushOrGiveUp();
        boolean consequence = lostPe(cause) != OshrunProtocol.NO_PE;
        if (consequence) {
            pause(CAUSE_GRACE_MILLIS);
        }
        if (!consequence || !ending.hasBegun()) {
            StandardStreams.printErrorOrGiveUp("PE " + pe() + " on " + Machine.hostName() + " failed: "
                    + StackTraces.of(cause).stripTrailing());
        }
        ending.abort(1);
    }

    @Override
    public void allowHooks(long millis) {
        ending.allowHooks(millis);
    }

    @Override
    public void setMessenger(JobEnd.@Nullable Messenger messenger) {
        ending.setMessenger(messenger);
    }

    @Override
    public void peerEndsJob(JobEnd news) {
        ending.follow(news);
    }

    /**
     * Sends the protocol's finalize at the JVM's exit, because no init can follow it. A PE that exits while in its job
     * aborts instead. Otherwise Hydra would kill the others and report success, and srun would leave them waiting.
     */
    private final class ExitHook extends Thread {
        ExitHook() {
            super("jshmem-exit");
        }

        @Override
        public void start() {
            ending.shutdownRunsOn(Thread.currentThread());
            super.start();
        }

        @Override
        public void run() {
            int signalStatus = joined ? ShutdownHooks.signalStatus() : 0;
            if (signalStatus != 0) {
                ending.exitTogether(signalStatus);
                return;
            }
            for (int waited = 0; joined && !ending.hasBegun() && waited < OTHER_HOOKS_MILLIS; waited++) {
                pause(1);
            }
            if (ending.hasBegun()) {
                ending.awaitEnd();
                return;
            }
            if (joined) {
                StandardStreams.flushOrGiveUp();
                StandardStreams.printErrorOrGiveUp(
                        "PE " + pe() + " on " + Machine.hostName() + " exited between init and finalize."
                                + " Close the Shmem first, or end the job with globalExit." + StackTraces.ofExit());
                ending.abort(1);
            }
            try {
                link.finish();
            } catch (IOException e) {
                // The launcher is gone, or is ending the job.
            }
        }
    }
}
