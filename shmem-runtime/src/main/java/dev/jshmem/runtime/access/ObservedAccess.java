package dev.jshmem.runtime.access;

import dev.jshmem.btl.Buffers;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.send.Batch;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Describes each operation to the tools' listener, and has a {@link PlainAccess} carry it out.
 *
 * <p>Tools hook in here, below the typed arrays, rather than wrap the API. So they see a call once whatever its form,
 * after its checks and before its effect, as a race detector needs.
 */
public final class ObservedAccess implements Access {
    private final PlainAccess plain;
    private final PeState state;
    private final Listener listener;
    private final TransferReports reports;
    /** Whether the listener needs every access described, and not only counted. */
    private final boolean detailed;

    private final int context;
    private final boolean coversStores;

    /** The listener knows the context by the number {@code context}. It {@code coversStores} unless made with NOSTORE. */
    public ObservedAccess(
            PlainAccess plain, PeState state, TransferReports reports, int context, boolean coversStores) {
        this.plain = plain;
        this.state = state;
        this.reports = reports;
        this.context = context;
        this.coversStores = coversStores;
        listener = reports.listener;
        detailed = reports.detailed;
    }

    @Override
    public void put(
            String operation,
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            int pe,
            Completion completion) {
        Transfer transfer = startRun(operation, true, array, index, count, buffer, bufferOffset, pe, completion, null);
        plain.put(operation, array, index, count, buffer, bufferOffset, pe, completion);
        started(transfer);
    }

    @Override
    public void get(
            String operation,
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            int pe,
            Completion completion) {
        Transfer transfer = startRun(operation, false, array, index, count, buffer, bufferOffset, pe, completion, null);
        plain.get(operation, array, index, count, buffer, bufferOffset, pe, completion);
        started(transfer);
    }

    @Override
    public void putSignal(
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            View signal,
            long signalIndex,
            AtomicOp op,
            long value,
            int pe,
            Completion completion) {
        String operation = completion == Completion.BLOCKING ? "putSignal" : "putSignalNbi";
        Transfer update = reports.element(operation, op, false, context, signal, signalIndex, value, pe, null);
        Transfer transfer =
                startRun(operation, true, array, index, count, buffer, bufferOffset, pe, completion, update);
        plain.putSignal(array, index, count, buffer, bufferOffset, signal, signalIndex, op, value, pe, completion);
        started(transfer);
    }

    @Override
    public void blocks(
            String operation,
            boolean put,
            View array,
            long index,
            long stride,
            Object buffer,
            long bufferOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        long bytes = blockLength * blocks * array.width();
        long pieceBytes = stride == blockLength && localStride == blockLength ? bytes : blockLength * array.width();
        boolean waits = reports.countBulk(put, array, buffer, bytes, pieceBytes, pe, false);
        Transfer transfer = null;
        if (detailed || waits) {
            Span remote = array.span(index, blockLength, stride, blocks);
            TransferReports.LocalSide local = reports.localSide(remote, buffer, bufferOffset, localStride, false);
            transfer = reports.starting(array, reports.bulk(operation, put, context, pe, remote, local, waits, null));
        }
        plain.blocks(operation, put, array, index, stride, buffer, bufferOffset, localStride, blockLength, blocks, pe);
        started(transfer);
    }

    @Override
    public void putElement(View array, long index, long bits, int pe) {
        Transfer transfer = startElement("put", AtomicOp.STORE, false, array, index, bits, pe);
        plain.putElement(array, index, bits, pe);
        started(transfer);
    }

    @Override
    public long getElement(View array, long index, int pe) {
        Transfer transfer = startElement("get", AtomicOp.LOAD, true, array, index, 0, pe);
        long bits = plain.getElement(array, index, pe);
        started(transfer);
        return bits;
    }

    @Override
    public void update(String operation, AtomicOp op, View array, long index, long bits, int pe) {
        Transfer transfer = startElement(operation, op, false, array, index, bits, pe);
        plain.update(operation, op, array, index, bits, pe);
        started(transfer);
    }

    @Override
    public long fetch(String operation, AtomicOp op, View array, long index, long bits, long expected, int pe) {
        Transfer transfer = startElement(operation, op, true, array, index, bits, pe);
        long old = plain.fetch(operation, op, array, index, bits, expected, pe);
        started(transfer);
        if (detailed) {
            listener.observed(array.span(index, 1), pe, old, op != AtomicOp.FETCH);
        }
        return old;
    }

