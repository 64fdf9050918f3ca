package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;

/** Makes a {@link NativeDevice}'s queue pairs, and takes them through their states. */
final class QueuePairs {
    /** No query tells a device's limit, so this is halved until the device agrees. */
    private static final int WANTED_INLINE_BYTES = 128;

    private static final int HOP_LIMIT = 64;

    /** Soft-RoCE never gives up with 7, the largest count. */
    private static final int RETRIES = 6;

    /** Means for ever: a receiver that is out of buffers is only slow, and the retries make its senders wait. */
    private static final int NOT_READY_RETRIES = 7;

    /** Means 0.16 ms. */
    private static final int NOT_READY_DELAY = 8;

    private static final long PATH = Struct.offset(Abi.QP_ATTR, "ah_attr.grh.dgid.global.subnet_prefix");

    private final Libibverbs verbs;
    private final DeviceObjects resources;
    private final long context;
    private final long domain;
    private final long completionQueue;
    private final Port port;
    private final VerbsSettings settings;

    QueuePairs(
            Libibverbs verbs,
            DeviceObjects resources,
            long context,
            long domain,
            long completionQueue,
            Port port,
            VerbsSettings settings) {
        this.verbs = verbs;
        this.resources = resources;
        this.context = context;
        this.domain = domain;
        this.completionQueue = completionQueue;
        this.port = port;
        this.settings = settings;
    }

    Device.Reliable createReliable(long receiveQueue) {
        for (int inline = WANTED_INLINE_BYTES; ; inline = inline > 32 ? inline / 2 : 0) {
            try (Arena arena = Arena.ofConfined()) {
                Struct shape =
                        shape(Abi.IBV_QPT_RC, arena).set("srq", receiveQueue).set("cap.max_inline_data", inline);
                Struct rights = Struct.allocate(Abi.QP_ATTR, arena)
                        .set("qp_access_flags", Abi.IBV_ACCESS_REMOTE_READ | Abi.IBV_ACCESS_REMOTE_WRITE);
                long queuePair = create(shape, rights, Abi.IBV_QP_ACCESS_FLAGS);
                return new Reliable(queuePair, shape.getInt("cap.max_inline_data"));
            } catch (ErrnoException e) {
                if (inline == 0 || LockedMemory.isLacking(e)) {
                    throw e;
                }
            }
        }
    }

    Device.Datagrams createDatagrams(int key) {
        try (Arena arena = Arena.ofConfined()) {
            Struct shape = shape(Abi.IBV_QPT_UD, arena)
                    .set("cap.max_recv_wr", Device.QUEUE_DEPTH)
                    .set("cap.max_recv_sge", 1);
            Struct attributes = Struct.allocate(Abi.QP_ATTR, arena).set("qkey", key);
            long queuePair = create(shape, attributes, Abi.IBV_QP_QKEY);
            move(queuePair, Abi.IBV_QPS_RTR, attributes, 0);
            move(queuePair, Abi.IBV_QPS_RTS, attributes, Abi.IBV_QP_SQ_PSN);
            return new Datagrams(queuePair, key);
        }
    }

    private Struct shape(int type, Arena arena) {
        return Struct.allocate(Abi.QP_INIT_ATTR, arena)
                .set("qp_type", type)
                .set("send_cq", completionQueue)
                .set("recv_cq", completionQueue)
                .set("cap.max_send_wr", Device.QUEUE_DEPTH)
                .set("cap.max_send_sge", 1);
    }

    /** Returns it in state INIT. The device writes what it has granted back into the shape. */
    private long create(Struct shape, Struct attributes, int mask) {
        long queuePair = resources.create("ibv_create_qp", "ibv_destroy_qp", domain, shape.address());
        try {
            attributes.set("port_num", port.number()).set("pkey_index", port.keyIndex());
            move(queuePair, Abi.IBV_QPS_INIT, attributes, mask | Abi.IBV_QP_PORT | Abi.IBV_QP_PKEY_INDEX);
        } catch (ErrnoException e) {
            resources.destroy(queuePair);
            throw e;
        }
        return queuePair;
    }

    private void move(long queuePair, int state, Struct attributes, int mask) {
        verbs.require(
                "ibv_modify_qp", queuePair, attributes.set("qp_state", state).address(), mask | Abi.IBV_QP_STATE);
    }

