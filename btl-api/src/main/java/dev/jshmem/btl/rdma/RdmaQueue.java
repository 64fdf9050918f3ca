package dev.jshmem.btl.rdma;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.rdma.PiecePool.Piece;
import org.jspecify.annotations.Nullable;

/**
 * The transfers with one peer: those that have bytes left to post, and the pieces in flight. No step waits. Under
 * {@link RdmaScheduler}'s lock.
 *
 * <p>A transfer finishes when all its bytes count as finished. The bytes of a staged put do so when they are posted.
 * Those of a staged get do when they have been copied out, and those of a pinned buffer when their request completes.
 */
final class RdmaQueue {
    /** Messages and short transfers wait behind the pieces in flight, so even a pinned transfer is cut up. */
    private static final int MAX_PIECE_BYTES = 1 << 20;

    final RdmaPath path;

    /** Whether {@link RdmaScheduler} has it in its rotation. */
    boolean active;

    private final PiecePool pieces;
    private final PinnedBuffers pinned;
    private final int maxPinnedBytes;
    private final int maxStagedBytes;
    private final boolean postsMoveData;

    private @Nullable BulkTransfer firstWaiting;
    private @Nullable BulkTransfer lastWaiting;
    private @Nullable Piece oldestPiece;
    private @Nullable Piece newestPiece;
    private int heldPieces;
    private int heldBuffers;

    RdmaQueue(RdmaPath path, PiecePool pieces, PinnedBuffers pinned, boolean postsMoveData) {
        this.postsMoveData = postsMoveData;
        this.path = path;
        this.pieces = pieces;
        this.pinned = pinned;
        maxPinnedBytes = Math.min(MAX_PIECE_BYTES, path.maxRequestBytes());
        maxStagedBytes = Math.min(PiecePool.STAGING_BUFFER_BYTES, maxPinnedBytes) & -Long.BYTES; // whole array elements
    }

    boolean isEmpty() {
        return firstWaiting == null && oldestPiece == null;
    }

    /**
     * Takes a new transfer, and posts what it can unless others wait before it. For a caller with other work it copies
     * one piece at most.
     *
     * @return true if that was all: the queue has not kept the transfer, and does not call its {@code finish}
     */
    boolean start(BulkTransfer transfer) {
        boolean onePiece = transfer.isPut() && !PinnedBuffers.isPinned(transfer) && !transfer.callerWaits();
        boolean more = firstWaiting == null;
        while (more && transfer.issuedBytes < transfer.bytes()) {
            more = postPiece(transfer) && !onePiece;
        }
        if (transfer.issuedBytes < transfer.bytes()) {
            append(transfer);
        }
        return transfer.finishedBytes == transfer.bytes();
    }

    void append(BulkTransfer transfer) {
        transfer.next = null;
        if (lastWaiting == null) {
            firstWaiting = transfer;
        } else {
            lastWaiting.next = transfer;
        }
        lastWaiting = transfer;
    }

    /** Posts one piece if it can. Transfers take turns, so that a short one need not wait for a long one to end. */
    boolean postNext() {
        BulkTransfer transfer = firstWaiting;
        if (transfer == null || !postPiece(transfer)) {
            return false;
        }
        remove(transfer);
        if (transfer.issuedBytes < transfer.bytes()) {
            append(transfer);
        } else if (transfer.finishedBytes == transfer.bytes()) {
            finish(transfer);
        }
        return true;
    }

    /** Handles the pieces that have completed, up to the first that needs a copy, and returns the amount of work. */
    int retire() {
        if (path.hasEnded()) {
            return dropAll();
        }
        int work = 0;
        boolean copied = false;
        for (Piece piece; !copied && (piece = oldestPiece) != null && path.hasCompleted(piece.number); work++) {
            BulkTransfer transfer = piece.transfer;
            Buffer staging = piece.staging;
            if (transfer != null) {
                copied = staging != null;
                if (staging != null && !transfer.buffer().write(staging.address, piece.position, piece.bytes)) {
                    forget(transfer);
                    finish(transfer);
                } else if ((transfer.finishedBytes += piece.bytes) == transfer.bytes()) {
                    finish(transfer);
                }
            }
            releaseOldest(piece);
        }
        return work;
    }

