package dev.jshmem.btl.verbs;

import dev.jshmem.btl.verbs.device.Abi;
import java.util.List;

/** An adapter's hardware, which the processes of its host share. A test sets the fields before it is opened. */
final class ModelAdapter {
    final String name;
    final List<ModelPort> ports;

    /** Only {@code IBV_TRANSPORT_IB} has both reliable connections and datagrams. */
    int transport = Abi.IBV_TRANSPORT_IB;

    int maxSharedQueues = 1000;

    /** Whether the library's driver can make what the kernel counts. */
    boolean driverHasSharedQueues = true;

    int maxReceives = 32_767;
    int maxQueuePairs = 131_072;

    /** Under the fabric's lock. */
    int queuePairs;

    ModelAdapter(String name, ModelPort... ports) {
        this.name = name;
        this.ports = List.of(ports);
    }
}
