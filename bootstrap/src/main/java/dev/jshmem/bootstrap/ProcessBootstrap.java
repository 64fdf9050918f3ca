package dev.jshmem.bootstrap;

import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A process's one connection to its launcher. It outlives a finalize, since the process may init again. */
abstract class ProcessBootstrap implements Bootstrap {
    private static final int MAX_CAUSES = 32;

    private final String launcher;

    ProcessBootstrap(String launcher) {
        this.launcher = launcher;
    }

    /** Says that the job needs this PE from now until it leaves. */
    abstract void join();

    abstract List<byte[]> exchange(byte[] contribution) throws IOException;

    @Override
    public final List<byte[]> allGather(byte[] contribution) {
        if (contribution.length > MAX_CONTRIBUTION_BYTES) {
            throw new IllegalArgumentException("PE " + pe() + ": an exchange takes at most " + MAX_CONTRIBUTION_BYTES
                    + " bytes, not " + contribution.length);
        }

        try {
            return exchange(contribution);
        } catch (IOException e) {
            throw lostLauncher("an exchange of addresses", e);
        }
    }

    @Override
    public final void exitJob(int status) {
        StandardStreams.flush();
        abortJob(status);
    }

    @Override
    public abstract void abortJob(int status);

    final ShmemException lostLauncher(String operation, IOException cause) {
        return new ShmemException(
                "PE " + pe() + " lost " + launcher + " during " + operation + ": " + cause.getMessage()
                        + ". The job is over.",
                cause);
    }

    /** The PE whose loss caused a failure, if any. Looks through wrappers too, such as an executor's. */
    static int lostPe(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof PeFailedException lost) {
                return lost.pe();
            }
            cause = cause.getCause();
        }
        return OshrunProtocol.NO_PE;
    }

    static void pause(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        for (long left; (left = end - System.nanoTime()) > 0; ) {
            Thread.interrupted();
            LockSupport.parkNanos(left);
        }
    }
}
