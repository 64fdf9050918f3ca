package dev.jshmem.btl.verbs.device;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * What a peer must know of a port.
 *
 * @param gidPrefix the first half of the GID, as it lies in memory
 * @param partitionKey its top bit marks a full member, and the others name the partition
 * @param mtu as {@code enum ibv_mtu} counts it
 * @param reads how many RDMA READs a connection may have in flight
 */
public record PortAddress(
        Kind kind, int lid, long gidPrefix, long gidSuffix, int partitionKey, int mtu, int reads, int maxMessageBytes) {
    public static final int BYTES = 3 + 2 * Short.BYTES + 2 * Long.BYTES + Integer.BYTES;
    public static final int FULL_MEMBER = 0x8000;
    public static final int PARTITION = FULL_MEMBER - 1;

    private static final List<Kind> KINDS = List.of(Kind.values());

    /** How a port is addressed. */
    public enum Kind {
        /** By its LID alone. */
        INFINIBAND,
        /** By its LID and its GID, as where virtual functions share a LID. */
        INFINIBAND_WITH_GRH,
        ROCE_V1,
        ROCE_V2
    }

    public static PortAddress decode(ByteBuffer in) {
        return new PortAddress(
                KINDS.get(in.get()),
                in.getChar(),
                in.getLong(),
                in.getLong(),
                in.getChar(),
                in.get(),
                in.get(),
                in.getInt());
    }

    public ByteBuffer encode(ByteBuffer out) {
        return out.put((byte) KINDS.indexOf(kind))
                .putChar((char) lid)
                .putLong(gidPrefix)
                .putLong(gidSuffix)
                .putChar((char) partitionKey)
                .put((byte) mtu)
                .put((byte) reads)
                .putInt(maxMessageBytes);
    }

    public boolean ethernet() {
        return kind == Kind.ROCE_V1 || kind == Kind.ROCE_V2;
    }

    /** Whether both have one InfiniBand subnet prefix, or one version of IP. Only a trial shows that a path exists. */
    public boolean sharesFabricWith(PortAddress other) {
        return ethernet() == other.ethernet()
                && (ethernet() ? (gidPrefix == 0) == (other.gidPrefix == 0) : gidPrefix == other.gidPrefix);
    }

    /** Whether packets between the two need a global routing header. */
    public boolean needsGrhWith(PortAddress other) {
        return kind != Kind.INFINIBAND || other.kind != Kind.INFINIBAND;
    }

    /** Why two ports of one fabric would drop each other's packets, and the remedy. */
    public Optional<String> conflictWith(PortAddress other) {
        if (ethernet() && kind != other.kind) {
            return Optional.of("one uses RoCE v1 and the other v2. Choose one version with btl_verbs_gid_index");
        }
        boolean samePartition = ((partitionKey ^ other.partitionKey) & PARTITION) == 0;
        if (samePartition && ((partitionKey | other.partitionKey) & FULL_MEMBER) != 0) {
            return Optional.empty();
        }
        return Optional.of("the partition keys 0x" + Integer.toHexString(partitionKey) + " and 0x"
                + Integer.toHexString(other.partitionKey)
                + (samePartition ? " are both of limited members" : " are of different partitions")
                + ". Choose a common key with full membership by btl_verbs_pkey_index");
    }
}
