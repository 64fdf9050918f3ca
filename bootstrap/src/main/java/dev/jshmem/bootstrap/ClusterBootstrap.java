package dev.jshmem.bootstrap;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.LauncherLink;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiLink;
import dev.jshmem.bootstrap.pmix.PmixLink;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Syscall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A PE under a cluster's own launcher, which knows nothing of JShmem: it can exchange data, and kill the job. */
final class ClusterBootstrap extends ProcessBootstrap {
    /**
     * A PE that fails only because another did stays quiet this long, so that the launcher kills it before it prints.
     * mpirun waits a second before it kills.
     */
    private static final long CAUSE_GRACE_MILLIS = 4000;

    /** How long the exit hook waits, since the program may finalize in a shutdown hook of its own. */
    private static final long OTHER_HOOKS_MILLIS = 500;

    private static final long DRAIN_LIMIT_MILLIS = 2000;

    /** For output to get from the launcher's daemon on this host to the launcher itself. */
    private static final long FORWARDING_MILLIS = 50;

    private static final long KILL_LIMIT_MILLIS = 5000;
    private static final int FIONREAD = 0x541B;

    private final LauncherLink link;
    private final boolean oneHost;
    private volatile boolean joined;
    private volatile boolean ending;

    private ClusterBootstrap(LauncherLink link, boolean oneHost) {
        super("its launcher");
        this.link = link;
        this.oneHost = oneHost;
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
                            + (protocol == LauncherProtocol.PMI_FD ? " " + RankClaim.CHILD_REMEDY : ""),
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
        if (System.getenv("SLURM_STEP_ID") != null) {
            StandardStreams.printErrorOrGiveUp("PE " + pe() + " ends the job with status " + status + ".");
        }
        abortAndExit(status);
    }

    @Override
    public void failJob(Throwable cause) {
        StandardStreams.flushOrGiveUp();
        if (lostPe(cause) != OshrunProtocol.NO_PE) {
            pause(CAUSE_GRACE_MILLIS);
        }
        StandardStreams.printErrorOrGiveUp("PE " + pe() + " on " + Machine.hostName() + " failed: "
                + StackTraces.of(cause).stripTrailing());
        abortAndExit(1);
    }

    @SuppressWarnings("SystemExitOutsideMain") // the job is over
    private void abortAndExit(int status) {
        abort(status);
        System.exit(status);
    }

    private void abort(int status) {
        ending = true;
        awaitOutput();
        try {
            link.abort(status);
            // An exit that the launcher saw before the abort would count as a crash, with another status.
            pause(KILL_LIMIT_MILLIS);
        } catch (IOException e) {
            // With the launcher gone the job is ending anyway.
        }
    }

    /** Launchers drop the output that they have not yet read when an abort comes. */
    private static void awaitOutput() {
        for (int waited = 0; waited < DRAIN_LIMIT_MILLIS && (hasUnread(1) || hasUnread(2)); waited++) {
            pause(1);
        }
        pause(FORWARDING_MILLIS);
    }

    private static boolean hasUnread(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                            .toString()
                            .startsWith("pipe:")
                    && Syscall.IOCTL.call(descriptor, FIONREAD, count.address()) == 0
                    && count.get(ValueLayout.JAVA_INT, 0) > 0;
        } catch (IOException closed) {
            return false;
        }
    }

    /** The JVM runs its shutdown hooks for a signal from a thread that is named after it. */
    private static boolean isSignalled() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG\\w+ handler"));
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
        public void run() {
            if (ending || (joined && isSignalled())) {
                return;
            }
            for (int waited = 0; joined && waited < OTHER_HOOKS_MILLIS; waited++) {
                pause(1);
            }
            if (joined) {
                StandardStreams.flushOrGiveUp();
                StandardStreams.printErrorOrGiveUp(
                        "PE " + pe() + " on " + Machine.hostName() + " exited between init and finalize."
                                + " Close the Shmem first, or end the job with globalExit." + StackTraces.ofExit());
                abort(1);
                return;
            }
            try {
                link.finish();
            } catch (IOException e) {
                // The launcher is gone, or is ending the job.
            }
        }
    }
}
