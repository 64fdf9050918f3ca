package dev.jshmem.runtime.access;

import dev.jshmem.btl.Buffers;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.spml.Routes;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tool.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts one PE's operations for the tools' listener, and builds their {@link Transfer}s. A listener that only counts
 * gets a transfer just for an operation that waits, so the others allocate nothing.
 */
public final class TransferReports {
    /** The local side of a bulk transfer: symmetric memory, one run of the program's own memory, or neither. */
    record LocalSide(@Nullable Span array, @Nullable MemorySegment buffer, boolean nonblocking) {}

    /** A smaller put is copied into a message, so its caller does not wait. */
    private static final long LARGE_PUT_BYTES = 4096;

    public final Listener listener;
    /** Whether the listener needs every access described, and not only counted. */
    public final boolean detailed;

    private final Spml spml;
    /** By their addresses on this PE, to tell which of them a transfer's local side is in. */
    private final ConcurrentSkipListMap<Long, SymmetricAllocation> blocks = new ConcurrentSkipListMap<>();

    public TransferReports(Spml spml, Listener listener) {
        this.spml = spml;
        this.listener = listener;
        detailed = listener.needsEveryAccess();
    }

    /** Lets a local buffer that lies in this allocation be reported as part of its block. */
    public void addBlock(SymmetricAllocation allocation) {
        blocks.put(allocation.region.localAddress(allocation.offset), allocation);
    }

    public void removeBlock(SymmetricAllocation allocation) {
        blocks.remove(allocation.region.localAddress(allocation.offset), allocation);
    }

    /** Counts a transfer that moves in pieces of {@code pieceBytes}, and returns whether its caller waits for the target. */
    boolean countBulk(
            boolean put, View array, Object buffer, long bytes, long pieceBytes, int pe, boolean nonblocking) {
        boolean direct = spml.routes().isDirect(array.region(), pe);
        String protocol =
                direct ? Listener.DIRECT : spml.routes().protocol(put, array.region(), buffer, pieceBytes, pe);
        array.allocation().counter.count(put ? Traffic.PUT : Traffic.GET, pe, bytes, protocol);
        return !direct && (put ? bytes >= LARGE_PUT_BYTES : !nonblocking);
    }

    /** It has the runs of {@code remote}, with their starts {@code stride} elements apart. */
    @SuppressWarnings("ReferenceEquality") // a symmetric array passes the very segment of its region
    LocalSide localSide(Span remote, Object buffer, long bufferOffset, long stride, boolean nonblocking) {
        long address = buffer instanceof MemorySegment segment ? segment.address() + bufferOffset : 0;
        Map.Entry<Long, SymmetricAllocation> holder = blocks.floorEntry(address);
        if (holder != null && holder.getValue().region.localBuffer() == buffer) {
            Span array = new Span(
                    Objects.requireNonNull(holder.getValue().block),
                    address - holder.getKey(),
                    remote.runBytes(),
                    stride * remote.width(),
                    remote.runs(),
                    remote.width());
            return new LocalSide(array, null, nonblocking);
        }
        return new LocalSide(
                null,
                remote.runs() == 1 ? Buffers.asSegment(buffer).asSlice(bufferOffset, remote.runBytes()) : null,
                nonblocking);
    }

    Transfer bulk(
            String operation,
            boolean put,
            int context,
            int pe,
            Span remote,
            LocalSide local,
            boolean waits,
            @Nullable Transfer signal) {
        Transfer.Kind kind = put ? Transfer.Kind.PUT : Transfer.Kind.GET;
        return new Transfer(
                operation,
                kind,
                context,
                pe,
                remote,
                OptionalLong.empty(),
                local.nonblocking,
                local.array,
                local.buffer,
                waits,
                signal);
    }

    /**
     * Counts an operation on one element, and describes it if the listener wants that. A {@code fetching} one is
     * nonblocking if it has a {@code result}.
     */
    @Nullable
    Transfer element(
            String operation,
            AtomicOp op,
            boolean fetching,
            int context,
            View array,
            long index,
            long bits,
            int pe,
            @Nullable MemorySegment result) {
        Transfer.Kind kind = kind(op, fetching);
        boolean direct = spml.routes().isDirect(array.region(), pe);
        array.allocation().counter.count(kind.traffic(), pe, array.width(), direct ? Listener.DIRECT : Routes.SEND);
        boolean waits = !direct && fetching && result == null;
        if (!detailed && !waits) {
            return null;
        }
        OptionalLong value = op == AtomicOp.STORE || op == AtomicOp.SET ? OptionalLong.of(bits) : OptionalLong.empty();
        return new Transfer(
                operation, kind, context, pe, array.span(index, 1), value, result != null, null, result, waits, null);
    }

    @Nullable
    Transfer starting(View array, @Nullable Transfer transfer) {
        if (transfer != null) {
            listener.starting(transfer, array.type().isFloating());
        }
        return transfer;
    }

    private static Transfer.Kind kind(AtomicOp op, boolean fetching) {
        return switch (op) {
            case LOAD -> Transfer.Kind.GET;
            case STORE -> Transfer.Kind.PUT;
            case FETCH -> Transfer.Kind.ATOMIC_READ;
            case SET -> Transfer.Kind.ATOMIC_SET;
            default -> fetching ? Transfer.Kind.ATOMIC_FETCH_UPDATE : Transfer.Kind.ATOMIC_UPDATE;
        };
    }
}