    private Struct describePath(Struct path, PortAddress peer) {
        path.set("port_num", port.number()).set("sl", settings.serviceLevel).set("dlid", peer.lid());
        if (port.address().needsGrhWith(peer)) {
            path.set("is_global", 1)
                    .set("grh.dgid.global.subnet_prefix", peer.gidPrefix())
                    .set("grh.dgid.global.interface_id", peer.gidSuffix())
                    .set("grh.sgid_index", port.gidIndex())
                    .set("grh.hop_limit", HOP_LIMIT)
                    .set("grh.traffic_class", settings.trafficClass);
        }
        return path;
    }

    private final class Reliable implements Device.Reliable {
        private final WorkRequest request = new WorkRequest(verbs, context, "post_send");
        private final long queuePair;
        private final int number;
        private final int maxInlineBytes;

        Reliable(long queuePair, int maxInlineBytes) {
            this.queuePair = queuePair;
            this.maxInlineBytes = maxInlineBytes;
            number = new Struct(Abi.QP, queuePair).getInt("qp_num");
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public int maxInlineBytes() {
            return maxInlineBytes;
        }

        @Override
        public void connect(PortAddress peer, int peerNumber, int firstPacket) {
            int reads = Math.min(port.address().reads(), peer.reads());
            try (Arena arena = Arena.ofConfined()) {
                Struct receiving = Struct.allocate(Abi.QP_ATTR, arena)
                        .set("path_mtu", Math.min(port.address().mtu(), peer.mtu()))
                        .set("dest_qp_num", peerNumber)
                        .set("rq_psn", firstPacket)
                        .set("max_dest_rd_atomic", reads)
                        .set("min_rnr_timer", NOT_READY_DELAY);
                describePath(new Struct(Abi.AH_ATTR, receiving.address() + PATH), peer);
                move(
                        queuePair,
                        Abi.IBV_QPS_RTR,
                        receiving,
                        Abi.IBV_QP_AV
                                | Abi.IBV_QP_PATH_MTU
                                | Abi.IBV_QP_DEST_QPN
                                | Abi.IBV_QP_RQ_PSN
                                | Abi.IBV_QP_MAX_DEST_RD_ATOMIC
                                | Abi.IBV_QP_MIN_RNR_TIMER);
                Struct sending = Struct.allocate(Abi.QP_ATTR, arena)
                        .set("timeout", settings.timeout)
                        .set("retry_cnt", RETRIES)
                        .set("rnr_retry", NOT_READY_RETRIES)
                        .set("sq_psn", firstPacket)
                        .set("max_rd_atomic", reads);
                move(
                        queuePair,
                        Abi.IBV_QPS_RTS,
                        sending,
                        Abi.IBV_QP_TIMEOUT
                                | Abi.IBV_QP_RETRY_CNT
                                | Abi.IBV_QP_RNR_RETRY
                                | Abi.IBV_QP_SQ_PSN
                                | Abi.IBV_QP_MAX_QP_RD_ATOMIC);
            }
        }

        @Override
        public void post(
                long id, int opcode, int flags, long address, int bytes, int localKey, long remote, int remoteKey) {
            request.operation(opcode, flags, remote, remoteKey).post(queuePair, id, address, bytes, localKey);
        }

        @Override
        public void destroy() {
            resources.destroy(queuePair);
        }
    }

    private final class Datagrams implements Device.Datagrams {
        private final WorkRequest send = new WorkRequest(verbs, context, "post_send");
        private final WorkRequest receive = new WorkRequest(verbs, context, "post_recv");

        /** Address handles: one for each port, so one for all the PEs of a host. */
        private final Map<PortAddress, Long> routes = new HashMap<>();

        private final long queuePair;
        private final int key;

        Datagrams(long queuePair, int key) {
            this.queuePair = queuePair;
            this.key = key;
        }

        @Override
        public int number() {
            return new Struct(Abi.QP, queuePair).getInt("qp_num");
        }

        @Override
        public void postReceive(long id, long address, int bytes, int localKey) {
            receive.post(queuePair, id, address, bytes, localKey);
        }

        @Override
        public void send(long id, PortAddress to, int toNumber, long address, int bytes, int localKey) {
            Long route = routes.get(to);
            if (route == null) {
                try (Arena arena = Arena.ofConfined()) {
                    Struct path = describePath(Struct.allocate(Abi.AH_ATTR, arena), to);
                    route = resources.create("ibv_create_ah", "ibv_destroy_ah", domain, path.address());
                }
                routes.put(to, route);
            }
            send.datagram(route, toNumber, key).post(queuePair, id, address, bytes, localKey);
        }
    }
}
