package dev.jshmem.btl.verbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;

/** What both kinds of queue pair have: states that come in order, each with its attributes, a port and a partition key. */
abstract class ModelQueuePair {
    final ModelDevice device;
    final Fabric fabric;
    final int number;

    int state;
    ModelPort port;
    int partitionKey;

    ModelQueuePair(ModelDevice device) {
        this.device = device;
        fabric = device.fabric;
        number = fabric.nextNumber();
    }

    /** The attributes that ibv_modify_qp(3) requires for this state, besides the state, the port and the key. */
    abstract int required(int next);

    abstract void enter(int next, Struct attributes);

    final void modify(Struct attributes, int mask) {
        int next = attributes.getInt("qp_state");
        boolean first = next == Abi.IBV_QPS_INIT;
        int wanted = required(next) | Abi.IBV_QP_STATE | (first ? Abi.IBV_QP_PORT | Abi.IBV_QP_PKEY_INDEX : 0);
        refuseIf(next != state + 1 || mask != wanted, Errno.EINVAL);
        if (first) {
            port = device.port("ibv_modify_qp", attributes.getInt("port_num"));
            refuseIf(attributes.getInt("pkey_index") >= port.keys.size(), Errno.EINVAL);
            partitionKey = port.keys.get(attributes.getInt("pkey_index"));
        }
        enter(next, attributes);
        state = next;
    }

    final void destroy() {
        fabric.reliable.remove(number);
        fabric.datagrams.remove(number);
        device.adapter.queuePairs--;
        device.unlock(ModelDevice.QUEUE_PAIR_BYTES);
        fabric.stir();
    }

    static void refuseIf(boolean condition, int errno) {
        if (condition) {
            throw new ErrnoException("the model's queue pair", errno);
        }
    }
}
