package dev.jshmem.btl.verbs;

import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import java.util.List;

/** Gives the PEs of an embedded job models on one lossy fabric, when {@code btl_verbs_device} is "model". */
public final class ModelStandIn implements Libibverbs.StandIn {
    private static final Fabric FABRIC = new Fabric();

    /** With ports that lead nowhere. */
    public static final class Unplugged implements Libibverbs.StandIn {
        @Override
        public String name() {
            return "unplugged";
        }

        @Override
        public Libibverbs load() {
            return new ModelLibrary(
                    FABRIC, List.of(new ModelAdapter(name(), ModelPort.roce(FABRIC, ModelPort.NOWHERE))));
        }
    }

    @Override
    public String name() {
        return "model";
    }

    @Override
    public Libibverbs load() {
        return ModelLibrary.withOnePort(FABRIC);
    }
}
