package dev.jshmem.btl.ofi.fabric;

import dev.jshmem.linux.Machine;
import java.io.File;

/** Tells from sysfs whether a host has a network for which libfabric is loaded unasked. Loading can take a second. */
public final class FabricHardware {
    private FabricHardware() {}

    public static boolean isPresent(String sysfs) {
        String[] slingshot = new File(sysfs, "class/cxi").list();
        File[] adapters = new File(sysfs, "class/infiniband").listFiles();
        boolean found = slingshot != null && slingshot.length > 0;
        for (File adapter : adapters == null ? new File[0] : adapters) {
            // Udev renames adapters, so the driver tells the kind: EFA's, or Omni-Path's.
            String device = Machine.read(new File(adapter, "device/uevent").getPath());
            found |= device.contains("DRIVER=efa\n") || device.contains("DRIVER=hfi1\n");
        }
        return found;
    }
}
