package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.SegmentHold;
import dev.jshmem.spml.progress.Condition;
import java.lang.foreign.MemorySegment;

/** Takes the steps of one {@link Operation} on the calling thread, and waits between them. */
final class Caller implements Condition, Runnable {
    // The goals of a wait.
    private static final long ISSUED = 0;
    private static final long FINISHED = 1;

    private final Operation operation;
    private final Channels shared;

    Caller(Operation operation, Channels shared) {
        this.operation = operation;
        this.shared = shared;
    }

    /** Returns when the transport has all of the operation but a final update. */
    void issue() {
        reach(ISSUED);
    }

    /** Returns when the operation has finished. A failure of its buffer is left in it. */
    void finish() {
        reach(FINISHED);
    }

    /** As {@link #finish()}, for a bulk transfer. It keeps a shared segment open if that saves the transport a copy. */
    void finishTransfer(long bytes) {
        LocalBuffer buffer = operation.buffer;
        if (bytes >= operation.queue().link.capabilities.holdBytes()
                && operation.isOneSided()
                && Buffers.isNative(buffer.given())
                && !buffer.isSafeFromClose()
                && !buffer.isFileBacked()
                && !Thread.currentThread().isVirtual()) { // it would keep its carrier, which a polling thread may need
            holdAndFinish(buffer);
        } else {
            finish();
        }
    }

    @Override
    public void run() {
        finish();
    }

    @Override
    public boolean isMet(long pe, long goal) {
        if (!operation.queue().hasRetired(operation.awaitedOperation())) {
            operation.queue().advanceAndPush();
        }
        boolean hadUnsent = operation.hasUnsent();
        if (tryReach(goal)) {
            return true;
        } else if (hadUnsent) {
            operation.queue().link.transport.push(); // a request may have been packed, whose reply this waits for
        }
        return false;
    }

    @Override
    public String describeWait(long pe, long goal) {
        return operation.describeWait() + pe;
    }

    private void holdAndFinish(LocalBuffer buffer) {
        buffer.markHeld();
        try {
            SegmentHold.run((MemorySegment) buffer.given(), this);
        } catch (IllegalStateException closed) {
            shared.health.check(); // if the job has failed, that is the cause, and not the segment
            buffer.fail(closed);
        }
    }

    private boolean tryReach(long goal) {
        return operation.tryIssue() && (goal == ISSUED || operation.tryFinish());
    }

    private void reach(long goal) {
        try {
            if (!tryReach(goal)) {
                shared.waiter.await(this, operation.queue().pe, goal);
            }
        } catch (RuntimeException | Error e) {
            // The peer may have half of the operation, so the job must end. Usually the job's failure was the cause.
            shared.health.failByError(shared.operationCutShort, e);
            operation.abandon();
            throw e;
        }
    }
}
