package dev.jshmem.btl.tcp;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.SpinLock;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;

/**
 * Long puts and gets, which the kernel copies straight from and to their memory. A caller that waits writes its own
 * transfer as far as the socket takes it. All else is moved, and finished, in {@link TcpTransport#progress()}.
 */
final class Streams implements OneSided {
    private static final long MIN_BYTES = 32 << 10;
    private static final Capabilities CAPABILITIES = new Capabilities(
            Thresholds.all(MIN_BYTES),
            /* followsMessages= */ true,
            /* finishedPutIsVisible= */ false,
            /* registersHeap= */ false,
            /* holdBytes= */ NEVER);

    /** The target resolves every transfer against its own regions, so there is nothing to register. */
    private final class NoRegistration implements Registration {
        @Override
        public long key() {
            return 0;
        }

        /** A thread that has written an answer's last bytes may still hold the segment, and keep its arena open. */
        @Override
        public void close() {
            serving.lock();
            try {
                connections.awaitWriters();
            } finally {
                serving.unlock();
            }
        }
    }

    private final TcpConnections connections;
    private final SpinLock serving;
    private final PollLease lease;

    Streams(TcpConnections connections, SpinLock serving, PollLease lease) {
        this.lease = lease;
        this.connections = connections;
        this.serving = serving;
    }

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public Optional<Registration> register(MemorySegment memory, Protection protection) {
        return Optional.of(new NoRegistration());
    }

    @Override
    public Outcome start(BulkTransfer transfer) {
        LocalBuffer buffer = transfer.buffer();
        if (!transfer.isPut() && buffer.given() instanceof MemorySegment given && given.isReadOnly()) {
            return Outcome.DECLINED; // the kernel would write to it regardless
        }
        // For an array this also makes the segment, which the progress thread would otherwise have to allocate.
        long bufferBytes = buffer.segment().byteSize();
        Objects.checkFromIndexSize(buffer.segmentOffset(transfer.position()), transfer.bytes(), bufferBytes);
        TcpConnection connection = connections.to(transfer.pe());
        try {
            boolean done = transfer.callerWaits()
                    ? startInline(connection, transfer)
                    : !connection.handOver(transfer) && transfer.isPut(); // a put to a lost peer is discarded
            return done ? Outcome.DONE : Outcome.STARTED;
        } catch (RuntimeException | Error e) {
            cancel(transfer); // the caller still owns the transfer, so it must not stay in a queue
            throw e;
        }
    }

    /** It takes the transport's locks, so it must not be called from a callback of the transport, or inside a claim. */
    @Override
    public void cancel(BulkTransfer transfer) {
        serving.lock();
        try {
            TcpConnection connection = connections.existing(transfer.pe());
            if (connection != null) {
                connection.cancel(transfer);
            }
        } finally {
            serving.unlock();
        }
    }

    /**
     * A put of one piece extends the last wait's lease. In an exchange, the peer's put would otherwise wake the progress thread, which
     * takes the core from the caller for work that the caller is about to do.
     */
    private boolean startInline(TcpConnection connection, BulkTransfer transfer) {
        if (!transfer.isPut() || transfer.bytes() > Frame.MAX_DATA_BYTES || !lease.tryExtend()) {
            return connection.startInline(transfer);
        }
        try {
            return connection.startInline(transfer);
        } finally {
            lease.endPolling();
        }
    }
}
