package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;

/**
 * A reliable queue pair as strict as an adapter's. A slot is free only after a completion at or after it has been polled.
 * A WRITE completes at once, but any of its parts may stay out of the target's memory until the next SEND, and they
 * land in any order. A request to an end that is not ready to receive fails, as does one that the network drops
 * in either direction.
 */
final class ModelReliable extends ModelQueuePair {
    static final int INLINE_BYTES = 96;

    private static final int PARTS = 4;
    private static final int MAX_WITHHELD = 4096;

    private record Posted(long number, ModelRequest request, Part inline) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Part(long address, int key, byte[] data) {}

    private final int depth;
    private final Queue<Posted> requests = new ArrayDeque<>();
    private final List<Part> withheld = new ArrayList<>();
    private ModelPath path;
    private int mtuBytes;
    private int peerNumber;
    private int expectedPacket;
    private int firstPacket;
    private long posted;
    private long freed;
    private boolean failed;

    ModelReliable(ModelDevice device, int depth) {
        super(device);
        this.depth = depth;
        fabric.reliable.put(number, this);
    }

    @Override
    int required(int next) {
        return switch (next) {
            case Abi.IBV_QPS_INIT -> Abi.IBV_QP_ACCESS_FLAGS;
            case Abi.IBV_QPS_RTR ->
                Abi.IBV_QP_AV
                        | Abi.IBV_QP_PATH_MTU
                        | Abi.IBV_QP_DEST_QPN
                        | Abi.IBV_QP_RQ_PSN
                        | Abi.IBV_QP_MAX_DEST_RD_ATOMIC
                        | Abi.IBV_QP_MIN_RNR_TIMER;
            default ->
                Abi.IBV_QP_SQ_PSN
                        | Abi.IBV_QP_MAX_QP_RD_ATOMIC
                        | Abi.IBV_QP_RETRY_CNT
                        | Abi.IBV_QP_RNR_RETRY
                        | Abi.IBV_QP_TIMEOUT;
        };
    }

    @Override
    void enter(int next, Struct attributes) {
        if (next == Abi.IBV_QPS_RTR) {
            long vector = attributes.address() + Struct.offset(Abi.QP_ATTR, "ah_attr.grh.dgid.global.subnet_prefix");
            path = ModelPath.of("ibv_modify_qp", new Struct(Abi.AH_ATTR, vector), device);
            mtuBytes = 128 << attributes.getInt("path_mtu");
            refuseIf(!path.from().equals(port) || mtuBytes > port.mtuBytes(), Errno.EINVAL);
            peerNumber = attributes.getInt("dest_qp_num");
            expectedPacket = attributes.getInt("rq_psn");
        } else if (next == Abi.IBV_QPS_RTS) {
            firstPacket = attributes.getInt("sq_psn");
        }
    }

    void post(ModelRequest request) {
        boolean inline = (request.flags() & Abi.IBV_SEND_INLINE) != 0;
        refuseIf(state != Abi.IBV_QPS_RTS, Errno.EINVAL);
        refuseIf(inline && (request.bytes() > INLINE_BYTES || request.opcode() == Abi.IBV_WR_RDMA_READ), Errno.EINVAL);
        refuseIf(posted - freed == depth, Errno.ENOMEM);
        requests.add(new Posted(++posted, request, inline ? new Part(0, 0, request.data()) : null));
        fabric.stir();
    }

    /** Carries out the oldest request, if there is one and the peer has a buffer for it. */
    boolean step() {
        Posted oldest = requests.peek();
        String status = oldest == null ? null : failed ? "WR_FLUSH_ERR" : carryOut(oldest);
        if (status == null) {
            return false;
        }
        requests.remove();
        failed = !status.equals("SUCCESS");
        if (failed || (oldest.request.flags() & Abi.IBV_SEND_SIGNALED) != 0) {
            device.complete(
                    oldest.request.id(),
                    WorkCompletion.STATUSES.indexOf(status),
                    0,
                    number,
                    () -> freed = oldest.number);
        }
        return true;
    }

