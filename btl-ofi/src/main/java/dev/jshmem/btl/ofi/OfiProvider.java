package dev.jshmem.btl.ofi;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Availability;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportList;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;

/** Opens the transport over libfabric. */
public final class OfiProvider implements TransportProvider {
    private static final String NAME = "ofi";

    /** The names in {@code btl} that lead to no other host. */
    private static final List<String> WITHIN_A_HOST = List.of("self", "vader", "sm");

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    /** Above verbs, which also runs on Omni-Path, but slowly. */
    @Override
    public int priority() {
        return 90;
    }

    @Override
    public boolean isConfigured(Parameters parameters) {
        return !parameters.text(Parameter.BTL_OFI_PROVIDER).isBlank()
                || !parameters.text(Parameter.BTL_OFI_DEVICE).isBlank();
    }

    @Override
    public List<Availability> probe(Parameters parameters) {
        boolean requested = isConfigured(parameters)
                || TransportList.of(parameters).requested().contains(NAME);
        OfferContext alone = new OfferContext(0, 1, "", "probe", parameters, /* oneHost= */ false, -1, 0);
        try {
            return List.of(Availability.working(NAME, new OfiPorts(alone, requested).probe()));
        } catch (UnusableDeviceException e) {
            return List.of(new Availability(NAME, false, e.getMessage() + "."));
        } catch (ShmemException e) {
            return List.of(new Availability(NAME, false, String.valueOf(e.getMessage())));
        }
    }

    /**
     * Scripts for Open MPI list ofi beside other networks, and JShmem 0.1.0 ran them. So a list that leaves another way
     * earns a note and no error, as does a job of one PE.
     */
    @Override
    public TransportOffer offer(OfferContext context, boolean requested) {
        boolean configured = isConfigured(context.parameters());
        boolean onlyWay = context.size() > 1;
        for (String name : TransportList.of(context.parameters()).requested()) {
            onlyWay &= name.equals(NAME) || WITHIN_A_HOST.contains(name);
        }
        return new OfiPorts(context, requested || configured).offer(configured || (requested && onlyWay));
    }
}
