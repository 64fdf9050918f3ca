package dev.jshmem.spml.channel;

import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Task;
import org.jspecify.annotations.Nullable;

/**
 * What one channel has outstanding with one peer: a queue of the operations whose calls have returned, and the flush
 * that will confirm its writes.
 *
 * <p>Operations are numbered from 1. They are issued in that order, and <i>retired</i> in that order once they have
 * finished. Whoever needs the queue to move on calls {@link #advance()}. Only while an operation still has something to
 * send is the queue a task, which the progress thread runs too.
 *
 * <p>As a condition, it takes the number of the operation that must have retired. Its monitor comes before any lock of
 * a transport.
 */
final class PeerQueue extends Task implements Condition {
    /**
     * A one-sided transfer starts when fewer earlier operations are under way. The transport shares a link among the
     * transfers that it has, so another context's transfer never waits behind more than this many.
     */
    private static final int MAX_BEFORE_TRANSFER = 32;

    final int pe;
    final Link link;

    private final Outstanding owner;
    private final Channels shared;

    private @Nullable Operation oldest;
    private @Nullable Operation newest;
    private @Nullable Operation oldestUnissued;

    // Numbers of operations. They change under the monitor, and are read without it.
    private volatile long entered;
    private volatile long retired;

    private long issued;

    /** The newest operation that a later message could overtake. */
    private volatile long lastOvertakable;

    /** The newest operation that had something left to send when it was entered. */
    private long lastWithUnsent;

    /** The number of the flush that covers every write that has finished. */
    private volatile long neededFlush;

    // The channel's count of fences when it was last looked at, and what later operations must follow because of them.
    private long fencesForOperations;
    private long fencedOperation;
    private long fencesForFlush;
    private long fencedFlush;

    /** Whether the owner counts this peer as one with work. */
    private boolean listedAsBusy;

    private boolean abandoned;

    PeerQueue(int pe, Outstanding owner, Channels shared) {
        this.pe = pe;
        this.owner = owner;
        this.shared = shared;
        link = shared.links.to(pe);
    }

    /** Records a write that has been sent, or has finished, and that only a flush can confirm. */
    void noteWrite(Region region) {
        // The library's own messages are awaited by their receivers, so no quiet needs to pay a round trip for them.
        long number = region.isControlZone() ? 0 : shared.flusher.nextNumber(pe);
        if (neededFlush < number) {
            requireFlush(number);
        }
    }

    long neededFlush() {
        return neededFlush;
    }

    /** Whether a new operation must wait, because a fence has put it behind one that it could overtake. */
    boolean holdsBack() {
        return retired < lastOvertakable && retired < operationBeforeFence();
    }

    /** The operation that must retire before a new one is issued, or 0. */
    long operationBeforeFence() {
        if (retired >= lastOvertakable) {
            return 0;
        }
        synchronized (this) {
            noteFences();
            return fencedOperation;
        }
    }

    /** The flush that covers the writes before a fence. Call it when the operations before that fence have retired. */
    synchronized long flushBeforeFence(long fences) {
        if (fences > fencesForFlush) {
            fencesForFlush = fences;
            fencedFlush = neededFlush;
        }
        return fencedFlush;
    }

    long fences() {
        return owner.fences();
    }

    boolean hasRetired(long number) {
        return retired >= number;
    }

    /** Takes over an operation whose call is about to return. It waits if too much is outstanding. */
    void enter(Operation operation) {
        shared.limits.assess(operation);
        long collectedBytes = operation.countedBytes;
        awaitRetired(shared.limits.hasRoomFor(collectedBytes) ? entered + 1 - shared.limits.mostOperations() : entered);
        boolean finishesFirst = !shared.limits.hasRoomFor(collectedBytes); // other queues have taken the room
        shared.limits.add(collectedBytes);
        long number;
        boolean needsDriving;
        synchronized (this) {
            noteFences();
            listAsBusy();
            number = entered + 1;
            append(operation);
            entered = number;
            advance();
            needsDriving = retired < number && operation.hasUnsent();
            if (retired < number && operation.canBeOvertaken()) {
                lastOvertakable = number;
            }
            if (needsDriving) {
                lastWithUnsent = number;
                // A queued atomic holds later operations back as a fence would, so one thread's atomics stay in order.
                fencedOperation = operation.isAtomic() ? number : fencedOperation;
            }
        }
        if (needsDriving) {
            shared.progress.schedule(this, link);
        }
        if (finishesFirst) {
            awaitRetired(number);
        }
    }

