package dev.jshmem.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.linux.Errno;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A socket whose other end has not yet proved itself. It reads records of known sizes, and never a byte beyond. */
abstract sealed class Handshake permits Dial.Attempt, Reception.Caller {
    final Socket socket;
    final long startNanos = System.nanoTime();

    private final byte[] partial = new byte[Greeting.BYTES + Greeting.PROOF_BYTES];
    private int partialBytes;

    Handshake(Socket socket) {
        this.socket = socket;
    }

    /** Goes on as far as the socket allows. */
    abstract void onReady();

    /** The socket has failed with this errno, or with 0 has been closed by the other end. */
    abstract void onBroken(int errno);

    /** The next record, or null if it is incomplete or the socket is broken. */
    final byte @Nullable [] read(int bytes) {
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
        return Arrays.copyOf(partial, bytes);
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
