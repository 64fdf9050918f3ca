package dev.jshmem.btl.verbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.ModelPort.Gid;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;

/**
 * An address vector, with the rules by which the kernel accepts one and a network delivers by it.
 *
 * @param to null without a global routing header
 */
record ModelPath(ModelPort from, int lid, Gid to) {
    /** Reads an {@code ibv_ah_attr}. On Ethernet that includes the search for the peer's MAC address. */
    static ModelPath of(String call, Struct vector, ModelDevice device) {
        ModelPort from = device.port(call, vector.getInt("port_num"));
        boolean global = vector.getInt("is_global") != 0;
        int source = vector.getInt("grh.sgid_index");
        if (global ? source >= from.gids.size() : from.ethernet || from.grhRequired) {
            throw new ErrnoException(call, Errno.EINVAL);
        }
        Gid to = global
                ? new Gid(
                        vector.get("grh.dgid.global.subnet_prefix"),
                        vector.get("grh.dgid.global.interface_id"),
                        from.gids.get(source).roceV2())
                : null;
        if (from.routeErrno != 0) {
            throw new ErrnoException(call, from.routeErrno);
        } else if (from.ethernet && from.network.equals(ModelPort.NOWHERE) && !from.gids.contains(to)) {
            throw new ErrnoException(call, Errno.ETIMEDOUT);
        }
        device.fabric.lookUpPeer(call);
        return new ModelPath(from, vector.getInt("dlid"), to);
    }

    /** Whether a packet of this size, under this partition key, reaches a queue pair with that port and key. */
    boolean delivers(int bytes, int key, ModelPort target, int targetKey) {
        boolean addressed = (target.ethernet || lid == target.lid)
                && (to == null ? !target.grhRequired && !target.ethernet : target.gids.contains(to));
        boolean fits = bytes <= target.mtuBytes()
                && (from.equals(target) || bytes <= Math.min(from.switchMtuBytes, target.switchMtuBytes));
        boolean admitted = (key & 0x7fff) != 0 && (key & 0x7fff) == (targetKey & 0x7fff) && (key | targetKey) > 0x7fff;
        return from.isCabledTo(target) && addressed && fits && admitted;
    }
}
