package dev.jshmem.linux;

import static dev.jshmem.linux.KernelConstants.MSG_NOSIGNAL;
import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.SOL_SOCKET;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;

/** Hands one file descriptor over an abstract Unix socket to whoever presents a secret, until it is closed. */
public final class DescriptorSocket implements AutoCloseable {
    private static final int AF_UNIX = 1;
    private static final int SOCK_SEQPACKET = 5;
    private static final int SO_RCVTIMEO = 20;
    private static final int SCM_RIGHTS = 1;
    private static final int SHUT_RDWR = 2;
    private static final int MSG_CMSG_CLOEXEC = 0x40000000;
    private static final int BACKLOG = 1024;
    private static final int SECRET_TIMEOUT_SECONDS = 10;

    // A struct msghdr, then its iovec, its one data byte, and a cmsghdr with one descriptor.
    private static final int IOVEC = 56;
    private static final int DATA = 72;
    private static final int CONTROL = 80;
    private static final int CONTROL_BYTES = 24;
    private static final int CONTROL_LENGTH = 20;
    private static final int DESCRIPTOR = CONTROL + 16;

    private final long listener;
    private final Thread server;

    /** Starts serving. */
    public DescriptorSocket(String name, byte[] secret, int descriptor) {
        listener = open(Syscall.BIND, name);
        Syscall.LISTEN.check(Syscall.LISTEN.call(listener, BACKLOG, 0));
        server = Thread.ofPlatform().name("jshmem-descriptors").daemon().start(() -> serve(secret, descriptor));
    }

    /** Returns the descriptor that is served under this name, or -1. */
    public static int fetch(String name, byte[] secret) {
        long socket = -1;
        try (Arena arena = Arena.ofConfined()) {
            socket = open(Syscall.CONNECT, name);
            Syscall.WRITE.call(socket, arena.allocateFrom(JAVA_BYTE, secret).address(), secret.length);
            MemorySegment message = message(arena, -1);
            long result;
            do {
                result = Syscall.RECVMSG.call(socket, message.address(), MSG_CMSG_CLOEXEC);
            } while (result == -Errno.EINTR);
            return result == 1 ? message.get(JAVA_INT, DESCRIPTOR) : -1;
        } catch (ErrnoException e) {
            return -1;
        } finally {
            Syscall.CLOSE.call(socket, 0, 0);
        }
    }

    private void serve(byte[] secret, int descriptor) {
        long client;
        while ((client = Syscall.ACCEPT4.call(listener, 0, 0, O_CLOEXEC, 0, 0)) >= 0 || client == -Errno.EINTR) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment timeout = arena.allocateFrom(JAVA_LONG, SECRET_TIMEOUT_SECONDS, 0);
                Syscall.SETSOCKOPT.call(client, SOL_SOCKET, SO_RCVTIMEO, timeout.address(), timeout.byteSize(), 0);
                MemorySegment offered = arena.allocate(secret.length);
                if (Syscall.READ.call(client, offered.address(), secret.length) == secret.length
                        && MessageDigest.isEqual(secret, offered.toArray(JAVA_BYTE))) {
                    Syscall.SENDMSG.call(client, message(arena, descriptor).address(), MSG_NOSIGNAL);
                }
            }
            Syscall.CLOSE.call(client, 0, 0);
        }
    }

    static long open(Syscall bindOrConnect, String name) {
        long socket = Syscall.SOCKET.check(Syscall.SOCKET.call(AF_UNIX, SOCK_SEQPACKET | O_CLOEXEC, 0));
        try (Arena arena = Arena.ofConfined()) {
            byte[] path = name.getBytes(StandardCharsets.US_ASCII);
            MemorySegment address = arena.allocate(3L + path.length, 2); // a leading zero makes the name abstract
            address.set(JAVA_SHORT, 0, (short) AF_UNIX);
            MemorySegment.copy(path, 0, address, JAVA_BYTE, 3, path.length);
            bindOrConnect.check(bindOrConnect.call(socket, address.address(), address.byteSize()));
            return socket;
        } catch (ErrnoException e) {
            Syscall.CLOSE.call(socket, 0, 0);
            throw e;
        }
    }

    private static MemorySegment message(Arena arena, int descriptor) {
        MemorySegment message = arena.allocate(CONTROL + CONTROL_BYTES, Long.BYTES);
        message.set(JAVA_LONG, 16, message.address() + IOVEC);
        message.set(JAVA_LONG, 24, 1);
        message.set(JAVA_LONG, 32, message.address() + CONTROL);
        message.set(JAVA_LONG, 40, CONTROL_BYTES);
        message.set(JAVA_LONG, IOVEC, message.address() + DATA);
        message.set(JAVA_LONG, IOVEC + 8, 1);
        message.set(JAVA_LONG, CONTROL, CONTROL_LENGTH);
        message.set(JAVA_INT, CONTROL + 8, SOL_SOCKET);
        message.set(JAVA_INT, CONTROL + 12, SCM_RIGHTS);
        message.set(JAVA_INT, DESCRIPTOR, descriptor);
        return message;
    }

    @Override
    public void close() {
        Syscall.SHUTDOWN.call(listener, SHUT_RDWR, 0); // ends the accept
        Threads.join(server);
        Syscall.CLOSE.call(listener, 0, 0);
    }
}
