package dev.jshmem.btl.ofi.fabric;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.jshmem.btl.nic.Struct;
import java.lang.foreign.StructLayout;

/**
 * What the headers in {@code <rdma/>} declare, as far as it is used. A test compares every layout and every constant here
 * with them. Releases 1.x and 2.x only append members, so a layout ends with the last member in use.
 */
public final class FabricAbi {
    public static final long FI_MSG = 1L << 1;
    public static final long FI_RMA = 1L << 2;
    public static final long FI_READ = 1L << 8;
    public static final long FI_WRITE = 1L << 9;
    public static final long FI_RECV = 1L << 10;
    public static final long FI_SEND = 1L << 11;
    public static final long FI_REMOTE_READ = 1L << 12;
    public static final long FI_REMOTE_WRITE = 1L << 13;
    public static final long FI_COMPLETION = 1L << 24;
    public static final long FI_DELIVERY_COMPLETE = 1L << 28;
    public static final long FI_LOCAL_COMM = 1L << 51;
    public static final long FI_REMOTE_COMM = 1L << 52;

    public static final long FI_CONTEXT = 1L << 59;
    public static final long FI_CONTEXT2 = 1L << 52;

    public static final long FI_ORDER_SAW = 1L << 7;
    public static final long FI_ORDER_SAS = 1L << 8;

    public static final int FI_MR_LOCAL = 1 << 2;
    public static final int FI_MR_VIRT_ADDR = 1 << 4;
    public static final int FI_MR_ALLOCATED = 1 << 5;
    public static final int FI_MR_PROV_KEY = 1 << 6;
    public static final int FI_MR_ENDPOINT = 1 << 9;

    public static final long FI_ADDR_UNSPEC = -1;
    public static final long FI_KEY_NOTAVAIL = -1;

    public static final int FI_EP_RDM = 3;
    public static final int FI_THREAD_DOMAIN = 3;
    public static final int FI_RM_ENABLED = 2;
    public static final int FI_AV_TABLE = 2;
    public static final int FI_CQ_FORMAT_MSG = 2;
    public static final int FI_WAIT_NONE = 0;
    public static final int FI_WAIT_FD = 3;
    public static final int FI_GETWAIT = 5;
    public static final int FI_ENABLE = 6;
    public static final int FI_BUS_PCI = 1;
    public static final int FI_SOCKADDR_IN = 2;

    public static final int FI_EAGAIN = 11;
    public static final int FI_ENODATA = 61;
    public static final int FI_EAVAIL = 259;
    public static final int FI_ENOKEY = 266;

    public static final StructLayout INFO = struct("fi_info")
            .add(ADDRESS, "next")
            .add(JAVA_LONG, "caps", "mode")
            .add(JAVA_INT, "addr_format")
            .at(72)
            .add(ADDRESS, "tx_attr", "rx_attr", "ep_attr", "domain_attr", "fabric_attr", "nic")
            .end();

    public static final StructLayout TX_ATTR = struct("fi_tx_attr")
            .at(16)
            .add(JAVA_LONG, "op_flags", "msg_order")
            .at(40)
            .add(JAVA_LONG, "inject_size")
            .end();

    public static final StructLayout RX_ATTR = struct("fi_rx_attr")
            .at(24)
            .add(JAVA_LONG, "msg_order")
            .at(48)
            .add(JAVA_LONG, "size")
            .end();

    public static final StructLayout EP_ATTR = struct("fi_ep_attr")
            .add(JAVA_INT, "type", "protocol")
            .at(16)
            .add(JAVA_LONG, "max_msg_size")
            .end();

    public static final StructLayout DOMAIN_ATTR = struct("fi_domain_attr")
            .at(8)
            .add(ADDRESS, "name")
            .add(JAVA_INT, "threading")
            .at(28)
            .add(JAVA_INT, "resource_mgmt", "av_type", "mr_mode")
            .add(JAVA_LONG, "mr_key_size")
            .end();

    public static final StructLayout FABRIC_ATTR =
            struct("fi_fabric_attr").at(16).add(ADDRESS, "prov_name").end();

    public static final StructLayout NIC =
            struct("fid_nic").at(24).add(ADDRESS, "device_attr", "bus_attr").end();

    public static final StructLayout DEVICE_ATTR =
            struct("fi_device_attr").add(ADDRESS, "name").end();

