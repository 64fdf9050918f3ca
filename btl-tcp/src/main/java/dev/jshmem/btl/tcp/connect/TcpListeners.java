package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.List;

/** One listening socket for each chosen address, and none on any other. */
public final class TcpListeners {
    /** The endpoints go to every PE through the launcher. This is room for 16 IPv4 addresses, or 7 IPv6 ones. */
    private static final int MAX_ENCODED_BYTES = 150;

    private final List<TcpSocket> sockets = new ArrayList<>();
    private final List<TcpEndpoint> endpoints = new ArrayList<>();

    /** Skips an address that cannot be bound, and throws {@link IllegalArgumentException} if that leaves none. */
    public TcpListeners(List<Interfaces.Address> addresses, TcpSettings settings) {
        List<String> refusals = new ArrayList<>();
        int encodedBytes = 0;
        for (Interfaces.Address address : addresses) {
            try {
                if (encodedBytes + TcpEndpoint.encodedBytes(address.subnet()) <= MAX_ENCODED_BYTES) {
                    TcpSocket socket = listen(address, settings);
                    sockets.add(socket);
                    endpoints.add(new TcpEndpoint(address.subnet(), socket.localPort(), address.megabits()));
                    encodedBytes += TcpEndpoint.encodedBytes(address.subnet());
                }
            } catch (ErrnoException e) {
                refusals.add(address.subnet() + ": " + e.getMessage());
            }
        }
        if (sockets.isEmpty()) {
            throw new IllegalArgumentException("cannot listen on " + refusals + ". "
                    + (settings.firstPort() == 0
                            ? "Check that the interface is up."
                            : "btl_tcp_port_range is " + settings.firstPort() + "-" + settings.lastPort()
                                    + "; it needs a free port for each PE of the host."));
        }
    }

    List<TcpSocket> sockets() {
        return sockets;
    }

    public List<TcpEndpoint> endpoints() {
        return endpoints;
    }

    public void close() {
        for (TcpSocket socket : sockets) {
            socket.close();
        }
    }

    private static TcpSocket listen(Interfaces.Address address, TcpSettings settings) {
        for (int port = settings.firstPort(); ; port++) {
            try {
                return TcpSocket.listen(new TcpEndpoint(address.subnet(), port, address.megabits()));
            } catch (ErrnoException e) {
                if (e.errno() != Errno.EADDRINUSE || port == settings.lastPort()) {
                    throw e;
                }
            }
        }
    }
}
