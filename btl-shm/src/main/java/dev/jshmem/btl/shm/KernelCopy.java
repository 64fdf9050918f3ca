package dev.jshmem.btl.shm;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;

/** What knem and CMA share: pieces, bounce buffers, and giving up on a peer that the kernel keeps us from. */
abstract sealed class KernelCopy implements OneSided permits CmaCopy, KnemCopy {
    private final int me;
    private final BouncePool bounces = new BouncePool();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong bounceShortages = new AtomicLong();

    /** For each peer, the errno that ended copies with it, or 0. */
    private final AtomicIntegerArray refusals;

    KernelCopy(int me, int size) {
        this.me = me;
        refusals = new AtomicIntegerArray(size);
    }

    /**
     * Copies one piece between a peer and a native segment, which stays open meanwhile.
     *
     * @param write whether the data goes to the peer
     * @return 0 or the errno
     */
    abstract int copy(
            boolean write, int pe, RemoteRegion region, long offset, MemorySegment local, long localOffset, long bytes);

    /** A finished copy is in place. It does not pass through the inbox, so it can overtake messages. */
    static Capabilities capabilities(Thresholds thresholds) {
        return new Capabilities(thresholds, false, true, false, NEVER);
    }

    /** Called now and then by the progress thread. */
    void tidy() {}

    void close() {}

    /** The kernel copies on the caller's thread, so a transfer is never left started. */
    @Override
    public final Outcome start(BulkTransfer transfer) {
        RemoteRegion region = transfer.region();
        if (region.key() == RemoteRegion.NO_KEY || region.base() == 0 || refusals.get(transfer.pe()) != 0) {
            return Outcome.DECLINED;
        }
        try {
            return (transfer.buffer().isNative() ? direct(transfer) : bounced(transfer))
                    ? Outcome.DONE
                    : Outcome.DECLINED;
        } catch (IllegalStateException | WrongThreadException unusable) {
            transfer.buffer().fail(unusable);
            return Outcome.DONE;
        }
    }

    /** How exposed memory of {@code pe} is reached now. */
    final String describe(int pe) {
        int errno = refusals.get(pe);
        return errno == 0 ? toString() : "messages, since " + name() + " gave " + Errno.describe(errno);
    }

    void addCounters(Map<String, Long> counters) {
        counters.put("vader.copy.failures", failures.get());
        counters.put("vader.bounce.shortages", bounceShortages.get());
    }

    @Override
    public String toString() {
        return name();
    }

    /** Uses the segment as it was given, whose scope says whether its registration may be cached. */
    private boolean direct(BulkTransfer transfer) {
        MemorySegment local = (MemorySegment) transfer.buffer().given();
        long start = transfer.buffer().givenOffset() + transfer.position();
        Objects.checkFromIndexSize(start, transfer.bytes(), local.byteSize());
        if (!transfer.isPut() && local.isReadOnly()) { // the kernel would not know
            throw new IllegalArgumentException("PE " + me + ": get from PE " + transfer.pe()
                    + ": the local buffer is read-only. Pass a writable segment.");
        }
        for (long done = 0; done < transfer.bytes(); done += Memory.PIECE_BYTES) {
            if (!copyPiece(
                    transfer, done, local, start + done, Math.min(Memory.PIECE_BYTES, transfer.bytes() - done))) {
                return false;
            }
        }
        return true;
    }

    /** A Java array may move, so the kernel copies from or to a native buffer. */
    private boolean bounced(BulkTransfer transfer) {
        int slot = bounces.take();
        if (slot < 0) {
            bounceShortages.incrementAndGet();
            return false;
        }
        try {
            long bounce = bounces.address(slot);
            for (long done = 0; done < transfer.bytes(); done += BouncePool.BUFFER_BYTES) {
                long piece = Math.min(BouncePool.BUFFER_BYTES, transfer.bytes() - done);
                if (transfer.isPut()) {
                    transfer.buffer().read(transfer.position() + done, bounce, piece);
                }
                if (!copyPiece(transfer, done, Memory.ALL, bounce, piece)) {
                    return false;
                }
                if (!transfer.isPut()) {
                    transfer.buffer().write(bounce, transfer.position() + done, piece);
                }
            }
            return true;
        } finally {
            bounces.give(slot);
            Reference.reachabilityFence(bounces);
        }
    }

    private boolean copyPiece(BulkTransfer transfer, long done, MemorySegment local, long localOffset, long bytes) {
        int pe = transfer.pe();
        return succeeded(
                pe, copy(transfer.isPut(), pe, transfer.region(), transfer.offset() + done, local, localOffset, bytes));
    }

    private boolean succeeded(int pe, int errno) {
        if (errno != 0) {
            failures.incrementAndGet();
            if (errno == Errno.EPERM || errno == Errno.ESRCH || errno == Errno.ENOSYS) {
                refusals.set(pe, errno);
            }
        }
        return errno == 0;
    }
}
