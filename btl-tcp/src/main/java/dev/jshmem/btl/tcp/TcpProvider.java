package dev.jshmem.btl.tcp;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.btl.tcp.connect.Interfaces;
import dev.jshmem.btl.tcp.connect.TcpListeners;
import dev.jshmem.btl.tcp.connect.TcpSettings;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;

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

    @Override
    public TransportOffer offer(OfferContext context, boolean requested) {
        return new TcpOffer(context);
    }
}
