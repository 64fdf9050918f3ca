package dev.jshmem.btl.verbs;

import dev.jshmem.btl.verbs.device.Device;

/** Gives the PEs of an embedded job models on one lossy fabric, when {@code btl_verbs_device} is "model". */
public final class ModelStandIn implements Device.StandIn {
    private static final Fabric FABRIC = new Fabric();

    @Override
    public String name() {
        return "model";
    }

    @Override
    public Device open() {
        return new ModelDevice(FABRIC);
    }
}
