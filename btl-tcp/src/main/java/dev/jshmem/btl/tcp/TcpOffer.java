package dev.jshmem.btl.tcp;

import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.tcp.connect.Interfaces;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sockets on which this PE listens, before it is known whether any peer needs them. */
final class TcpOffer implements TransportOffer {
    private final TcpSettings settings;
    private @Nullable TcpListeners listeners;

    /** Why there are no listeners, in a job that has peers. */
    private @Nullable ShmemException obstacle;

    TcpOffer(OfferContext context) {
        try {
            settings = TcpSettings.of(context.parameters());
        } catch (IllegalArgumentException e) {
            throw failure(context, e);
        }
        try {
            if (context.size() > 1) {
                listeners = new TcpListeners(
                        context.oneHost() ? Interfaces.loopback() : Interfaces.chosen(settings), settings);
            }
        } catch (IllegalArgumentException e) {
            obstacle = failure(context, e);
        }
    }

    @Override
    public byte[] address() {
        return listeners == null ? new byte[0] : TcpEndpoint.encode(listeners.endpoints());
    }

    /** No other transport could take over, so it is an error if this one is needed and unusable. */
    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached) {
        if (obstacle != null && !unreached.isEmpty()) {
            throw obstacle;
        }
        Transport transport = null;
        try {
            for (int pe = unreached.nextSetBit(0); pe >= 0; pe = unreached.nextSetBit(pe + 1)) {
                if (addresses.get(pe).length == 0) {
                    throw new PeFailedException(
                            pe,
                            "PE " + context.pe() + ": init: " + context.who(pe)
                                    + " cannot listen for TCP. Its own error says why.");
                }
            }
            if (listeners != null && !unreached.isEmpty()) {
                transport = new TcpTransport(context, settings, listeners, addresses);
            }
            return Optional.ofNullable(transport);
        } finally {
            if (transport == null) {
                withdraw();
            }
        }
    }

    @Override
    public void withdraw() {
        if (listeners != null) {
            listeners.close();
        }
    }

    private static ShmemException failure(OfferContext context, IllegalArgumentException cause) {
        return new ShmemException(
                "PE " + context.pe() + " on " + context.hostName() + ": init: " + cause.getMessage(), cause);
    }
}
