package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/** The puts to one peer. They take turns by pieces, so a short one does not wait for the whole of a long one. */
final class Puts implements PieceSource {
    private final TransferQueue queue = new TransferQueue();

    /** The put of the last piece, until {@link #endPiece}. It is still the first in the queue. */
    private @Nullable BulkTransfer current;

    private int unwrittenBytes;

    void add(BulkTransfer put) {
        queue.add(put);
    }

    boolean holdsOnly(BulkTransfer put) {
        return queue.holdsOnly(put);
    }

    @Override
    public boolean isEmpty() {
        return queue.isEmpty();
    }

    @Override
    public int startPiece(long address) {
        BulkTransfer put = queue.peek();
        current = put;
        if (put == null || isClosed(put, address)) {
            return 0;
        }
        int bytes = (int) Math.min(put.bytes() - put.issuedBytes, Frame.MAX_DATA_BYTES);
        Memory.setLong(address, Frame.head(Frame.PUT, bytes));
        Memory.setLong(address + Frame.REGION, put.region().id());
        Memory.setLong(address + Frame.OFFSET, put.offset() + put.issuedBytes);
        unwrittenBytes = bytes;
        return Frame.PUT_BYTES;
    }

    @Override
    public int unwrittenBytes() {
        return unwrittenBytes;
    }

    @Override
    public long write(TcpSocket socket) {
        BulkTransfer put = current;
        long written = 0;
        if (put != null && put.buffer().failure() == null) {
            written = socket.write(put.buffer(), put.position() + put.issuedBytes, unwrittenBytes, false);
            put.issuedBytes += Math.max(0, written);
        }
        if (put == null || put.buffer().failure() != null) {
            written = socket.writeZeros(unwrittenBytes);
        }
        unwrittenBytes -= (int) Math.max(0, written);
        return written;
    }

    /** If a piece has been written to its end, finishes its put or sends it to the back of the queue. */
    void endPiece() {
        BulkTransfer put = current;
        if (put != null && unwrittenBytes == 0) {
            queue.remove(put);
            current = null;
            if (put.issuedBytes == put.bytes() || put.buffer().failure() != null) {
                put.finish();
            } else {
                queue.add(put);
            }
        }
    }

    void cancel(BulkTransfer put) {
        queue.remove(put);
        if (put.equals(current)) {
            current = null;
        }
    }

    /** Finishes every put unsent, because the connection has ended. */
    void discard() {
        current = null;
        unwrittenBytes = 0;
        for (BulkTransfer put; (put = queue.poll()) != null; ) {
            put.finish();
        }
    }

    /** Reads one byte as a test, so that a put whose arena is already closed sends no zeros. */
    private static boolean isClosed(BulkTransfer put, long scratchAddress) {
        LocalBuffer buffer = put.buffer();
        return buffer.isNative()
                && !buffer.isSafeFromClose()
                && !buffer.read(put.position() + put.issuedBytes, scratchAddress, 1);
    }
}
