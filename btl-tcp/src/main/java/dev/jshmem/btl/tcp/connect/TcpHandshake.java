package dev.jshmem.btl.tcp.connect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A socket whose other end has not yet proved itself. It reads records of known sizes, and never a byte beyond. */
abstract sealed class TcpHandshake permits Dial.Attempt, Acceptor.Incoming {
    final TcpSocket socket;
    final long startNanos = System.nanoTime();

    /** The descriptor, boxed once, so that a handshake can be removed from a map when the heap is full. */
    final Integer key;

    private final byte[] partial = new byte[HandshakeHeader.BYTES + HandshakeHeader.PROOF_BYTES];
    private int partialBytes;

    TcpHandshake(TcpSocket socket) {
        this.socket = socket;
        key = socket.descriptor();
    }

    /** Goes on as far as the socket allows. */
    abstract void onReady();

    /** The socket has failed with this errno, or with 0 has been closed by the other end. */
    abstract void onBroken(int errno);

    /** The next record, or null if it is incomplete or the socket is broken. */
    final byte @Nullable [] read(int bytes) {
        byte[] record = new byte[bytes]; // before the read, so that a full heap loses nothing
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(bytes - partialBytes);
            long count = socket.read(buffer.address(), buffer.byteSize());
            if (count > 0) {
                MemorySegment.copy(buffer, JAVA_BYTE, 0, partial, partialBytes, (int) count);
                partialBytes += (int) count;
            } else if (count != -Errno.EAGAIN) {
                onBroken((int) -count);
            }
        }
        if (partialBytes < bytes) {
            return null;
        }
        partialBytes = 0;
        System.arraycopy(partial, 0, record, 0, bytes);
        return record;
    }

    /** Returns false if the socket is broken. A new socket always has room for a whole handshake. */
    final boolean write(byte[] record) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocateFrom(JAVA_BYTE, record).address();
            long count = socket.write(address, record.length, false);
            if (count != record.length) {
                onBroken(count < 0 ? (int) -count : Errno.ENOMEM);
            }
            return count == record.length;
        }
    }
}
