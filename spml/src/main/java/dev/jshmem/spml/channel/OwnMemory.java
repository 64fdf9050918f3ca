package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;

/** A PE's operations on memory that it has exposed itself. They are loads and stores, while the arena is kept open. */
final class OwnMemory {
    private OwnMemory() {}

    static void copy(boolean put, Region region, long offset, Object buffer, long bufferOffset, long bytes, int me) {
        region.enter(me, put ? "put" : "get");
        try {
            if (put) {
                Buffers.read(buffer, bufferOffset, region.localAddress(offset), bytes);
            } else {
                Buffers.write(region.localAddress(offset), buffer, bufferOffset, bytes);
            }
        } finally {
            region.exit();
        }
    }

    static long apply(AtomicOp op, int width, Region region, long offset, long operand, long expected, int me) {
        String operation = op == AtomicOp.STORE ? "put" : op == AtomicOp.LOAD ? "get" : "atomic";
        region.enter(me, operation);
        try {
            try {
                return region.applyLocally(op, width, offset, operand, expected);
            } finally {
                region.exit();
            }
        } catch (InternalError fault) {
            throw Buffers.explain(me, operation, me, fault);
        }
    }
}
