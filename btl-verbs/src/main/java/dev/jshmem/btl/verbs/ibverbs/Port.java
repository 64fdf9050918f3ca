package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.verbs.device.Adapter;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.PortAddress.Kind;

/**
 * An active port with one entry of its GID table, and one of its table of partition keys.
 *
 * @param managerLid the LID of its InfiniBand subnet's manager
 */
record Port(Adapter adapter, int number, int gidIndex, int keyIndex, int managerLid, PortAddress address) {
    // GIDs are big-endian, and are read here as little-endian words.
    private static final int IPV4_MAPPED = 0xffff0000;
    private static final short IPV4_LINK_LOCAL = (short) 0xfea9; // 169.254
    private static final short IPV6_LINK_LOCAL = (short) 0x80fe;

    /** Higher is better: InfiniBand, then RoCE v2 by how surely its address is routed, then RoCE v1. */
    int rank() {
        if (!address.ethernet()) {
            return 4;
        } else if (address.kind() == Kind.ROCE_V1) {
            return 0;
        } else if (address.gidPrefix() == 0 && (int) address.gidSuffix() == IPV4_MAPPED) {
            return (short) (address.gidSuffix() >> Integer.SIZE) == IPV4_LINK_LOCAL ? 1 : 3;
        }
        return (short) address.gidPrefix() == IPV6_LINK_LOCAL ? 1 : 2;
    }

    /** Whether nothing that this host can see says that the two are on different networks. */
    boolean mayReach(Port other) {
        return address.sharesFabricWith(other.address)
                && address.conflictWith(other.address).isEmpty()
                && managerLid == other.managerLid;
    }

    /** Such as "mlx5_0:1". */
    String name() {
        return adapter.name() + ":" + number;
    }

    @Override
    public String toString() {
        return name()
                + (address.ethernet()
                        ? " (RoCE v" + (address.kind() == Kind.ROCE_V2 ? 2 : 1) + ", GID index " + gidIndex + ")"
                        : " (InfiniBand, LID " + address.lid() + ", key 0x"
                                + Integer.toHexString(address.partitionKey()) + ")");
    }
}
