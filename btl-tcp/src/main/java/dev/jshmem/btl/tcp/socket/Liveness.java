package dev.jshmem.btl.tcp.socket;

import static dev.jshmem.linux.KernelConstants.SOL_SOCKET;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Tells a cut link from a peer that is merely paused, by whether the peer's kernel still answers.
 *
 * <p>The kernel always sends something that needs an answer: a retransmission, a probe of a full window, or a
 * keepalive. A link is cut when those go unanswered and nothing has been heard for the whole timeout. {@code
 * TCP_USER_TIMEOUT} would not do, since it also ends a connection whose window stays full, as a paused peer's does.
 */
public final class Liveness {
    private static final int SO_KEEPALIVE = 9;
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_INFO = 11;
    private static final int TCP_RTO_MAX_MS = 44;
    private static final int MAX_RTO_SECONDS = 120;
    private static final int MAX_KEEPALIVES = 127;
    private static final int UNANSWERED = 3;

    // struct tcp_info, and after it the length that getsockopt wants
    private static final int RETRANSMITS = 2;
    private static final int PROBES = 3;
    private static final int MILLIS_SINCE_DATA = 52;
    private static final int MILLIS_SINCE_ACK = 56;
    private static final int INFO_BYTES = 64;

    private final int timeoutSeconds;
    private final MemorySegment info = Arena.ofAuto().allocate(INFO_BYTES + Integer.BYTES, Long.BYTES);

    public Liveness(int timeoutSeconds) {
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Turns on the keepalives that {@link #isCut} relies on. */
    public void watch(TcpSocket socket) {
        int interval = Math.clamp(timeoutSeconds / 6, 1, MAX_RTO_SECONDS);
        socket.setOption(TcpSocket.IPPROTO_TCP, TCP_KEEPIDLE, interval);
        socket.setOption(TcpSocket.IPPROTO_TCP, TCP_KEEPINTVL, interval);
        socket.setOption(TcpSocket.IPPROTO_TCP, TCP_KEEPCNT, MAX_KEEPALIVES);
        socket.setOption(SOL_SOCKET, SO_KEEPALIVE, 1);
        // Since Linux 6.15. Without it, probes of a window that stays full back off to two minutes apart.
        socket.setOption(TcpSocket.IPPROTO_TCP, TCP_RTO_MAX_MS, interval * 1000);
    }

    public boolean isCut(TcpSocket socket) {
        info.set(JAVA_INT, INFO_BYTES, INFO_BYTES);
        long result = Syscall.GETSOCKOPT.callWithoutErrno(
                socket.descriptor(), TcpSocket.IPPROTO_TCP, TCP_INFO, info.address(), info.address() + INFO_BYTES);
        return result == 0
                && Math.max(count(RETRANSMITS), count(PROBES)) >= UNANSWERED
                && Math.min(millis(MILLIS_SINCE_DATA), millis(MILLIS_SINCE_ACK)) >= timeoutSeconds * 1000L;
    }

    public String describeCut(int me) {
        return "has not answered PE " + me + " for " + timeoutSeconds
                + " s: its host or the link is down. btl_tcp_timeout sets that time.";
    }

    private int count(int field) {
        return Byte.toUnsignedInt(info.get(JAVA_BYTE, field));
    }

    private long millis(int field) {
        return Integer.toUnsignedLong(info.get(JAVA_INT, field));
    }
}
