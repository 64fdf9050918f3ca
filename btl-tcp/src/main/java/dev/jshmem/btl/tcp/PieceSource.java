package dev.jshmem.btl.tcp;

import dev.jshmem.btl.tcp.socket.TcpSocket;

/**
 * Long data that leaves in <i>pieces</i>: a head in the connection's buffer, and then bytes that the socket takes from
 * where they lie. A connection writes one piece at a time. Every method needs the connection's lock.
 */
interface PieceSource {
    /** The most that {@link #startPiece} writes. */
    int MAX_HEAD_BYTES = Frame.PUT_BYTES;

    boolean isEmpty();

    /** Writes the next piece's head at this address. Returns its size, or 0 if the piece's memory has failed. */
    int startPiece(long address);

    /** The bytes that the last head has promised, and that are not yet written. */
    int unwrittenBytes();

    /**
     * Writes some of those bytes, and returns their count or the negated errno. If their memory has failed, it writes
     * zeros, so that the peer still finds the next frame.
     */
    long write(TcpSocket socket);
}
