package dev.jshmem.btl.ofi.model;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_WRITE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;

/** One posted request. Its local buffer is read as late, and written as late, as the manual allows. */
final class ModelOperation {
    /** {@code FI_SEND}, {@code FI_RECV}, {@code FI_WRITE} or {@code FI_READ}. */
    final long kind;

    final ModelEndpoint origin;
    final long address;
    final long descriptor;

    /** 0 if no completion follows. */
    final long context;

    int bytes;
    ModelEndpoint target;
    long remote;
    long key;
    boolean completesOnDelivery;
    byte[] data;
    int error;

    /** Where a transfer that has done its first half goes on. */
    private long targetAddress;

    ModelOperation(long kind, ModelEndpoint origin, long address, long bytes, long descriptor, long context) {
        this.kind = kind;
        this.origin = origin;
        this.address = address;
        this.bytes = (int) bytes;
        this.descriptor = descriptor;
        this.context = context;
    }

    boolean isSend() {
        return kind == FI_SEND;
    }

    boolean isHalfDone() {
        return targetAddress != 0;
    }

    void takeData() {
        data = kind == FI_READ
                ? new byte[bytes]
                : Memory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE);
    }

    /** Moves one half of a write or read at its target, the later bytes first. Returns whether that was the last. */
    boolean moveHalf(ModelRegions regions, boolean checksAgain) {
        boolean last = isHalfDone();
        if (!last || checksAgain) {
            targetAddress = regions.resolve(key, remote, bytes, kind == FI_WRITE ? FI_REMOTE_WRITE : FI_REMOTE_READ);
        }
        if (targetAddress == 0) {
            ModelLibfabric.require(origin.provider != ModelProvider.OPX, "opx crashes at a closed key");
            error = Errno.EACCES;
            return true;
        }
        int from = last ? 0 : bytes / 2;
        int length = last ? bytes / 2 : bytes - from;
        if (kind == FI_WRITE) {
            MemorySegment.copy(data, from, Memory.ALL, JAVA_BYTE, targetAddress + from, length);
        } else {
            MemorySegment.copy(Memory.ALL, JAVA_BYTE, targetAddress + from, data, from, length);
        }
        return last;
    }

    /** For a read or a receive, as its completion is taken. */
    void giveData() {
        MemorySegment.copy(data, 0, Memory.ALL, JAVA_BYTE, address, bytes);
    }
}
