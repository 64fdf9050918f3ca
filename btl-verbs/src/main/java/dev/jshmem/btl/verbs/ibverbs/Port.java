package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An active port with one entry of its GID table. */
record Port(String device, int number, int gidIndex, boolean roceV2, PortAddress address) {
    // GIDs are big-endian, and are read here as little-endian words.
    private static final int IPV4_MAPPED = 0xffff0000;
    private static final short IPV4_LINK_LOCAL = (short) 0xfea9; // 169.254
    private static final short IPV6_LINK_LOCAL = (short) 0x80fe;

    /** The best port that the settings allow, or null. Of equals, the first wins. */
    static @Nullable Port choose(List<Port> ports, VerbsSettings settings) {
        Port best = null;
        for (Port port : ports) {
            if ((settings.device.isEmpty() || settings.device.equals(port.device))
                    && (settings.port == VerbsSettings.ANY || settings.port == port.number)
                    && (settings.gidIndex == VerbsSettings.ANY || settings.gidIndex == port.gidIndex)
                    && (best == null || port.rank() > best.rank())) {
                best = port;
            }
        }
        return best;
    }

    /** InfiniBand, then RoCE v2 by how surely its address is routed, then RoCE v1. */
    private int rank() {
        if (!address.ethernet()) {
            return 4;
        } else if (!roceV2) {
            return 0;
        } else if (address.gidPrefix() == 0 && (int) address.gidSuffix() == IPV4_MAPPED) {
            return (short) (address.gidSuffix() >> Integer.SIZE) == IPV4_LINK_LOCAL ? 1 : 3;
        }
        return (short) address.gidPrefix() == IPV6_LINK_LOCAL ? 1 : 2;
    }

    @Override
    public String toString() {
        return device + ":" + number
                + (address.ethernet()
                        ? " (RoCE v" + (roceV2 ? 2 : 1) + ", GID index " + gidIndex + ")"
                        : " (InfiniBand, LID " + address.lid() + ")");
    }
}
