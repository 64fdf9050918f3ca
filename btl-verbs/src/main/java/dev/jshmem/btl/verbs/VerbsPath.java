package dev.jshmem.btl.verbs;

import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.packet.PacketPath;
import dev.jshmem.btl.rdma.RdmaPath;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.connect.VerbsConnection;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.util.Objects;

/**
 * Packets as SENDs, puts as RDMA WRITEs and gets as RDMA READs, all on one connection. Their order rests on these rules
 * of verbs, and on no habit of one device.
 *
 * <ul>
 *   <li>The completion of a WRITE frees the local buffer. It does not mean that the target's CPU can see the data.
 *   <li>The bytes of a WRITE may land in any order, and one WRITE may not be taken as a sign that another has landed
 *       (ibv_query_qp_data_in_order(3)).
 *   <li>The target may rely on a WRITE once a later SEND of the same connection has completed there. Memory is
 *       registered without relaxed ordering (ibv_reg_mr(3)).
 * </ul>
 */
record VerbsPath(int me, VerbsConnections connections, VerbsConnection connection) implements PacketPath, RdmaPath {
    @Override
    public boolean discards() {
        return connection.hasEnded();
    }

    @Override
    public boolean hasRoom() {
        SendQueue queue = connection.openQueue();
        return queue != null && queue.hasRoom();
    }

    @Override
    public int heldPackets() {
        SendQueue queue = connection.openQueue();
        return queue == null ? 0 : queue.heldBuffers();
    }

    /** Otherwise the awaited completion sends the request off, so packing needs no timer. */
    @Override
    public boolean sendsAtOnce() {
        SendQueue queue = connection.openQueue();
        return queue != null && !queue.awaitsCompletion();
    }

    @Override
    public void send(Buffer packet) {
        Memory.setLong(packet.address, me);
        try {
            Objects.requireNonNull(connection.openQueue())
                    .post(Abi.IBV_WR_SEND, packet.address, packet.length, (int) packet.localKey, 0, 0, packet, false);
        } catch (ErrnoException e) {
            packet.release();
            connections.fail(connection, "a SEND was refused: " + e.getMessage() + ".");
        }
    }

    @Override
    public boolean isEstablished() {
        return connection.isEstablished();
    }

    @Override
    public boolean hasEnded() {
        return connection.hasEnded();
    }

    @Override
    public boolean hasCompleted(long number) {
        return connection.hasCompleted(number);
    }

    @Override
    public int maxRequestBytes() {
        return connections.maxRequestBytes(connection.pe);
    }

    @Override
    public long post(boolean put, long address, int bytes, long localKey, RemoteRegion region, long offset) {
        int opcode = put ? Abi.IBV_WR_RDMA_WRITE : Abi.IBV_WR_RDMA_READ;
        return connections.postRdma(
                connection, opcode, address, bytes, (int) localKey, region.address(offset), (int) region.key());
    }

    /** Destroys the queue pair. */
    @Override
    public void abort(String why) {
        connections.lock.lock();
        try {
            connections.fail(connection, why);
        } finally {
            connections.lock.unlock();
        }
    }
}