    @Override
    public void fetchLater(
            String operation,
            AtomicOp op,
            View array,
            long index,
            long bits,
            long expected,
            int pe,
            Object results,
            int resultIndex) {
        MemorySegment result = detailed
                ? Buffers.asSegment(results).asSlice((long) resultIndex * array.width(), array.width())
                : MemorySegment.NULL;
        Transfer transfer =
                reports.starting(array, reports.element(operation, op, true, context, array, index, bits, pe, result));
        plain.fetchLater(operation, op, array, index, bits, expected, pe, results, resultIndex);
        started(transfer);
    }

    @Override
    public void batched(String operation, AtomicOp op, View array, long index, long bits, int pe) {
        started(startElement(operation, op, false, array, index, bits, pe));
    }

    @Override
    public void updateAll(AtomicOp op, View array, Batch batch) {
        plain.updateAll(op, array, batch); // each element was reported as it joined the batch
    }

    @Override
    public void loadAll(View array, Batch batch) {
        Blocking wait = new Blocking.Quiet("gather");
        listener.blocking(wait);
        try {
            plain.loadAll(array, batch);
        } finally {
            endWait(wait);
        }
    }

    @Override
    public void fence() {
        listener.fence(context, coversStores);
        plain.fence();
    }

    @Override
    public void quiet() {
        quiet(Listener.EVERY_PE);
    }

    @Override
    public void quiet(int pe) {
        listener.quiet(context, pe, coversStores);
        Blocking wait = channel().hasOutstanding() ? new Blocking.Quiet("quiet") : null;
        if (wait != null) {
            listener.blocking(wait);
        }
        try {
            if (pe == Listener.EVERY_PE) {
                plain.quiet();
            } else {
                plain.quiet(pe);
            }
        } finally {
            if (wait != null) {
                listener.unblocked(wait, true);
            }
        }
    }

    @Override
    public Channel channel() {
        return plain.channel();
    }

    @Override
    public long[] directBases(long[] heapBases) {
        return new long[heapBases.length];
    }

    @Override
    public long[] countedBases(long[] heapBases) {
        return detailed ? plain.countedBases(heapBases) : heapBases;
    }

    @Override
    public void impliedQuiet() {
        listener.quiet(context, Listener.EVERY_PE, coversStores);
    }

    @Override
    public @Nullable LongConsumer watchElements(View array, boolean write) {
        Block block = array.allocation().block;
        return block == null ? null : listener.watchElements(block, array.width(), write);
    }

    @Override
    public void handOutSegment(View array, int pe, long address) {
        if (detailed && array.bytes() > 0) {
            Span first = array.span(0, 0);
            MemorySegment whole = array.allocation()
                    .segment(address - first.offset(), first.block().bytes());
            listener.segment(first.block(), pe, whole, array.width());
        }
    }

    @Override
    public void touchLocal(String operation, View array, long index, long count, boolean write) {
        if (detailed) {
            listener.local(operation, array.span(index, count), write, false);
        }
    }

    @Override
    public Blocking beginWait(String operation, View array, long index, long count, boolean timed) {
        Blocking wait = new Blocking.Wait(operation, array.span(index, count), timed);
        listener.blocking(wait);
        return wait;
    }

    @Override
    public void endWait(@Nullable Blocking wait) {
        if (wait != null) {
            listener.unblocked(wait, !state.spml.health().hasFailed());
        }
    }

    @Override
    public void saw(View array, long index, long bits) {
        if (detailed) {
            listener.observed(array.span(index, 1), state.number, bits, false);
        }
    }

    private void started(@Nullable Transfer transfer) {
        if (transfer != null) {
            listener.started(transfer, transfer.nonblocking() && !channel().hasOutstanding());
        }
    }

    private @Nullable Transfer startElement(
            String operation, AtomicOp op, boolean fetching, View array, long index, long bits, int pe) {
        return reports.starting(array, reports.element(operation, op, fetching, context, array, index, bits, pe, null));
    }

    /** For a transfer of consecutive elements. */
    private @Nullable Transfer startRun(
            String operation,
            boolean put,
            View array,
            long index,
            long count,
            Object buffer,
            long bufferOffset,
            int pe,
            Completion completion,
            @Nullable Transfer signal) {
        boolean nonblocking = completion == Completion.NONBLOCKING;
        long bytes = count * array.width();
        boolean waits = reports.countBulk(put, array, buffer, bytes, bytes, pe, nonblocking);
        if (!detailed && !waits) {
            return null;
        }
        Span remote = array.span(index, count);
        TransferReports.LocalSide local = reports.localSide(remote, buffer, bufferOffset, count, nonblocking);
        return reports.starting(array, reports.bulk(operation, put, context, pe, remote, local, waits, signal));
    }
}