    public static final StructLayout BUS_ATTR = struct("fi_bus_attr")
            .add(JAVA_INT, "bus_type")
            .add(JAVA_SHORT, "attr.pci.domain_id")
            .add(JAVA_BYTE, "attr.pci.bus_id", "attr.pci.device_id", "attr.pci.function_id")
            .end();

    public static final StructLayout AV_ATTR =
            struct("fi_av_attr").add(JAVA_INT, "type").add(JAVA_LONG, "count").end();

    public static final StructLayout CQ_ATTR = struct("fi_cq_attr")
            .add(JAVA_LONG, "size", "flags")
            .add(JAVA_INT, "format", "wait_obj")
            .end();

    // An object holds pointers to tables of functions. The library exports none of them.

    public static final StructLayout FID =
            struct("fid").at(16).add(ADDRESS, "ops").end();

    public static final StructLayout FABRIC =
            struct("fid_fabric").at(24).add(ADDRESS, "ops").end();

    public static final StructLayout DOMAIN =
            struct("fid_domain").at(24).add(ADDRESS, "ops", "mr").end();

    public static final StructLayout AV =
            struct("fid_av").at(24).add(ADDRESS, "ops").end();

    public static final StructLayout CQ =
            struct("fid_cq").at(24).add(ADDRESS, "ops").end();

    public static final StructLayout EP =
            struct("fid_ep").at(32).add(ADDRESS, "cm", "msg", "rma").end();

    public static final StructLayout MR = struct("fid_mr")
            .at(24)
            .add(ADDRESS, "mem_desc")
            .add(JAVA_LONG, "key")
            .end();

    public static final StructLayout OPS =
            struct("fi_ops").at(8).add(ADDRESS, "close", "bind", "control").end();

    public static final StructLayout FABRIC_OPS = struct("fi_ops_fabric")
            .at(8)
            .add(ADDRESS, "domain")
            .at(40)
            .add(ADDRESS, "trywait")
            .end();

    public static final StructLayout DOMAIN_OPS = struct("fi_ops_domain")
            .at(8)
            .add(ADDRESS, "av_open", "cq_open", "endpoint")
            .end();

    public static final StructLayout MR_OPS =
            struct("fi_ops_mr").at(8).add(ADDRESS, "reg").end();

    public static final StructLayout AV_OPS =
            struct("fi_ops_av").at(8).add(ADDRESS, "insert").end();

    public static final StructLayout CQ_OPS = struct("fi_ops_cq")
            .at(8)
            .add(ADDRESS, "read")
            .at(24)
            .add(ADDRESS, "readerr")
            .end();

    public static final StructLayout CM_OPS =
            struct("fi_ops_cm").at(16).add(ADDRESS, "getname").end();

    public static final StructLayout MSG_OPS = struct("fi_ops_msg")
            .at(8)
            .add(ADDRESS, "recv")
            .at(32)
            .add(ADDRESS, "send")
            .at(56)
            .add(ADDRESS, "inject")
            .end();

    public static final StructLayout RMA_OPS = struct("fi_ops_rma")
            .at(8)
            .add(ADDRESS, "read")
            .at(48)
            .add(ADDRESS, "writemsg")
            .end();

    // The data path's structs. Those that form arrays, or that the library fills, are whole.

    public static final StructLayout CONTEXT = struct("fi_context2").size(64);

    public static final StructLayout COMPLETION = struct("fi_cq_msg_entry")
            .add(ADDRESS, "op_context")
            .add(JAVA_LONG, "flags", "len")
            .end();

    public static final StructLayout ERROR = struct("fi_cq_err_entry")
            .add(ADDRESS, "op_context")
            .at(56)
            .add(JAVA_INT, "err", "prov_errno")
            .add(ADDRESS, "err_data")
            .add(JAVA_LONG, "err_data_size")
            .end();

    public static final StructLayout RMA_MESSAGE = struct("fi_msg_rma")
            .add(ADDRESS, "msg_iov", "desc")
            .add(JAVA_LONG, "iov_count", "addr")
            .add(ADDRESS, "rma_iov")
            .add(JAVA_LONG, "rma_iov_count")
            .add(ADDRESS, "context")
            .add(JAVA_LONG, "data")
            .end();

    public static final StructLayout LOCAL_RANGE =
            struct("iovec").add(ADDRESS, "iov_base").add(JAVA_LONG, "iov_len").end();

    public static final StructLayout REMOTE_RANGE =
            struct("fi_rma_iov").add(JAVA_LONG, "addr", "len", "key").end();

    private FabricAbi() {}

    private static Struct.Builder struct(String name) {
        return new Struct.Builder(name);
    }
}
