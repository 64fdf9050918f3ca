package dev.jshmem.btl.shm;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;

/** Opens the shared-memory transport. */
public final class ShmProvider implements TransportProvider {
    @Override
    public List<String> names() {
        return List.of("vader", "sm", "shm");
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public boolean isConfigured(Parameters parameters) {
        return !parameters.text(Parameter.BTL_VADER_SINGLE_COPY_MECHANISM).isEmpty();
    }

    @Override
    public List<Availability> probe(Parameters parameters) {
        return List.of(ShmProbe.mapping(names().getFirst()), ShmProbe.knem(), ShmProbe.cma());
    }

    @Override
    public TransportOffer offer(OfferContext context, boolean requested) {
        return new ShmOffer(context);
    }
}
