package dev.jshmem.btl.verbs.device;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.Memory;
import java.util.List;

/**
 * Reads an {@code ibv_wc} at an address. Of a failed one only the id, the status and the queue pair are valid, so the
 * id says what was posted.
 *
 * <pre>
 * id: bits 62-63 kind, 38-61 the peer of a request, 0-37 its sequence number, or the index of a buffer
 * </pre>
 */
public final class WorkCompletion {
    public static final int REQUEST = 0;
    public static final int RECEIVE = 1;
    public static final int DATAGRAM_SEND = 2;
    public static final int DATAGRAM_RECEIVE = 3;

    public static final long BYTES = Abi.WC.byteSize();
    public static final int SUCCESS = 0;

    /** By value, each after {@code IBV_WC_}. */
    public static final List<String> STATUSES = List.of(
            "SUCCESS",
            "LOC_LEN_ERR",
            "LOC_QP_OP_ERR",
            "LOC_EEC_OP_ERR",
            "LOC_PROT_ERR",
            "WR_FLUSH_ERR",
            "MW_BIND_ERR",
            "BAD_RESP_ERR",
            "LOC_ACCESS_ERR",
            "REM_INV_REQ_ERR",
            "REM_ACCESS_ERR",
            "REM_OP_ERR",
            "RETRY_EXC_ERR",
            "RNR_RETRY_EXC_ERR",
            "LOC_RDD_VIOL_ERR",
            "REM_INV_RD_REQ_ERR",
            "REM_ABORT_ERR",
            "INV_EECN_ERR",
            "INV_EEC_STATE_ERR",
            "FATAL_ERR",
            "RESP_TIMEOUT_ERR",
            "GENERAL_ERR");

    private static final int KIND_SHIFT = 62;
    private static final int PEER_SHIFT = 38;
    public static final long NUMBER_MASK = (1L << PEER_SHIFT) - 1;

    private static final long ID = Struct.offset(Abi.WC, "wr_id");
    private static final long STATUS = Struct.offset(Abi.WC, "status");
    private static final long LENGTH = Struct.offset(Abi.WC, "byte_len");
    private static final long QUEUE_PAIR = Struct.offset(Abi.WC, "qp_num");

    private WorkCompletion() {}

    public static long id(int kind, int peer, long number) {
        return (long) kind << KIND_SHIFT | (long) peer << PEER_SHIFT | (number & NUMBER_MASK);
    }

    public static int kind(long completion) {
        return (int) (Memory.getLong(completion + ID) >>> KIND_SHIFT);
    }

    public static int peer(long completion) {
        return (int) (Memory.getLong(completion + ID) << 2 >>> (PEER_SHIFT + 2));
    }

    public static long number(long completion) {
        return Memory.getLong(completion + ID) & NUMBER_MASK;
    }

    public static int status(long completion) {
        return Memory.getInt(completion + STATUS);
    }

    public static int length(long completion) {
        return Memory.getInt(completion + LENGTH);
    }

    public static int queuePair(long completion) {
        return Memory.getInt(completion + QUEUE_PAIR);
    }

    /** The name of a status, and what it usually means. */
    public static String explain(int status) {
        String name = status >= 0 && status < STATUSES.size() ? STATUSES.get(status) : "status " + status;
        return "IBV_WC_" + name
                + switch (name) {
                    case "RETRY_EXC_ERR" ->
                        ". It has ended, or the network has failed. On a congested one, raise btl_verbs_timeout.";
                    case "REM_ACCESS_ERR" ->
                        ". Its device refused the access: the memory is not registered for it."
                                + " If it is exposed memory, keep its arena open until free().";
                    case "WR_FLUSH_ERR" -> ". The connection had failed before: see that PE's own report.";
                    default -> ". The kernel's log may say more.";
                };
    }
}
