package dev.jshmem.btl.shm;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RemoteRegion;
import org.junit.jupiter.api.Assertions;

/** Kernel copies as single calls, which return false if declined and throw what their buffer failed with. */
final class Copies {
    private Copies() {}

    static boolean put(OneSided copy, int pe, RemoteRegion region, long offset, Object buffer, long at, long bytes) {
        return run(copy, describe(true, pe, region, buffer, at), offset, bytes);
    }

    static boolean get(OneSided copy, int pe, RemoteRegion region, long offset, Object buffer, long at, long bytes) {
        return run(copy, describe(false, pe, region, buffer, at), offset, bytes);
    }

    private static BulkTransfer describe(boolean put, int pe, RemoteRegion region, Object buffer, long at) {
        BulkTransfer transfer = new BulkTransfer(new LocalBuffer());
        transfer.buffer().set(buffer, at);
        transfer.setPeer(put, pe, region, true);
        return transfer;
    }

    private static boolean run(OneSided copy, BulkTransfer transfer, long offset, long bytes) {
        transfer.setRange(offset, 0, bytes);
        OneSided.Outcome outcome = copy.start(transfer);
        Assertions.assertNotEquals(OneSided.Outcome.STARTED, outcome);
        if (transfer.buffer().failure() instanceof RuntimeException failure) {
            throw failure;
        }
        return outcome == OneSided.Outcome.DONE;
    }
}
