package dev.jshmem.btl.verbs.device;

import java.nio.ByteBuffer;

/**
 * What a peer must know of a port.
 *
 * @param ethernet true for RoCE, which goes by GID, and false for InfiniBand, which goes by LID
 * @param gidPrefix the first half of the GID, as it lies in memory
 * @param mtu as {@code enum ibv_mtu} counts it
 * @param reads how many RDMA READs a connection may have in flight
 */
public record PortAddress(
        boolean ethernet, int lid, long gidPrefix, long gidSuffix, int mtu, int reads, int maxMessageBytes) {
    public static final int BYTES = 1 + 2 * Long.BYTES + 4 * Integer.BYTES;

    public static PortAddress decode(ByteBuffer in) {
        return new PortAddress(
                in.get() != 0, in.getInt(), in.getLong(), in.getLong(), in.getInt(), in.getInt(), in.getInt());
    }

    public ByteBuffer encode(ByteBuffer out) {
        return out.put((byte) (ethernet ? 1 : 0))
                .putInt(lid)
                .putLong(gidPrefix)
                .putLong(gidSuffix)
                .putInt(mtu)
                .putInt(reads)
                .putInt(maxMessageBytes);
    }

    /** Whether both are in one InfiniBand subnet, or have one version of IP. */
    public boolean sharesFabricWith(PortAddress other) {
        return ethernet == other.ethernet
                && (ethernet ? (gidPrefix == 0) == (other.gidPrefix == 0) : gidPrefix == other.gidPrefix);
    }
}
