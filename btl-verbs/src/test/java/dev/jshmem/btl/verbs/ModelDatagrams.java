package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Errno;
import java.util.ArrayDeque;
import java.util.Queue;

/** An unreliable queue pair, which loses and repeats datagrams. */
final class ModelDatagrams extends ModelQueuePair {
    private final Queue<ModelRequest> posted = new ArrayDeque<>();
    private int queueKey;

    ModelDatagrams(ModelDevice device) {
        super(device);
        fabric.datagrams.put(number, this);
    }

    @Override
    int required(int next) {
        return switch (next) {
            case Abi.IBV_QPS_INIT -> Abi.IBV_QP_QKEY;
            case Abi.IBV_QPS_RTS -> Abi.IBV_QP_SQ_PSN;
            default -> 0;
        };
    }

    @Override
    void enter(int next, Struct attributes) {
        if (next == Abi.IBV_QPS_INIT) {
            queueKey = attributes.getInt("qkey");
        }
    }

    void postReceive(ModelRequest receive) {
        posted.add(receive);
    }

    void send(ModelRequest request, ModelPath path, int toNumber, int toKey) {
        refuseIf(state != Abi.IBV_QPS_RTS || !path.from().equals(port), Errno.EINVAL);
        ModelDatagrams target = fabric.datagrams.get(toNumber);
        if (target != null
                && target.state >= Abi.IBV_QPS_RTR
                && target.queueKey == toKey
                && path.delivers(request.bytes(), partitionKey, target.port, target.partitionKey)
                && !strikes()) {
            target.receive(request.data());
            if (strikes()) {
                target.receive(request.data());
            }
        }
        device.complete(request.id(), WorkCompletion.SUCCESS, 0, number, () -> {});
    }

    void receive(byte[] datagram) {
        ModelRequest receive = device.stalled ? null : posted.poll();
        if (receive != null) {
            int header = Device.Datagrams.HEADER_BYTES;
            Buffers.read(datagram, 0, receive.address() + header, datagram.length);
            device.complete(receive.id(), WorkCompletion.SUCCESS, header + datagram.length, number, () -> {});
        }
    }

    private boolean strikes() {
        return fabric.random.nextDouble() < fabric.faults;
    }
}
