package dev.jshmem.btl.tcp.socket;

import static dev.jshmem.linux.KernelConstants.MSG_NOSIGNAL;
import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_NONBLOCK;
import static dev.jshmem.linux.KernelConstants.POLLIN;
import static dev.jshmem.linux.KernelConstants.POLLOUT;
import static dev.jshmem.linux.KernelConstants.SOL_SOCKET;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A non-blocking TCP socket. Unlike a channel it ignores interrupts, and reads and writes any segment in place. */
public final class TcpSocket implements ByteSource {
    static final int IPPROTO_TCP = 6;

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int SOCK_STREAM = 1;
    private static final int SO_REUSEADDR = 2;
    private static final int TCP_NODELAY = 1;
    private static final int MSG_MORE = 0x8000;
    private static final int SHUT_RDWR = 2;
    private static final int BACKLOG = 4096;

    // struct sockaddr_in and sockaddr_in6
    private static final int ADDRESS_BYTES = 28;
    private static final int PORT = 2;
    private static final int IPV4_ADDRESS = 4;
    private static final int IPV6_ADDRESS = 8;

    // The arguments of ppoll: a struct timespec of zero, and a struct pollfd for each direction
    private static final int POLL_READ = 16;
    private static final int POLL_WRITE = 24;
    private static final int POLL_BYTES = 32;

    private static final int FAILED_READS_PER_CHECK = 16;

    private static final MemorySegment ZEROS = Arena.global().allocate(4 << 10);

    private final MemorySegment pollArguments = Arena.ofAuto().allocate(POLL_BYTES, Long.BYTES);
    private int descriptor;
    private boolean established;
    private int failedReads;

    private TcpSocket(long descriptor) {
        this.descriptor = (int) descriptor;
        setOption(IPPROTO_TCP, TCP_NODELAY, 1);
    }

    public static TcpSocket listen(TcpEndpoint endpoint) {
        TcpSocket socket = open(endpoint);
        try {
            socket.setOption(SOL_SOCKET, SO_REUSEADDR, 1); // the last job's connections may linger on the port
            Syscall.BIND.check(socket.callWithAddress(Syscall.BIND, endpoint));
            Syscall.LISTEN.check(Syscall.LISTEN.call(socket.descriptor, BACKLOG, 0));
            return socket;
        } catch (ErrnoException e) {
            socket.close();
            throw e;
        }
    }

    /** Starts connecting. The first write tells how that went. */
    public static TcpSocket connect(TcpEndpoint endpoint) {
        TcpSocket socket = open(endpoint);
        try {
            long result = socket.callWithAddress(Syscall.CONNECT, endpoint);
            Syscall.CONNECT.check(result == -Errno.EINPROGRESS ? 0 : result);
            return socket;
        } catch (ErrnoException | OutOfMemoryError e) {
            socket.close();
            throw e;
        }
    }

    /** The next connection, or null if there is none. Throws only if this process is out of descriptors or memory. */
    public @Nullable TcpSocket accept() {
        long result = Syscall.ACCEPT4.call(descriptor, 0, 0, O_NONBLOCK | O_CLOEXEC, 0, 0);
        if (result == -Errno.EMFILE || result == -Errno.ENFILE || result == -Errno.ENOMEM) {
            Syscall.ACCEPT4.check(result);
        }
        return result < 0 ? null : adopt(result);
    }

    /** From now on reads and writes allocate nothing, and a failed read may not give its errno. */
    public void markEstablished() {
        established = true;
    }

    public boolean isEstablished() {
        return established;
    }

    public int descriptor() {
        return descriptor;
    }

