package dev.jshmem.bootstrap;

import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.watch.Activity;
import dev.jshmem.linux.Machine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One PE's link to whatever started the job, from an init to its finalize.
 *
 * <p>One thread joins, exchanges and leaves. Any thread may end the job at any time.
 */
public interface Bootstrap {
    /** The most bytes that one PE may give to an exchange. */
    int MAX_CONTRIBUTION_BYTES = Exchanges.MAX_CONTRIBUTION_BYTES;

    int pe();

    int size();

    /** Whether the launcher says that all PEs are on one host. It is a hint: a wrapper may move them. */
    boolean expectsOneHost();

    /** The launcher's name for the job, which no other running job has. A job within one process is named after that. */
    default String launchName() {
        return Long.toString(Machine.pid());
    }

    /** Collective: returns every PE's contribution, in PE order, once all have given theirs. */
    List<byte[]> allGather(byte[] contribution);

    void barrier();

    /**
     * Collective: tells the others of this PE's problem, unless the text is empty. With no problem anywhere it costs
     * about as much as a barrier. A text is cut off at {@link #MAX_CONTRIBUTION_BYTES}.
     *
     * @return an empty list if no PE has a problem. Else every PE's text in PE order, each fetched when it is read
     */
    List<String> shareProblem(String problem);

    /** Says that this PE has finalized, so that its exit is no failure. The process may join again. */
    void leave();

    /**
     * Ends the whole job with this status, 0 included, after flushing the standard streams. It does not return: a
     * process exits, and an embedded PE unwinds by an exception.
     */
    void exitJob(int status);

    /** As {@link #exitJob}, but it does not wait for a slow reader of the standard streams. */
    default void abortJob(int status) {
        exitJob(status);
    }

    /**
     * Ends the whole job because of {@code cause}, which is shown once. It does not return. A
     * {@link dev.jshmem.PeFailedException} merely follows from another PE's failure, which is shown in its place if
     * that is known.
     */
    void failJob(Throwable cause);

    /** Sets the time that shutdown hooks get when the job is ended, where the launcher does not keep it. */
    default void allowHooks(long millis) {}

    /** Gives the way to tell the other PEs that the job ends, or takes it back. Only a cluster's launcher needs one. */
    default void setMessenger(JobEnd.@Nullable Messenger messenger) {}

    /** Takes what another PE's messenger has spread. It returns at once. */
    default void peerEndsJob(JobEnd news) {}

    /** Offers this PE's activity to the launcher. Returns whether that reports long waits and keeps the time limit. */
    default boolean reportThroughLauncher(Activity activity) {
        return false;
    }

    /** Throws if the job has ended and this PE still runs, as embedded PEs do. Waits call it, so it is cheap. */
    default void checkJob() {}
}
