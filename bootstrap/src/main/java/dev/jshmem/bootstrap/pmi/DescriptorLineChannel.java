package dev.jshmem.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lines over an inherited socket, which Java can reach only by system calls. */
final class DescriptorLineChannel implements LineChannel {
    private static final int POLLIN = 1;
    private static final int POLLOUT = 4;

    private final int descriptor;
    private final LineReader in = new LineReader(new Input());
    private volatile int timeoutMillis;

    /** If a wrapper closed the descriptor, the JVM has reused its number for a file. So this checks that it is a socket. */
    DescriptorLineChannel(int descriptor) throws IOException {
        Path link = Path.of("/proc/self/fd/" + descriptor);
        if (!Files.isSymbolicLink(link)
                || !Files.readSymbolicLink(link).toString().startsWith("socket:")) {
            throw new IOException("the launcher's socket was closed before the JVM started");
        }
        this.descriptor = descriptor;
    }

    /** Limits each wait. 0 means no limit. */
    void setTimeoutMillis(int timeoutMillis) {
        this.timeoutMillis = timeoutMillis;
    }

    @Override
    public synchronized void writeLine(String text) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, text.concat("\n").getBytes(ISO_8859_1));
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(Syscall.WRITE, POLLOUT, rest, arena));
            }
        }
    }

    @Override
    public String readLine() throws IOException {
        return in.readLine();
    }

    /** Polls first, so that it does not matter whether the launcher made the socket non-blocking. */
    private int transfer(Syscall call, int event, MemorySegment buffer, Arena arena) throws IOException {
        int millis = timeoutMillis;
        // struct pollfd, on a little-endian machine; the kernel counts the timespec down across interruptions.
        MemorySegment poll = arena.allocateFrom(JAVA_INT, descriptor, event);
        MemorySegment limit = millis == 0
                ? MemorySegment.NULL
                : arena.allocateFrom(JAVA_LONG, millis / 1000, millis % 1000 * 1_000_000L);
        long result;
        do {
            result = Syscall.PPOLL.call(poll.address(), 1, limit.address());
            if (result == 0) {
                throw new IOException("the launcher did not answer within " + millis + " ms");
            }
            if (result > 0) {
                result = call.call(descriptor, buffer.address(), buffer.byteSize());
            }
        } while (result == -Errno.EINTR || result == -Errno.EAGAIN);
        if (result < 0) {
            throw new IOException(Errno.describe((int) -result));
        }
        return (int) result;
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocate(length);
                int count = transfer(Syscall.READ, POLLIN, buffer, arena);
                MemorySegment.copy(buffer, JAVA_BYTE, 0, bytes, offset, count);
                return count == 0 ? -1 : count;
            }
        }
    }
}
