package dev.jshmem.spml.peers;

import dev.jshmem.PeFailedException;
import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.JobEnd;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Whether the job has failed, as far as this PE knows. The first failure stands, and every later wait throws it.
 * Recording one allocates nothing, since the failure may be a full Java heap.
 */
public final class Health {
    /** As the source of a failure: the launcher, which tells every PE itself. */
    public static final int LAUNCHER = -1;

    private final Bootstrap bootstrap;
    private volatile @Nullable Runnable onFailure;
    private volatile @Nullable Runnable beforeThrowing;
    private volatile boolean finalized;

    // Written once, before failed.
    private int failedPe;
    private int source;
    private String reason = "";
    private @Nullable Throwable cause;

    private volatile boolean failed;

    public Health(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    /** Sets what spreads the news of a failure. It must neither block nor allocate. */
    public void onFailure(Runnable action) {
        onFailure = action;
    }

    /** Sets what takes the program's buffers back from the transports, before {@link #check()} tells it of a failure. */
    public void beforeThrowing(Runnable action) {
        beforeThrowing = action;
    }

    /** Fails the job here and everywhere, on account of {@code pe}. The reason is a whole sentence. */
    public void fail(int pe, String why) {
        record(pe, bootstrap.pe(), why, null);
    }

    /** Fails the job because this PE met an error. The error's text follows {@code what} in the message. */
    public void failByError(String what, Throwable error) {
        record(bootstrap.pe(), bootstrap.pe(), what, error);
    }

    /** Takes the news of a failure from a peer. */
    public void failAsTold(int teller, int pe, String why) {
        record(pe, teller, why, null);
    }

    /** Takes the news that a peer ends the job. That is no failure: waits go on, and the JVM shuts down beside them. */
    public void endAsTold(JobEnd news) {
        bootstrap.peerEndsJob(news);
    }

    /** Throws if there is no point in waiting for peers any more. The caller holds no lock of a queue or a transport. */
    public void check() {
        try {
            bootstrap.checkJob();
        } catch (PeFailedException ended) {
            record(ended.pe(), LAUNCHER, "PE " + ended.pe() + " has ended the job", null);
            stopTransfers();
            throw ended;
        }
        if (failed) {
            stopTransfers();
            throw new PeFailedException(failedPe, "PE " + bootstrap.pe() + " cannot go on: " + reason());
        }
        checkNotFinalized();
    }

    /** For a call that has read the job's memory: after a finalize that reads as zeros, which may look like a result. */
    public void checkNotFinalized() {
        VarHandle.acquireFence(); // those reads may be plain
        if (finalized) {
            throw new IllegalStateException("PE " + bootstrap.pe()
                    + ": the job was finalized while this thread was inside a call. Join such threads before close().");
        }
    }

    public void markFinalized() {
        finalized = true;
    }

    public boolean hasFailed() {
        return failed;
    }

    /** After a failure: the PE that is to blame. */
    public int failedPe() {
        return failedPe;
    }

    /** After a failure: who told of it. That is a peer, this PE, or {@link #LAUNCHER}. */
    public int source() {
        return source;
    }

    /** After a failure: why. */
    public String reason() {
        return cause == null ? reason : reason + ": " + cause;
    }

    private void stopTransfers() {
        Runnable action = beforeThrowing;
        if (action != null && !finalized) {
            action.run();
        }
    }

    private void record(int pe, int teller, String why, @Nullable Throwable error) {
        synchronized (this) {
            if (failed || finalized) { // a thread left running finds the regions gone, which is no fault of a peer
                return;
            }
            failedPe = pe;
            source = teller;
            reason = why;
            cause = error;
            failed = true;
        }
        Runnable action = onFailure;
        if (action != null && !finalized) { // a finalized PE has closed its transports
            action.run();
        }
    }
}
