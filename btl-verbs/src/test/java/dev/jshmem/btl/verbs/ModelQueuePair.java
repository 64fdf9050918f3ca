package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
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
 * land in any order. A request to an end that is not ready to receive fails.
 */
final class ModelQueuePair implements Device.Reliable {
    private static final int INLINE_BYTES = 96;
    private static final int PARTS = 4;
    private static final int MAX_WITHHELD = 4096;

    private record Request(
            long number,
            long id,
            int opcode,
            int flags,
            long address,
            int bytes,
            int localKey,
            long remote,
            int remoteKey,
            Part inline) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Part(long address, int key, byte[] data) {}

    final ModelDevice device;

    private final Fabric fabric;
    private final int number;
    private final Queue<Request> requests = new ArrayDeque<>();
    private final List<Part> withheld = new ArrayList<>();
    private int peerNumber;
    private int firstPacket;
    private long posted;
    private long freed;
    private boolean failed;

    ModelQueuePair(ModelDevice device) {
        this.device = device;
        fabric = device.fabric;
        number = fabric.nextNumber();
        fabric.reliable.put(number, this);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public int maxInlineBytes() {
        return INLINE_BYTES;
    }

    @Override
    public void connect(PortAddress peer, int peerNumber, int firstPacket) {
        synchronized (fabric) {
            refuseIf(this.peerNumber != 0, Errno.EINVAL);
            fabric.lookUpPeer("ibv_modify_qp");
            this.peerNumber = peerNumber;
            this.firstPacket = firstPacket;
        }
    }

    @Override
    public void post(
            long id, int opcode, int flags, long address, int bytes, int localKey, long remote, int remoteKey) {
        synchronized (fabric) {
            boolean inline = (flags & Abi.IBV_SEND_INLINE) != 0;
            refuseIf(peerNumber == 0 || !fabric.reliable.containsKey(number), Errno.EINVAL);
            refuseIf(inline && (bytes > INLINE_BYTES || opcode == Abi.IBV_WR_RDMA_READ), Errno.EINVAL);
            refuseIf(posted - freed == Device.QUEUE_DEPTH, Errno.ENOMEM);
            Part copy = inline ? new Part(0, 0, ModelDevice.read(address, bytes)) : null;
            requests.add(new Request(++posted, id, opcode, flags, address, bytes, localKey, remote, remoteKey, copy));
            fabric.stir();
        }
    }

    @Override
    public void destroy() {
        synchronized (fabric) {
            fabric.reliable.remove(number);
            fabric.stir();
        }
    }

    /** Carries out the oldest request, if there is one and the peer has a buffer for it. */
    boolean step() {
        Request request = requests.peek();
        String status = request == null ? null : failed ? "WR_FLUSH_ERR" : carryOut(request);
        if (status == null) {
            return false;
        }
        requests.remove();
        failed = !status.equals("SUCCESS");
        if (failed || (request.flags & Abi.IBV_SEND_SIGNALED) != 0) {
            device.complete(
                    request.id, WorkCompletion.STATUSES.indexOf(status), 0, number, () -> freed = request.number);
        }
        return true;
    }

    private String carryOut(Request request) {
        ModelQueuePair peer = fabric.reliable.get(peerNumber);
        boolean reading = request.opcode == Abi.IBV_WR_RDMA_READ;
        if (peer == null || peer.failed || peer.peerNumber != number || peer.firstPacket != firstPacket) {
            return "RETRY_EXC_ERR";
        } else if (peer.device.stalled) {
            return null;
        } else if (request.bytes == 0) {
            return "SUCCESS";
        } else if (request.bytes > ModelDevice.MAX_MESSAGE_BYTES) {
            return "LOC_LEN_ERR";
        } else if (request.inline == null
                && !device.allows(
                        request.localKey, request.address, request.bytes, reading ? Abi.IBV_ACCESS_LOCAL_WRITE : 0)) {
            return "LOC_PROT_ERR";
        } else if (request.opcode == Abi.IBV_WR_SEND) {
            return send(request, peer.device);
        }
        int right = reading ? Abi.IBV_ACCESS_REMOTE_READ : Abi.IBV_ACCESS_REMOTE_WRITE;
        if (!peer.device.allows(~request.remoteKey, request.remote, request.bytes, right)) {
            peer.failed = true;
            return "REM_ACCESS_ERR";
        } else if (reading) {
            Memory.copy(request.remote, request.address, request.bytes);
            return "SUCCESS";
        }
        return write(request, peer.device);
    }

    private String send(Request request, ModelDevice target) {
        if (target.receives.isEmpty()) {
            return null;
        } else if (request.bytes > target.receives.peek().bytes()) {
            return "REM_INV_REQ_ERR";
        } else if (!land(withheld, target)) {
            return "REM_ACCESS_ERR";
        }
        ModelDevice.Receive receive = target.receives.remove();
        Buffers.read(data(request), 0, receive.address(), request.bytes);
        target.complete(receive.id(), WorkCompletion.SUCCESS, request.bytes, peerNumber, () -> {});
        return "SUCCESS";
    }

    private String write(Request request, ModelDevice target) {
        byte[] data = data(request);
        List<Part> now = new ArrayList<>();
        for (int part = 0; part < PARTS; part++) {
            int from = data.length * part / PARTS;
            byte[] bytes = Arrays.copyOfRange(data, from, data.length * (part + 1) / PARTS);
            (fabric.random.nextBoolean() || withheld.size() >= MAX_WITHHELD ? now : withheld)
                    .add(new Part(request.remote + from, ~request.remoteKey, bytes));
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

    private static byte[] data(Request request) {
        return request.inline != null ? request.inline.data : ModelDevice.read(request.address, request.bytes);
    }

    private static void refuseIf(boolean condition, int errno) {
        if (condition) {
            throw new ErrnoException("the model's queue pair", errno);
        }
    }
}