    private String carryOut(Posted oldest) {
        ModelRequest request = oldest.request;
        ModelReliable peer = fabric.reliable.get(peerNumber);
        boolean reading = request.opcode() == Abi.IBV_WR_RDMA_READ;
        if (peer == null
                || peer.failed
                || peer.peerNumber != number
                || peer.expectedPacket != firstPacket
                || !reaches(peer, reading ? 0 : request.bytes())
                || !peer.reaches(this, reading ? request.bytes() : 0)) {
            return "RETRY_EXC_ERR";
        } else if (peer.device.stalled) {
            return null;
        } else if (request.bytes() == 0) {
            return "SUCCESS";
        } else if (request.bytes() > ModelDevice.MAX_MESSAGE_BYTES) {
            return "LOC_LEN_ERR";
        } else if (oldest.inline == null
                && !device.allows(
                        request.localKey(),
                        request.address(),
                        request.bytes(),
                        reading ? Abi.IBV_ACCESS_LOCAL_WRITE : 0)) {
            return "LOC_PROT_ERR";
        } else if (request.opcode() == Abi.IBV_WR_SEND) {
            return send(oldest, peer.device);
        }
        int right = reading ? Abi.IBV_ACCESS_REMOTE_READ : Abi.IBV_ACCESS_REMOTE_WRITE;
        if (!peer.device.allows(~request.remoteKey(), request.remote(), request.bytes(), right)) {
            peer.failed = true;
            return "REM_ACCESS_ERR";
        } else if (reading) {
            Memory.copy(request.remote(), request.address(), request.bytes());
            return "SUCCESS";
        }
        return write(oldest, peer.device);
    }

    private boolean reaches(ModelReliable peer, int bytes) {
        return mtuBytes == peer.mtuBytes
                && path.delivers(Math.min(bytes, mtuBytes), partitionKey, peer.port, peer.partitionKey);
    }

    private String send(Posted oldest, ModelDevice target) {
        ModelRequest request = oldest.request;
        if (target.receives.isEmpty()) {
            return null;
        } else if (request.bytes() > target.receives.peek().bytes()) {
            return "REM_INV_REQ_ERR";
        } else if (!land(withheld, target)) {
            return "REM_ACCESS_ERR";
        }
        ModelRequest receive = target.receives.remove();
        Buffers.read(data(oldest), 0, receive.address(), request.bytes());
        target.complete(receive.id(), WorkCompletion.SUCCESS, request.bytes(), peerNumber, () -> {});
        return "SUCCESS";
    }

    private String write(Posted oldest, ModelDevice target) {
        ModelRequest request = oldest.request;
        byte[] data = data(oldest);
        List<Part> now = new ArrayList<>();
        for (int part = 0; part < PARTS; part++) {
            int from = data.length * part / PARTS;
            byte[] bytes = Arrays.copyOfRange(data, from, data.length * (part + 1) / PARTS);
            (fabric.random.nextBoolean() || withheld.size() >= MAX_WITHHELD ? now : withheld)
                    .add(new Part(request.remote() + from, ~request.remoteKey(), bytes));
        }
        return land(now, target) ? "SUCCESS" : "REM_ACCESS_ERR";
    }

    /** False if memory was deregistered while a WRITE to it could still be on its way. */
    private boolean land(List<Part> parts, ModelDevice target) {
        Collections.shuffle(parts, fabric.random);
        for (Part part : parts) {
            if (!target.allows(part.key, part.address, part.data.length, Abi.IBV_ACCESS_REMOTE_WRITE)) {
                return false;
            }
            Buffers.read(part.data, 0, part.address, part.data.length);
        }
        parts.clear();
        return true;
    }

    private static byte[] data(Posted oldest) {
        return oldest.inline != null ? oldest.inline.data : oldest.request.data();
    }
}
