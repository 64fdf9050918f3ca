package dev.jshmem.btl.tcp;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Availability;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.btl.tcp.connect.Interfaces;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;
import java.util.Optional;

/** Opens the TCP transport. */
public final class TcpProvider implements TransportProvider {
    @Override
    public List<String> names() {
        return List.of("tcp");
    }

    @Override
    public int priority() {
        return 10;
    }

    @Override
    public boolean isConfigured(Parameters parameters) {
        for (Parameter parameter : Parameter.values()) {
            if (parameter.key().startsWith("btl_tcp_") && parameters.isSet(parameter)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<Availability> probe(Parameters parameters) {
        String name = names().getFirst();
        try {
            TcpSettings settings = TcpSettings.of(parameters);
            new TcpListeners(Interfaces.loopback(), settings).close();
            return List.of(
                    Availability.working(name, "between hosts it would listen on " + Interfaces.chosen(settings)));
        } catch (IllegalArgumentException e) {
            return List.of(new Availability(name, false, String.valueOf(e.getMessage())));
        }
    }

    /** No other transport could take over, so it is an error if this one is unusable, even if it was not requested. */
    @Override
    public Optional<Transport> open(TransportContext context, boolean requested) {
        TcpSettings settings;
        TcpListeners listeners;
        try {
            settings = TcpSettings.of(context.parameters());
            if (context.size() == 1) {
                return Optional.empty();
            }
            listeners = new TcpListeners(
                    isOneHost(context) ? Interfaces.loopback() : Interfaces.chosen(settings), settings);
        } catch (IllegalArgumentException e) {
            throw new ShmemException(
                    "PE " + context.pe() + " on " + context.hostName(context.pe()) + ": init: " + e.getMessage(), e);
        }
        try {
            List<byte[]> encodedEndpoints = context.allGather(TcpEndpoint.encode(listeners.endpoints()));
            return Optional.of(new TcpTransport(context, settings, listeners, encodedEndpoints));
        } catch (RuntimeException e) {
            listeners.close();
            throw e;
        }
    }

    private static boolean isOneHost(TransportContext context) {
        for (int pe = 0; pe < context.size(); pe++) {
            if (context.host(pe) != 0) {
                return false;
            }
        }
        return true;
    }
}
