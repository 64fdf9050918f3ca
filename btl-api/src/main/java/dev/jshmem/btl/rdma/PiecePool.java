package dev.jshmem.btl.rdma;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.nic.Nic;
import org.jspecify.annotations.Nullable;

/** The records of RDMA requests in flight, and their staging buffers. All peers share them. Under {@link RdmaScheduler}'s lock. */
public final class PiecePool {
    public static final int STAGING_BUFFERS = 16;
    static final int STAGING_BUFFER_BYTES = 64 << 10;
    public static final int LOCKED_BYTES = STAGING_BUFFERS * STAGING_BUFFER_BYTES;

    /** One write or read. */
    static final class Piece {
        /** The transfer that needs its completion. Null if none does: only the staging buffer waits for it. */
        @Nullable
        BulkTransfer transfer;

        /** Null if the device accesses the transfer's own buffer. */
        @Nullable
        Buffer staging;

        /** Where it starts in the transfer's buffer. */
        long position;

        int bytes;

        /** Its number on its {@link RdmaPath}. */
        long number;

        @Nullable
        Piece next;
    }

    final BufferPool staging;
    private @Nullable Piece free;

    PiecePool(Nic device, int pieces) {
        staging = new BufferPool(device, STAGING_BUFFERS, STAGING_BUFFER_BYTES);
        for (int i = 0; i < pieces; i++) {
            release(new Piece());
        }
    }

    /** A piece without a staging buffer, or null. */
    @Nullable
    Piece take() {
        Piece piece = free;
        if (piece != null) {
            free = piece.next;
            piece.next = null;
        }
        return piece;
    }

    /** A piece with a staging buffer, for a peer that holds this many already, or null. */
    @Nullable
    Piece takeStaged(int heldBuffers) {
        Piece piece = staging.hasShareFor(heldBuffers) ? take() : null;
        if (piece != null) {
            piece.staging = staging.take();
        }
        return piece;
    }

    void release(Piece piece) {
        if (piece.staging != null) {
            piece.staging.release();
        }
        piece.staging = null;
        piece.transfer = null;
        piece.next = free;
        free = piece;
    }
}
