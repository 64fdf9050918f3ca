package dev.jshmem.btl.ofi.peer;

import dev.jshmem.btl.ofi.peer.FabricRequest.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The order of one peer's requests. A provider may refuse any post for now, let a send pass a write, and complete in any
 * order. So sends wait here for the writes before them, and transfers count as complete in the order of their numbers.
 */
final class PostQueue {
    private final FabricRequest.Pool pool;
    private final boolean sendsFollowWrites;

    // The sends that are not posted.
    private @Nullable FabricRequest firstSend;
    private @Nullable FabricRequest lastSend;

    // The transfers that do not count as complete. Those from firstUnposted on are not posted.
    private @Nullable FabricRequest oldestTransfer;
    private @Nullable FabricRequest firstUnposted;
    private @Nullable FabricRequest newestTransfer;

    // Numbers of transfers, from 1.
    private long added;
    private long lastWrite;
    private long posted;
    private volatile long completed;

    PostQueue(FabricRequest.Pool pool, boolean sendsFollowWrites) {
        this.pool = pool;
        this.sendsFollowWrites = sendsFollowWrites;
    }

    /** @param afterAllTransfers whether it waits for every earlier write and read to complete, on any provider */
    void addSend(FabricRequest send, boolean afterAllTransfers) {
        send.number = afterAllTransfers ? added : lastWrite;
        send.awaitsCompletion = afterAllTransfers || !sendsFollowWrites;
        if (lastSend == null) {
            firstSend = send;
        } else {
            lastSend.next = send;
        }
        lastSend = send;
    }

    /** Returns its number. */
    long addTransfer(FabricRequest transfer) {
        transfer.number = ++added;
        lastWrite = transfer.kind == Kind.WRITE ? added : lastWrite;
        if (newestTransfer == null) {
            oldestTransfer = transfer;
        } else {
            newestTransfer.next = transfer;
        }
        newestTransfer = transfer;
        firstUnposted = firstUnposted == null ? transfer : firstUnposted;
        return added;
    }

    /** The request to post next, or null if there is none that may leave. A send goes first, since transfers are long. */
    @Nullable
    FabricRequest next() {
        FabricRequest send = firstSend;
        return send != null && (send.awaitsCompletion ? completed : posted) >= send.number ? send : firstUnposted;
    }

    /** Says that the provider has taken what {@link #next()} gave. */
    void onPosted(FabricRequest request) {
        if (request.equals(firstSend)) {
            firstSend = request.next;
            lastSend = firstSend == null ? null : lastSend;
        } else {
            posted = request.number;
            firstUnposted = request.next;
        }
    }

    void onTransferSucceeded(FabricRequest transfer) {
        transfer.succeeded = true;
        for (FabricRequest oldest; (oldest = oldestTransfer) != null && oldest.succeeded; pool.release(oldest)) {
            oldestTransfer = oldest.next;
            newestTransfer = oldestTransfer == null ? null : newestTransfer;
            completed = oldest.number;
        }
    }

    /** Needs no lock. */
    boolean hasCompleted(long number) {
        return completed >= number;
    }
}
