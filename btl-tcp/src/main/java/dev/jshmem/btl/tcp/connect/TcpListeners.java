package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.Subnet;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.ArrayList;
import java.util.List;

/** One listening socket for each chosen address, and none on any other. */
public final class TcpListeners {
    private static final int MAX_ADDRESSES = 16;

    private final List<TcpSocket> sockets = new ArrayList<>();
    private final List<TcpEndpoint> endpoints = new ArrayList<>();

    /** Skips an address that cannot be bound, and throws {@link IllegalArgumentException} if that leaves none. */
    public TcpListeners(List<Subnet> addresses, TcpSettings settings) {
        List<String> refusals = new ArrayList<>();
        for (Subnet address : addresses) {
            try {
                if (sockets.size() < MAX_ADDRESSES) {
                    TcpSocket socket = listen(address, settings);
                    sockets.add(socket);
                    endpoints.add(new TcpEndpoint(address, socket.localPort()));
                }
            } catch (ErrnoException e) {
                refusals.add(address + ": " + e.getMessage());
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

    private static TcpSocket listen(Subnet address, TcpSettings settings) {
        for (int port = settings.firstPort(); ; port++) {
            try {
                return TcpSocket.listen(new TcpEndpoint(address, port));
            } catch (ErrnoException e) {
                if (e.errno() != Errno.EADDRINUSE || port == settings.lastPort()) {
                    throw e;
                }
            }
        }
    }
}