    /**
     * Drops every reference to a transfer.
     *
     * @return the number of the last request that accesses its own buffer, or 0 if none is in flight
     */
    long forget(BulkTransfer transfer) {
        remove(transfer);
        long lastNumber = 0;
        for (Piece piece = oldestPiece; piece != null; piece = piece.next) {
            if (transfer.equals(piece.transfer)) {
                piece.transfer = null;
                lastNumber = piece.staging == null ? piece.number : 0;
            }
        }
        return lastNumber;
    }

    /** Returns false if it must wait: for the path, for an earlier request or for a staging buffer. */
    private boolean postPiece(BulkTransfer transfer) {
        if (!path.isEstablished() || heldPieces == RdmaPath.MAX_REQUESTS) {
            return false;
        }
        long inPlaceBytes = inPlaceBytes(transfer) - transfer.issuedBytes;
        Piece piece = inPlaceBytes > 0 ? pieces.take() : pieces.takeStaged(heldBuffers);
        if (piece == null) {
            return false;
        }
        Buffer staging = piece.staging;
        long issued = transfer.issuedBytes;
        piece.position = transfer.position() + issued;
        piece.bytes = (int)
                (staging == null
                        ? Math.min(maxPinnedBytes, inPlaceBytes)
                        : Math.min(maxStagedBytes, transfer.bytes() - issued));
        if (staging == null || !transfer.isPut()) {
            piece.transfer = transfer;
        } else if (transfer.buffer().read(piece.position, staging.address, piece.bytes)) {
            transfer.finishedBytes += piece.bytes;
        } else { // the buffer has failed, which ends the transfer
            pieces.release(piece);
            transfer.issuedBytes = transfer.bytes();
            transfer.finishedBytes += transfer.bytes() - issued; // pieces in place may still be in flight
            return true;
        }
        transfer.issuedBytes += piece.bytes;
        piece.number = path.post(
                transfer.isPut(),
                staging == null ? transfer.buffer().address(piece.position) : staging.address,
                piece.bytes,
                staging == null ? PinnedBuffers.localKey(transfer) : staging.localKey,
                transfer.region(),
                transfer.offset() + issued);
        hold(piece);
        return true;
    }

    /**
     * How much of a transfer the device takes from its own buffer. Where the CPU moves the data, the end of a long blocking
     * put is staged. The caller can then start its next put while that end is on its way, and keeps the target busy.
     */
    private long inPlaceBytes(BulkTransfer transfer) {
        boolean stagesEnd =
                postsMoveData && transfer.isPut() && transfer.callerWaits() && transfer.bytes() >= 8L * maxStagedBytes;
        return PinnedBuffers.isPinned(transfer) ? transfer.bytes() - (stagesEnd ? maxStagedBytes : 0) : 0;
    }

    /** The path has ended, so the device is done with every buffer. */
    private int dropAll() {
        int work = 0;
        for (Piece piece; (piece = oldestPiece) != null; work++) {
            BulkTransfer transfer = piece.transfer;
            if (transfer != null && (transfer.finishedBytes += piece.bytes) == transfer.bytes()) {
                drop(transfer);
            }
            releaseOldest(piece);
        }
        for (BulkTransfer transfer; (transfer = firstWaiting) != null; work++) {
            remove(transfer);
            drop(transfer);
        }
        return work;
    }

    /** A put to a lost peer is discarded, like a message. A get must not look as if it had its data. */
    private void drop(BulkTransfer transfer) {
        pinned.unpin(transfer);
        if (transfer.isPut()) {
            transfer.finish();
        }
    }

    private void finish(BulkTransfer transfer) {
        pinned.unpin(transfer);
        transfer.finish();
    }

    /** Takes a transfer out of those that wait, if it is among them. */
    private void remove(BulkTransfer transfer) {
        BulkTransfer before = null;
        for (BulkTransfer at = firstWaiting; at != null; before = at, at = at.next) {
            if (at.equals(transfer)) {
                if (before == null) {
                    firstWaiting = at.next;
                } else {
                    before.next = at.next;
                }
                lastWaiting = at.next == null ? before : lastWaiting;
                at.next = null;
                return;
            }
        }
    }

    private void hold(Piece piece) {
        if (newestPiece == null) {
            oldestPiece = piece;
        } else {
            newestPiece.next = piece;
        }
        newestPiece = piece;
        heldPieces++;
        heldBuffers += piece.staging == null ? 0 : 1;
    }

    private void releaseOldest(Piece piece) {
        oldestPiece = piece.next;
        newestPiece = oldestPiece == null ? null : newestPiece;
        heldPieces--;
        heldBuffers -= piece.staging == null ? 0 : 1;
        pieces.release(piece);
    }
}
