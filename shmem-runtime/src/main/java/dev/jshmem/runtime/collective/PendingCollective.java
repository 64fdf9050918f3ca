package dev.jshmem.runtime.collective;

import dev.jshmem.Pending;
import dev.jshmem.runtime.base.Call;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One nonblocking collective: its place in the {@link PendingQueue}, and its outcome. Any thread may use it. */
final class PendingCollective implements Pending {
    /** Its position among the team's nonblocking collectives, from 1. */
    final long number;

    final long startNanos = System.nanoTime();

    /** Guarded by the queue. */
    @Nullable
    PendingCollective next;

    private final CollectiveGate gate;
    private final PendingQueue queue;
    private final PendingObserver observer;
    private final Call kind;

    /** Null once it has run, so that a handle that the program keeps holds no array. */
    private @Nullable NonblockingCall call;

    private @Nullable Throwable failure;

    /** Whether the program has been told the outcome. */
    private boolean settled;

    PendingCollective(
            CollectiveGate gate, PendingQueue queue, long number, NonblockingCall call, PendingObserver observer) {
        this.gate = gate;
        this.queue = queue;
        this.number = number;
        this.call = call;
        this.observer = observer;
        kind = call.call();
    }

    @Override
    public boolean test() {
        if (!queue.test(this)) {
            return false;
        }
        settle();
        return true;
    }

    @Override
    public void await() {
        queue.noteNeeded(this);
        if (!queue.hasFinished(number)) {
            observer.awaiting();
            boolean normally = false;
            try {
                queue.finish(this);
                normally = failure == null;
            } finally {
                observer.awaited(normally);
            }
        }
        settle();
    }

    @Override
    public String toString() {
        return kind.nonblockingMethod() + " on " + gate.members;
    }

    /** Runs the algorithm on the calling thread, whose turn it is. It keeps what that throws for the program. */
    void run() {
        NonblockingCall started = Objects.requireNonNull(call);
        call = null;
        try {
            gate.run(started, observer);
        } catch (RuntimeException | Error e) {
            failure = e;
            // The other members would take this PE's next collective for this one, and nobody may ever await it.
            gate.members.pe.spml.health().failByError("PE " + gate.members.pe.number + " could not finish " + this, e);
        } finally {
            PendingUses.add(started, -1);
        }
    }

    /** Tells the program the outcome, which is the same each time. */
    private synchronized void settle() {
        if (!settled) {
            settled = true;
            if (failure == null && gate.members.pe.isOpen()) { // a finalize has ended the tools and the contexts
                observer.completed();
                takeDeferredFailure();
            }
        }
        Throwable thrown = failure;
        if (thrown != null) {
            thrown.fillInStackTrace(); // another thread's stack would not show the program's line
            if (thrown instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) thrown;
        }
    }

    /** A barrier reports a nonblocking transfer that failed. One that nobody awaits leaves that to the next quiet. */
    private void takeDeferredFailure() {
        try {
            if (kind == Call.BARRIER) {
                gate.throwDeferredFailure();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }
}
