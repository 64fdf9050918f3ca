package dev.jshmem.btl.verbs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;

/** A port's hardware, and the network that its cable leads to. A test sets the fields before it is opened. */
final class ModelPort {
    /** A network that carries nothing. A port still loops back what is sent to itself. */
    static final String NOWHERE = "nowhere";

    record Gid(long prefix, long suffix, boolean roceV2) {
        static Gid of(String hex, boolean roceV2) {
            ByteBuffer words = ByteBuffer.wrap(HexFormat.of().parseHex(hex)).order(ByteOrder.nativeOrder());
            return new Gid(words.getLong(), words.getLong(), roceV2);
        }
    }

    final boolean ethernet;
    final int lid;
    final String network;

    List<Gid> gids;
    List<Integer> keys = List.of(0xffff);
    boolean active = true;
    boolean grhRequired;
    int managerLid = 1;

    /** As {@code enum ibv_mtu} counts it. */
    int mtu = 5;

    /** The switch drops larger packets. */
    int switchMtuBytes = 4096;

    /** What the kernel's search for a peer's MAC address fails with at once, as with no route, or 0. */
    int routeErrno;

    private ModelPort(boolean ethernet, int lid, String network, List<Gid> gids) {
        this.ethernet = ethernet;
        this.lid = lid;
        this.network = network;
        this.gids = gids;
    }

    /** With the default subnet prefix, whatever the network. */
    static ModelPort infiniband(Fabric fabric, String network) {
        int lid = fabric.nextLid();
        return new ModelPort(false, lid, network, List.of(Gid.of("fe80000000000000%016x".formatted(lid), false)));
    }

    /** With the table of an mlx5: a link-local and an IPv4 address, each for RoCE v1 and v2. */
    static ModelPort roce(Fabric fabric, String network) {
        int number = fabric.nextLid();
        String linkLocal = "fe80000000000000%016x".formatted(number);
        String ipv4 = "00000000000000000000ffff0a00%04x".formatted(number);
        return new ModelPort(
                true,
                0,
                network,
                List.of(Gid.of(linkLocal, false), Gid.of(linkLocal, true), Gid.of(ipv4, false), Gid.of(ipv4, true)));
    }

    int mtuBytes() {
        return 128 << mtu;
    }

    boolean isCabledTo(ModelPort other) {
        return equals(other) || (network.equals(other.network) && !network.equals(NOWHERE));
    }
}
