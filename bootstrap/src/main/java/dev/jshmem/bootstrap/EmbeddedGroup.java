package dev.jshmem.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Stands in for the launcher of a job whose PEs are threads of this JVM. */
public final class EmbeddedGroup {
    private final int size;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final byte[][] contributions;
    private int arrived;
    private long exchanges;
    private List<byte[]> lastExchange = List.of();
    private int returnedPe = -1;

    /** The PE that ended the job, or -1 while it runs. */
    private volatile int endedBy = -1;

    private @Nullable Throwable cause;

    public EmbeddedGroup(int size) {
        this.size = size;
        contributions = new byte[size][];
    }

    public Bootstrap member(int pe) {
        return new Member(pe);
    }

    public boolean hasEnded() {
        return endedBy >= 0;
    }

    /** Ends the job. A null cause is a {@code globalExit(0)}. */
    public void end(int pe, @Nullable Throwable cause) {
        lock.lock();
        try {
            // A peer may report that a PE is missing before that PE reports its own exception, which is the real cause.
            boolean explains =
                    this.cause instanceof PeFailedException && cause != null && !(cause instanceof PeFailedException);
            if (endedBy < 0 || explains) {
                this.cause = cause;
                endedBy = pe;
            }
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Says that a PE's program has returned, so it will join no further exchange. */
    public void returned(int pe) {
        lock.lock();
        try {
            returnedPe = pe;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    public Optional<JobFailedException> failure() {
        lock.lock();
        try {
            return cause == null ? Optional.empty() : Optional.of(new JobFailedException(endedBy, cause));
        } finally {
            lock.unlock();
        }
    }

    private final class Member implements Bootstrap {
        private final int pe;

        Member(int pe) {
            this.pe = pe;
        }

        @Override
        public int pe() {
            return pe;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public List<byte[]> allGather(byte[] contribution) {
            lock.lock();
            try {
                long exchange = exchanges;
                contributions[pe] = contribution;
                if (++arrived == size) {
                    lastExchange = List.of(contributions);
                    arrived = 0;
                    exchanges++;
                    changed.signalAll();
                }
                while (exchanges == exchange) {
                    checkJob();
                    if (returnedPe >= 0) {
                        throw new PeFailedException(
                                returnedPe,
                                "PE " + pe + ": init: PE " + returnedPe
                                        + " has ended. Every PE must initialize as often as the others.");
                    }
                    changed.awaitUninterruptibly();
                }
                return lastExchange;
            } finally {
                lock.unlock();
            }
        }

        @Override
        public boolean expectsOneHost() {
            return true;
        }

        @Override
        public void barrier() {
            allGather(new byte[0]);
        }

        @Override
        public List<String> shareProblem(String problem) {
            List<String> all = new ArrayList<>(size);
            boolean any = false;
            for (byte[] text : allGather(problem.getBytes(UTF_8))) {
                all.add(new String(text, UTF_8));
                any |= text.length > 0;
            }
            return any ? all : List.of();
        }

        @Override
        public void leave() {}

        @Override
        public void exitJob(int status) {
            end(pe, status == 0 ? null : new ShmemException("PE " + pe + " called globalExit(" + status + ")"));
            checkJob();
        }

        @Override
        public void failJob(Throwable cause) {
            end(pe, cause);
            checkJob();
        }

        @Override
        public void checkJob() {
            if (endedBy >= 0) {
                throw new PeFailedException(
                        endedBy, "PE " + pe + " cannot go on: PE " + endedBy + " has ended the job");
            }
        }
    }
}
