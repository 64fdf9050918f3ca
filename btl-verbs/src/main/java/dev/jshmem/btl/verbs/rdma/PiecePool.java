package dev.jshmem.btl.verbs.rdma;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.device.BufferPool;
import dev.jshmem.btl.verbs.device.BufferPool.Buffer;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.LockedMemory;
import org.jspecify.annotations.Nullable;

/** The records of RDMA requests in flight, and their staging buffers. All peers share them. Under {@link RdmaScheduler}' lock. */
public final class PiecePool {
    public static final int STAGING_BUFFERS = 16;
    static final int STAGING_BUFFER_BYTES = 64 << 10;
    public static final int LOCKED_BYTES = STAGING_BUFFERS * STAGING_BUFFER_BYTES;

    /** One RDMA WRITE or READ. */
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

        /** Its number in the {@link SendQueue}. */
        long number;

        @Nullable
        Piece next;
    }

    private final BufferPool staging;
    private @Nullable Piece free;

    PiecePool(Device device, LockedMemory lockedMemory) {
        staging = new BufferPool(device, STAGING_BUFFERS, STAGING_BUFFER_BYTES);
        lockedMemory.setAside(staging.memory.address(), staging.memory.byteSize());
        for (int i = 0; i < SendQueue.MAX_PIECES_OF_ALL_QUEUES; i++) {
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