    public int localPort() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(ADDRESS_BYTES, Integer.BYTES);
            MemorySegment length = arena.allocateFrom(JAVA_INT, ADDRESS_BYTES);
            Syscall.GETSOCKNAME.check(Syscall.GETSOCKNAME.call(descriptor, address.address(), length.address()));
            return Short.toUnsignedInt(Short.reverseBytes(address.get(JAVA_SHORT, PORT)));
        }
    }

    /** An option that this kernel lacks is left unset. */
    void setOption(int level, int name, int value) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocateFrom(JAVA_INT, value).address();
            Syscall.SETSOCKOPT.call(descriptor, level, name, address, Integer.BYTES, 0);
        }
    }

    @Override
    public long read(long address, long bytes) {
        if (!established) {
            return Syscall.RECVFROM.call(descriptor, address, bytes, 0, 0, 0);
        }
        // A connection that has failed reads as ended from the next read on, so every failure may count as EAGAIN.
        long count = Syscall.RECVFROM.callWithoutErrno(descriptor, address, bytes, 0, 0);
        return count < 0 ? -Errno.EAGAIN : count;
    }

    @Override
    public long read(LocalBuffer into, long position, long bytes) {
        return transfer(Syscall.RECVFROM, into, position, bytes, 0);
    }

    /**
     * Returns the count of bytes written, or the negated errno. With {@code more}, the kernel keeps a short packet back
     * for the next write.
     */
    public long write(long address, long bytes, boolean more) {
        return established
                ? transferNative(Syscall.SENDTO, Memory.ALL, address, bytes, writeFlags(more))
                : Syscall.SENDTO.call(descriptor, address, bytes, writeFlags(more), 0, 0);
    }

    /** As the other form. If the buffer fails, it keeps the cause, nothing is written, and the errno is EFAULT. */
    public long write(LocalBuffer from, long position, long bytes, boolean more) {
        return transfer(Syscall.SENDTO, from, position, bytes, writeFlags(more));
    }

    /** As {@link #write(long, long, boolean)}, for at most this many zeros. */
    public long writeZeros(long bytes) {
        return write(ZEROS.address(), Math.min(bytes, ZEROS.byteSize()), false);
    }

    /** Makes both ends read the end of the stream. */
    public void shutDown() {
        Syscall.SHUTDOWN.callWithoutErrno(descriptor, SHUT_RDWR, 0, 0, 0);
    }

    public void close() {
        if (descriptor >= 0) {
            Syscall.CLOSE.callWithoutErrno(descriptor, 0, 0, 0, 0);
            descriptor = -1;
        }
    }

    private static int writeFlags(boolean more) {
        return more ? MSG_NOSIGNAL | MSG_MORE : MSG_NOSIGNAL;
    }

    private long transfer(Syscall syscall, LocalBuffer buffer, long position, long bytes, int flags) {
        MemorySegment memory = buffer.segment();
        long offset = Objects.checkFromIndexSize(buffer.segmentOffset(position), bytes, memory.byteSize());
        long result;
        try {
            result = memory.isNative()
                    ? transferNative(syscall, memory, memory.address() + offset, bytes, flags)
                    : syscall.callPinning(descriptor, memory.asSlice(offset, bytes), flags);
        } catch (IllegalStateException | WrongThreadException closed) {
            buffer.fail(closed);
            return -Errno.EFAULT;
        }
        if (result == -Errno.EFAULT) {
            buffer.failWithFault();
        }
        return result;
    }

    /**
     * Learning errno allocates, and nearly every failure is EAGAIN. So this asks for errno only when a call fails on a
     * socket that is ready. Reads of an empty socket are frequent, so only some of them check that.
     */
    private long transferNative(Syscall syscall, MemorySegment held, long address, long bytes, int flags) {
        long count = syscall.callHoldingWithoutErrno(held, descriptor, address, bytes, flags, 0);
        if (count >= 0) {
            return count;
        }
        boolean reading = syscall == Syscall.RECVFROM;
        if ((reading && ++failedReads % FAILED_READS_PER_CHECK != 0) || !isReady(reading)) {
            return -Errno.EAGAIN;
        }
        count = syscall.callHoldingWithoutErrno(held, descriptor, address, bytes, flags, 0);
        return count >= 0 ? count : syscall.callHolding(held, descriptor, address, bytes, flags, 0);
    }

    /** Whether a read or a write would not give EAGAIN. One thread may read while another writes. */
    private boolean isReady(boolean reading) {
        long request = pollArguments.address() + (reading ? POLL_READ : POLL_WRITE);
        Memory.setInt(request, descriptor);
        Memory.setInt(request + Integer.BYTES, reading ? POLLIN : POLLOUT);
        return Syscall.PPOLL.callWithoutErrno(request, 1, pollArguments.address(), 0, 0) > 0;
    }

    private static TcpSocket open(TcpEndpoint endpoint) {
        int family = endpoint.subnet().isIpv4() ? AF_INET : AF_INET6;
        return adopt(Syscall.SOCKET.check(Syscall.SOCKET.call(family, SOCK_STREAM | O_NONBLOCK | O_CLOEXEC, 0)));
    }

    private long callWithAddress(Syscall syscall, TcpEndpoint endpoint) {
        try (Arena arena = Arena.ofConfined()) {
            boolean ipv4 = endpoint.subnet().isIpv4();
            byte[] host = endpoint.subnet().address();
            MemorySegment address = arena.allocate(ADDRESS_BYTES, Integer.BYTES);
            address.set(JAVA_SHORT, 0, (short) (ipv4 ? AF_INET : AF_INET6));
            address.set(JAVA_SHORT, PORT, Short.reverseBytes((short) endpoint.port()));
            MemorySegment.copy(host, 0, address, JAVA_BYTE, ipv4 ? IPV4_ADDRESS : IPV6_ADDRESS, host.length);
            return syscall.call(descriptor, address.address(), ADDRESS_BYTES);
        }
    }

    private static TcpSocket adopt(long descriptor) {
        try {
            return new TcpSocket(descriptor);
        } catch (OutOfMemoryError e) {
            Syscall.CLOSE.callWithoutErrno(descriptor, 0, 0, 0, 0); // or the other end would wait for an answer
            throw e;
        }
    }
}
