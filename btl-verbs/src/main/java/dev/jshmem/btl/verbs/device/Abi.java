package dev.jshmem.btl.verbs.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.jshmem.btl.nic.Struct;
import java.lang.foreign.StructLayout;

/**
 * What {@code <infiniband/verbs.h>} declares, as far as it is used. A test compares every layout and every constant
 * here with the installed header. A GID is two words, as they lie in memory.
 */
public final class Abi {
    public static final int IBV_TRANSPORT_IB = 0;
    public static final int IBV_TRANSPORT_IWARP = 1;
    public static final int IBV_PORT_ACTIVE = 4;
    public static final int IBV_QPF_GRH_REQUIRED = 1;
    public static final int IBV_LINK_LAYER_ETHERNET = 2;
    public static final int IBV_GID_TYPE_ROCE_V2 = 2;

    public static final int IBV_ACCESS_LOCAL_WRITE = 1;
    public static final int IBV_ACCESS_REMOTE_WRITE = 2;
    public static final int IBV_ACCESS_REMOTE_READ = 4;

    public static final int IBV_QPT_RC = 2;
    public static final int IBV_QPT_UD = 4;
    public static final int IBV_QPS_INIT = 1;
    public static final int IBV_QPS_RTR = 2;
    public static final int IBV_QPS_RTS = 3;

    public static final int IBV_QP_STATE = 1;
    public static final int IBV_QP_ACCESS_FLAGS = 1 << 3;
    public static final int IBV_QP_PKEY_INDEX = 1 << 4;
    public static final int IBV_QP_PORT = 1 << 5;
    public static final int IBV_QP_QKEY = 1 << 6;
    public static final int IBV_QP_AV = 1 << 7;
    public static final int IBV_QP_PATH_MTU = 1 << 8;
    public static final int IBV_QP_TIMEOUT = 1 << 9;
    public static final int IBV_QP_RETRY_CNT = 1 << 10;
    public static final int IBV_QP_RNR_RETRY = 1 << 11;
    public static final int IBV_QP_RQ_PSN = 1 << 12;
    public static final int IBV_QP_MAX_QP_RD_ATOMIC = 1 << 13;
    public static final int IBV_QP_MIN_RNR_TIMER = 1 << 15;
    public static final int IBV_QP_SQ_PSN = 1 << 16;
    public static final int IBV_QP_MAX_DEST_RD_ATOMIC = 1 << 17;
    public static final int IBV_QP_DEST_QPN = 1 << 20;

    public static final int IBV_WR_RDMA_WRITE = 0;
    public static final int IBV_WR_SEND = 2;
    public static final int IBV_WR_RDMA_READ = 4;
    public static final int IBV_SEND_SIGNALED = 2;
    public static final int IBV_SEND_INLINE = 8;

    public static final int IBV_EVENT_CQ_ERR = 0;
    public static final int IBV_EVENT_DEVICE_FATAL = 8;
    public static final int IBV_EVENT_SRQ_ERR = 14;

    public static final StructLayout DEVICE =
            struct("ibv_device").at(20).add(JAVA_INT, "transport_type").size(664);

    public static final StructLayout CONTEXT = struct("ibv_context")
            .at(96)
            .add(ADDRESS, "ops.poll_cq", "ops.req_notify_cq")
            .at(168)
            .add(ADDRESS, "ops.post_srq_recv")
            .at(208)
            .add(ADDRESS, "ops.post_send", "ops.post_recv")
            .at(268)
            .add(JAVA_INT, "async_fd")
            .size(328);

    public static final StructLayout DEVICE_ATTR = struct("ibv_device_attr")
            .at(108)
            .add(JAVA_INT, "max_qp")
            .at(144)
            .add(JAVA_INT, "max_qp_rd_atom")
            .at(156)
            .add(JAVA_INT, "max_qp_init_rd_atom")
            .at(212)
            .add(JAVA_INT, "max_srq", "max_srq_wr")
            .at(227)
            .add(JAVA_BYTE, "phys_port_cnt")
            .size(232);

    public static final StructLayout PORT_ATTR = struct("ibv_port_attr")
            .add(JAVA_INT, "state", "max_mtu", "active_mtu", "gid_tbl_len", "port_cap_flags", "max_msg_sz")
            .at(32)
            .add(JAVA_SHORT, "pkey_tbl_len", "lid", "sm_lid")
            .at(46)
            .add(JAVA_BYTE, "link_layer", "flags")
            .size(52);

