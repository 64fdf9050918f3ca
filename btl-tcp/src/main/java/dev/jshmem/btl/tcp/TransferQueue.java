package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue that is linked through {@link BulkTransfer#next}, and so allocates nothing. */
final class TransferQueue {
    private @Nullable BulkTransfer first;
    private @Nullable BulkTransfer last;

    boolean isEmpty() {
        return first == null;
    }

    /** Whether it holds this transfer and no other. */
    boolean holdsOnly(BulkTransfer transfer) {
        return transfer.equals(first) && transfer.equals(last);
    }

    void add(BulkTransfer transfer) {
        transfer.next = null;
        if (last == null) {
            first = transfer;
        } else {
            last.next = transfer;
        }
        last = transfer;
    }

    @Nullable
    BulkTransfer peek() {
        return first;
    }

    @Nullable
    BulkTransfer poll() {
        BulkTransfer taken = first;
        if (taken != null) {
            unlink(null, taken);
        }
        return taken;
    }

    /** Does nothing if the transfer is not in this queue. */
    void remove(BulkTransfer transfer) {
        BulkTransfer previous = null;
        for (BulkTransfer each = first; each != null; previous = each, each = each.next) {
            if (each.equals(transfer)) {
                unlink(previous, each);
                return;
            }
        }
    }

    private void unlink(@Nullable BulkTransfer previous, BulkTransfer transfer) {
        if (previous == null) {
            first = transfer.next;
        } else {
            previous.next = transfer.next;
        }
        if (transfer.next == null) {
            last = previous;
        }
        transfer.next = null;
    }
}
