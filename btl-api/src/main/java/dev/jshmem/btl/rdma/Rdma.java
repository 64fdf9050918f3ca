package dev.jshmem.btl.rdma;

import dev.jshmem.Protection;
import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RegistrationCache;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.ProgressSleep;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Puts and gets as writes and reads of an adapter.
 *
 * <p>A put finishes only with all its writes posted, so by the rule of {@link RdmaPath} every later message finds the data
 * in place, be it a signal or the flush of a quiet. The reverse does not hold: a message takes effect when the target's
 * CPU handles it, and an RDMA operation does not wait for that. So the layer above flushes before a read, and before a
 * write that follows a fence. A get finishes only after its reads have completed, so no later write can overtake them.
 */
public final class Rdma implements OneSided {
    /**
     * What differs between transports.
     *
     * @param name as {@link OneSided#name()}
     * @param size the number of PEs
     * @param maxRequests the most in flight to all peers together
     * @param leastBytes the size from which this beats messages
     */
    public record Shape(String name, int size, int maxRequests, long leastBytes) {}

    private final String name;
    private final RdmaNetwork network;
    private final Capabilities capabilities;
    private final RegisteredRegions registrations;
    private final PinnedBuffers pinned;
    private final PiecePool pieces;
    private final RdmaScheduler transfers;
    private final AtomicLong zeroCopy = new AtomicLong();
    private final AtomicLong staged = new AtomicLong();

    public Rdma(Shape shape, RdmaNetwork network, LockedMemory lockedMemory, ProgressSleep sleep) {
        name = shape.name();
        this.network = network;
        capabilities = new Capabilities(
                Thresholds.all(Math.max(1, shape.leastBytes())),
                /* followsMessages= */ false,
                /* finishedPutIsVisible= */ false,
                /* registersHeap= */ true,
                PinnedBuffers.MIN_BYTES);
        registrations = new RegisteredRegions(network, lockedMemory);
        pinned = new PinnedBuffers(registrations, lockedMemory);
        pieces = new PiecePool(lockedMemory.device, shape.maxRequests());
        transfers = new RdmaScheduler(shape.size(), network, pieces, pinned, sleep);
    }

    /** The memory of the staging buffers. */
    public MemorySegment staging() {
        return pieces.staging.memory;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Capabilities capabilities() {
        return capabilities;
    }

    @Override
    public Optional<Registration> register(MemorySegment memory, Protection protection) {
        boolean closable = RegistrationCache.isCacheable(memory) && !Buffers.isCollected(memory);
        return memory.isMapped() || (closable && !network.refusesClosedKeys())
                ? Optional.empty()
                : registrations.add(memory.address(), memory.byteSize(), protection);
    }

    @Override
    public Outcome start(BulkTransfer transfer) {
        if (transfer.region().key() == RemoteRegion.NO_KEY) {
            return Outcome.DECLINED;
        }
        (pinned.pin(transfer) ? zeroCopy : staged).incrementAndGet();
        return transfers.start(transfer);
    }

    @Override
    public void cancel(BulkTransfer transfer) {
        transfers.cancel(transfer);
    }

    /** Moves the transfers on, and returns the amount of work. */
    public int advance() {
        return transfers.advance();
    }

    public void addCounters(String prefix, Map<String, Long> counters) {
        counters.put(prefix + "zerocopy", zeroCopy.get());
        counters.put(prefix + "buffered", staged.get());
    }
}
