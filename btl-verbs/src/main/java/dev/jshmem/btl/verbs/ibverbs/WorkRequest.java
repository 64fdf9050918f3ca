package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One send or receive request with one segment, used again and again, since posting copies it. */
final class WorkRequest {
    private static final long ID = Struct.offset(Abi.SEND_WR, "wr_id");
    private static final long OPCODE = Struct.offset(Abi.SEND_WR, "opcode");
    private static final long FLAGS = Struct.offset(Abi.SEND_WR, "send_flags");
    private static final long SEGMENT_COUNT = Struct.offset(Abi.SEND_WR, "num_sge");
    private static final long REMOTE_ADDRESS = Struct.offset(Abi.SEND_WR, "wr.rdma.remote_addr");
    private static final long REMOTE_KEY = Struct.offset(Abi.SEND_WR, "wr.rdma.rkey");
    private static final long SEGMENT = Abi.SEND_WR.byteSize();
    private static final long ADDRESS = SEGMENT + Struct.offset(Abi.SGE, "addr");
    private static final long LENGTH = SEGMENT + Struct.offset(Abi.SGE, "length");
    private static final long LOCAL_KEY = SEGMENT + Struct.offset(Abi.SGE, "lkey");
    private static final long REFUSED = SEGMENT + Abi.SGE.byteSize();

    private final MemorySegment memory = Arena.ofAuto().allocate(REFUSED + Long.BYTES, Long.BYTES);
    private final long request = memory.address();
    private final Libibverbs verbs;
    private final String name;
    private final MemorySegment function;

    /** @param verb the function in the device's context that posts it, such as {@code post_send} */
    WorkRequest(Libibverbs verbs, long context, String verb) {
        this.verbs = verbs;
        name = "ibv_" + verb;
        function = MemorySegment.ofAddress(new Struct(Abi.CONTEXT, context).get("ops." + verb));
        new Struct(Abi.SEND_WR, request).set("sg_list", request + SEGMENT);
    }

    WorkRequest operation(int opcode, int flags, long remoteAddress, int remoteKey) {
        Memory.setInt(request + OPCODE, opcode);
        Memory.setInt(request + FLAGS, flags);
        Memory.setLong(request + REMOTE_ADDRESS, remoteAddress);
        Memory.setInt(request + REMOTE_KEY, remoteKey);
        return this;
    }

    WorkRequest datagram(long route, int number, int key) {
        operation(Abi.IBV_WR_SEND, Abi.IBV_SEND_SIGNALED, 0, 0);
        new Struct(Abi.DATAGRAM_WR, request)
                .set("wr.ud.ah", route)
                .set("wr.ud.remote_qpn", number)
                .set("wr.ud.remote_qkey", key);
        return this;
    }

    void post(long queue, long id, long address, int bytes, int localKey) {
        Memory.setLong(request + ID, id);
        Memory.setInt(request + SEGMENT_COUNT, bytes == 0 ? 0 : 1); // some adapters read a length of 0 as 2 GiB
        Memory.setLong(request + ADDRESS, address);
        Memory.setInt(request + LENGTH, bytes);
        Memory.setInt(request + LOCAL_KEY, localKey);
        Libibverbs.check(name, verbs.dataPath(function, queue, request, request + REFUSED));
    }
}