    public static final StructLayout GID_ENTRY = struct("ibv_gid_entry")
            .add(JAVA_LONG, "gid.global.subnet_prefix", "gid.global.interface_id")
            .add(JAVA_INT, "gid_index", "port_num", "gid_type")
            .size(32);

    public static final StructLayout MR =
            struct("ibv_mr").at(36).add(JAVA_INT, "lkey", "rkey").size(48);

    public static final StructLayout COMP_CHANNEL =
            struct("ibv_comp_channel").at(8).add(JAVA_INT, "fd").size(16);

    public static final StructLayout ASYNC_EVENT =
            struct("ibv_async_event").at(8).add(JAVA_INT, "event_type").size(16);

    public static final StructLayout SRQ_INIT_ATTR = struct("ibv_srq_init_attr")
            .at(8)
            .add(JAVA_INT, "attr.max_wr", "attr.max_sge")
            .size(24);

    public static final StructLayout QP =
            struct("ibv_qp").at(52).add(JAVA_INT, "qp_num").size(160);

    public static final StructLayout QP_INIT_ATTR = struct("ibv_qp_init_attr")
            .add(ADDRESS, "qp_context", "send_cq", "recv_cq", "srq")
            .add(JAVA_INT, "cap.max_send_wr", "cap.max_recv_wr", "cap.max_send_sge", "cap.max_recv_sge")
            .add(JAVA_INT, "cap.max_inline_data", "qp_type")
            .size(64);

    public static final StructLayout AH_ATTR = struct("ibv_ah_attr")
            .add(JAVA_LONG, "grh.dgid.global.subnet_prefix", "grh.dgid.global.interface_id")
            .add(JAVA_INT, "grh.flow_label")
            .add(JAVA_BYTE, "grh.sgid_index", "grh.hop_limit", "grh.traffic_class")
            .add(JAVA_SHORT, "dlid")
            .add(JAVA_BYTE, "sl", "src_path_bits", "static_rate", "is_global", "port_num")
            .size(32);

    public static final StructLayout QP_ATTR = struct("ibv_qp_attr")
            .add(JAVA_INT, "qp_state", "cur_qp_state", "path_mtu", "path_mig_state", "qkey")
            .add(JAVA_INT, "rq_psn", "sq_psn", "dest_qp_num", "qp_access_flags")
            .at(56)
            .add(JAVA_LONG, "ah_attr.grh.dgid.global.subnet_prefix") // where an AH_ATTR starts
            .at(120)
            .add(JAVA_SHORT, "pkey_index")
            .at(126)
            .add(JAVA_BYTE, "max_rd_atomic", "max_dest_rd_atomic", "min_rnr_timer", "port_num")
            .add(JAVA_BYTE, "timeout", "retry_cnt", "rnr_retry")
            .size(144);

    public static final StructLayout SGE = struct("ibv_sge")
            .add(JAVA_LONG, "addr")
            .add(JAVA_INT, "length", "lkey")
            .size(16);

    /** A send request, with the member of its union that reliable connections use. */
    public static final StructLayout SEND_WR = workRequest("ibv_send_wr")
            .add(JAVA_INT, "opcode", "send_flags")
            .add(JAVA_LONG, "wr.rdma.remote_addr")
            .add(JAVA_INT, "wr.rdma.rkey")
            .size(128);

    public static final StructLayout DATAGRAM_WR = workRequest("ibv_send_wr")
            .at(40)
            .add(ADDRESS, "wr.ud.ah")
            .add(JAVA_INT, "wr.ud.remote_qpn", "wr.ud.remote_qkey")
            .size(128);

    static final StructLayout RECV_WR = workRequest("ibv_recv_wr").size(32);

    public static final StructLayout WC = struct("ibv_wc")
            .add(JAVA_LONG, "wr_id")
            .add(JAVA_INT, "status", "opcode", "vendor_err", "byte_len", "imm_data", "qp_num")
            .size(48);

    private Abi() {}

    private static Struct.Builder struct(String name) {
        return new Struct.Builder(name);
    }

    /** Sends and receives start alike. */
    private static Struct.Builder workRequest(String name) {
        return struct(name)
                .add(JAVA_LONG, "wr_id")
                .add(ADDRESS, "next", "sg_list")
                .add(JAVA_INT, "num_sge");
    }
}