    /** The first half of a quiet: sees that all writes have left, and asks the peer to confirm them. */
    void beginCompletion() {
        awaitRetired(lastOvertakable);
        shared.flusher.trySend(pe, neededFlush);
    }

    /** Returns when all that was outstanding has completed. */
    void complete() {
        awaitRetired(entered);
        shared.waiter.await(shared.flusher, pe, neededFlush);
        synchronized (this) {
            if (listedAsBusy && retired == entered && shared.flusher.isConfirmed(pe, neededFlush)) {
                listedAsBusy = false;
                owner.setBusy(pe, false);
            }
        }
    }

    /** Issues and retires what it can without waiting. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void advance() {
        while (!abandoned) {
            if (oldestUnissued != null
                    && (issued - retired < MAX_BEFORE_TRANSFER || !oldestUnissued.isOneSided())
                    && oldestUnissued.tryIssue()) {
                issued++;
                oldestUnissued = oldestUnissued.next;
            } else if (oldest != null && oldest != oldestUnissued && oldest.tryFinish()) {
                retire(oldest);
            } else {
                return;
            }
        }
    }

    /** For a job that has failed. On return nothing touches the operations' buffers, and none will be issued or retire. */
    synchronized void abandon() {
        if (!abandoned) {
            abandoned = true;
            for (Operation operation = oldest; operation != null; operation = operation.next) {
                operation.abandon();
            }
        }
    }

    /** As {@link #advance()}, for a caller that will not wait right after it, and so must send what gets packed. */
    void advanceAndPush() {
        advance();
        link.transport.push();
    }

    @Override
    public boolean isMet(long number, long unused) {
        if (retired < number) {
            advanceAndPush();
        }
        return retired >= number;
    }

    @Override
    public String describeWait(long number, long unused) {
        return "earlier operations to complete at PE " + pe;
    }

    @Override
    protected synchronized boolean runTask() {
        if (shared.health.hasFailed()) {
            return false;
        }
        advanceAndPush();
        return retired < lastWithUnsent;
    }

    private void awaitRetired(long number) {
        if (retired < number) {
            shared.waiter.await(this, number, 0);
        }
    }

    private synchronized void requireFlush(long number) {
        listAsBusy(); // first, since a writer that sees the new number skips this method
        neededFlush = Math.max(neededFlush, number);
    }

    private void listAsBusy() {
        if (!listedAsBusy) {
            listedAsBusy = true;
            owner.setBusy(pe, true);
        }
    }

    /** A fence only raises a count. Each peer finds out when it is next used, so a fence costs the same for any job. */
    private void noteFences() {
        long fences = owner.fences();
        if (fences > fencesForOperations) {
            fencesForOperations = fences;
            fencedOperation = lastOvertakable;
        }
    }

    private void append(Operation operation) {
        if (newest == null) {
            oldest = operation;
        } else {
            newest.next = operation;
        }
        newest = operation;
        oldestUnissued = oldestUnissued == null ? operation : oldestUnissued;
    }

    private void retire(Operation operation) {
        oldest = operation.next;
        newest = oldest == null ? null : newest;
        Throwable failure = operation.failure();
        if (failure != null) {
            owner.failAtNextQuiet(operation.callName(), pe, failure);
        }
        shared.limits.release(operation);
        long number = retired + 1;
        retired = number;
        shared.recycle(operation);
    }
}
