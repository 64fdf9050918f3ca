package dev.jshmem.btl.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.linux.Memory;

/** A work request as it was when it was posted. A receive has only the first four. */
record ModelRequest(long id, long address, int bytes, int localKey, int opcode, int flags, long remote, int remoteKey) {
    // Offsets, since a look-up by name for each request would take most of a test's time.
    private static final long ID = Struct.offset(Abi.SEND_WR, "wr_id");
    private static final long SEGMENTS = Struct.offset(Abi.SEND_WR, "sg_list");
    private static final long SEGMENT_COUNT = Struct.offset(Abi.SEND_WR, "num_sge");
    private static final long OPCODE = Struct.offset(Abi.SEND_WR, "opcode");
    private static final long FLAGS = Struct.offset(Abi.SEND_WR, "send_flags");
    private static final long REMOTE = Struct.offset(Abi.SEND_WR, "wr.rdma.remote_addr");
    private static final long REMOTE_KEY = Struct.offset(Abi.SEND_WR, "wr.rdma.rkey");
    private static final long ADDRESS = Struct.offset(Abi.SGE, "addr");
    private static final long LENGTH = Struct.offset(Abi.SGE, "length");
    private static final long LOCAL_KEY = Struct.offset(Abi.SGE, "lkey");

    static ModelRequest read(long request) {
        long segment = Memory.getLong(request + SEGMENTS);
        return new ModelRequest(
                Memory.getLong(request + ID),
                Memory.getLong(segment + ADDRESS),
                Memory.getInt(request + SEGMENT_COUNT) == 0 ? 0 : Memory.getInt(segment + LENGTH),
                Memory.getInt(segment + LOCAL_KEY),
                Memory.getInt(request + OPCODE),
                Memory.getInt(request + FLAGS),
                Memory.getLong(request + REMOTE),
                Memory.getInt(request + REMOTE_KEY));
    }

    /** What its buffer holds now. */
    byte[] data() {
        return Memory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE);
    }
}
