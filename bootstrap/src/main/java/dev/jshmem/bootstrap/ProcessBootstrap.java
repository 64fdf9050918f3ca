package dev.jshmem.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import java.io.IOException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A process's one connection to its launcher. It outlives a finalize, since the process may init again. */
public abstract class ProcessBootstrap implements Bootstrap {
    private static final int MAX_CAUSES = 32;
    private static final int RESERVE_BYTES = 1 << 20;
    private static final String SHARING_PROBLEMS = "an exchange of status";

    /** Held by the thread that awaits the launcher's replies. */
    final ReentrantLock reading = new ReentrantLock();

    private final String launcher;

    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    protected ProcessBootstrap(String launcher) {
        this.launcher = launcher;
    }

    /** Says that the job needs this PE from now until it leaves. */
    protected abstract void join();

    protected abstract Exchanges exchanges();

    @Override
    public final List<byte[]> allGather(byte[] contribution) {
        if (contribution.length > MAX_CONTRIBUTION_BYTES) {
            throw new IllegalArgumentException("PE " + pe() + ": an exchange takes at most " + MAX_CONTRIBUTION_BYTES
                    + " bytes, not " + contribution.length);
        }

        reading.lock();
        try {
            return exchanges().allGather(contribution);
        } catch (IOException e) {
            throw lostLauncher("an exchange of addresses", e);
        } finally {
            reading.unlock();
        }
    }

    @Override
    public final void barrier() {
        reading.lock();
        try {
            exchanges().barrier();
        } catch (IOException e) {
            throw lostLauncher("a barrier", e);
        } finally {
            reading.unlock();
        }
    }

    @Override
    public final List<String> shareProblem(String problem) {
        byte[] text = problem.getBytes(UTF_8);
        reading.lock();
        try {
            Exchanges.Problems problems =
                    exchanges().shareProblem(Arrays.copyOf(text, Math.min(text.length, MAX_CONTRIBUTION_BYTES)));
            return problems == null ? List.of() : new Texts(problems);
        } catch (IOException e) {
            throw lostLauncher(SHARING_PROBLEMS, e);
        } finally {
            reading.unlock();
        }
    }

    @Override
    public final void exitJob(int status) {
        StandardStreams.flush();
        abortJob(status);
    }

    @Override
    public abstract void abortJob(int status);

    /** For a failure: makes room in a full heap for its report, and for the shutdown hooks. */
    final void dropReserve() {
        reserve = null;
    }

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

    private final class Texts extends AbstractList<String> {
        private final Exchanges.Problems problems;

        Texts(Exchanges.Problems problems) {
            this.problems = problems;
        }

        @Override
        public int size() {
            return ProcessBootstrap.this.size();
        }

        @Override
        public String get(int pe) {
            reading.lock();
            try {
                return new String(problems.of(Objects.checkIndex(pe, size())), UTF_8);
            } catch (IOException e) {
                throw lostLauncher(SHARING_PROBLEMS, e);
            } finally {
                reading.unlock();
            }
        }
    }
}
