package dev.jshmem.btl.verbs.rdma;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.LockedMemory;
import dev.jshmem.btl.verbs.device.ProgressSleep;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Puts as RDMA WRITEs and gets as RDMA READs. Their order rests on these rules of verbs, and on no habit of one device.
 *
 * <ul>
 *   <li>The completion of a WRITE frees the local buffer. It does not mean that the target's CPU can see the data.
 *   <li>The bytes of a WRITE may land in any order, and one WRITE may not be taken as a sign that another has landed
 *       (ibv_query_qp_data_in_order(3)).
 *   <li>The target may rely on a WRITE once a later SEND of the same connection has completed there. Memory is
 *       registered without relaxed ordering (ibv_reg_mr(3)).
 * </ul>
 *
 * <p>A put finishes only with all its WRITEs posted, on the queue pair that carries the messages. So every later message
 * finds the data in place, be it a signal or the flush of a quiet. The reverse does not hold: a message takes effect when
 * the target's CPU handles it, and an RDMA operation does not wait for that. So the layer above flushes before a READ,
 * and before a WRITE that follows a fence. A get finishes only after its READs have completed, so no later WRITE can
 * overtake them.
 */
public final class Rdma implements OneSided {
    private final Capabilities capabilities;
    private final RegisteredRegions registrations;
    private final PinnedBuffers pinned;
    private final RdmaScheduler transfers;
    private final AtomicLong zeroCopy = new AtomicLong();
    private final AtomicLong staged = new AtomicLong();

    public Rdma(
            int size,
            Device device,
            VerbsConnections connections,
            LockedMemory lockedMemory,
            ProgressSleep sleep,
            long leastBytes) {
        capabilities = new Capabilities(
                Thresholds.all(leastBytes),
                /* followsMessages= */ false,
                /* finishedPutIsVisible= */ false,
                /* registersHeap= */ true,
                PinnedBuffers.MIN_BYTES);
        registrations = new RegisteredRegions(lockedMemory);
        pinned = new PinnedBuffers(registrations, lockedMemory.cache);
        transfers = new RdmaScheduler(size, connections, new PiecePool(device, lockedMemory), pinned, sleep);
    }

    @Override
    public String name() {
        return "rdma";
    }

    @Override
    public Capabilities capabilities() {
        return capabilities;
    }

    @Override
    public Optional<Registration> register(MemorySegment memory, Protection protection) {
        return memory.isMapped()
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

    public void addCounters(Map<String, Long> counters) {
        counters.put("verbs.zerocopy", zeroCopy.get());
        counters.put("verbs.buffered", staged.get());
    }
}
