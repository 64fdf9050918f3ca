package dev.jshmem.btl;

import dev.jshmem.Protection;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Bulk transfers that bypass the message buffers: a kernel copy, RDMA, or a stream from and to the memory itself.
 *
 * <p>The layer above has checked range and protection, bounds the number of transfers, and sends the data in messages
 * whenever this declines. No method waits for a peer. Any number of transfers may be under way, in any order, and one
 * whose peer does not answer must not hold up those with other peers.
 */
public interface OneSided {
    /** As a least size: never. */
    long NEVER = Long.MAX_VALUE;

    /** The answers of {@link #start}. */
    enum Outcome {
        /** The transfer has finished. */
        DONE,

        /** It cannot be done this way, whether or not some bytes have moved. */
        DECLINED,

        /** It goes on without the caller, and ends with {@link BulkTransfer#finish()}. */
        STARTED
    }

    /** The least sizes from which this beats messages, for native memory and for Java arrays. */
    record Thresholds(long nativePutBytes, long nativeGetBytes, long arrayPutBytes, long arrayGetBytes) {
        public static Thresholds all(long bytes) {
            return new Thresholds(bytes, bytes, bytes, bytes);
        }

        public long of(boolean put, boolean nativeBuffer) {
            return nativeBuffer ? (put ? nativePutBytes : nativeGetBytes) : (put ? arrayPutBytes : arrayGetBytes);
        }
    }

    /**
     * What the layer above needs to know to choose this protocol, and to keep order.
     *
     * @param followsMessages whether a transfer takes effect after the earlier messages and finished puts to its peer
     * @param finishedPutIsVisible whether the data of a finished put is in the peer's memory. If not, it is there
     *     before any later message is delivered, and a quiet must send one
     * @param registersHeap whether heap blocks must be registered, like exposed memory, before peers can reach them
     * @param holdBytes the least size from which a blocking call should keep a closable segment in a
     *     {@link SegmentHold}, which saves this transport a copy
     */
    record Capabilities(
            Thresholds thresholds,
            boolean followsMessages,
            boolean finishedPutIsVisible,
            boolean registersHeap,
            long holdBytes) {}

    /** Memory that peers may access with exactly one protection, until it is closed. */
    interface Registration extends AutoCloseable {
        /** What peers need besides the address. Not {@link RemoteRegion#NO_KEY}. */
        long key();

        /** Ends all access by peers, who have completed theirs. Any thread may call it. */
        @Override
        void close();

        /**
         * As {@link #close()}, for memory that is about to be freed while a peer's transfer may be under way. On return
         * nothing touches it any more. It alone may wait for peers, for a bounded time.
         */
        default void revoke() {
            close();
        }
    }

    /** Such as "cma": the prefix of its counters, and its name in reports. */
    String name();

    Capabilities capabilities();

    /**
     * Registers native memory that stays alive until the registration is closed. It may start and end anywhere in a
     * page. A mapped file must not be pinned: the kernel may replace its pages, and would not see writes to them.
     *
     * @return empty if it cannot be done, in which case peers use messages
     */
    Optional<Registration> register(MemorySegment memory, Protection protection);

    /**
     * Starts a transfer. A put has finished when its buffer may be reused, and a get when the data is in its buffer. A
     * failure of the buffer finishes it too, and is kept in the {@link LocalBuffer}. A get from a lost peer never
     * finishes.
     *
     * <p>A transfer that finishes in {@link Transport#progress()} counts as work there. If one finishes anywhere else,
     * the transport {@linkplain Transport#wake() wakes} its progress thread.
     */
    Outcome start(BulkTransfer transfer);

    /**
     * Gives up a started transfer, because the job has failed. On return nothing touches its buffer any more. The
     * object is never reused, so it may stay in a queue. It does nothing to a transfer that has finished.
     */
    default void cancel(BulkTransfer transfer) {}
}
