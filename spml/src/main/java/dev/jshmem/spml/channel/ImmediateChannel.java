package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.progress.StackRoom;
import dev.jshmem.spml.send.Batch;
import dev.jshmem.spml.send.Sender;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Starts every operation at once, by the cheapest way that applies: a load or store if the memory is mapped, else a
 * single message if one holds it and there is room, else an {@link Operation}.
 */
public final class ImmediateChannel implements Channel {
    /**
     * A smaller nonblocking call that finds no room waits for it. A flood of them would only fill the queue, and then
     * wait all the same.
     */
    private static final int MIN_QUEUED_BYTES = 1024;

    private final Channels shared;
    private final Sender sender;
    private final Outstanding outstanding;
    private final int me;

    ImmediateChannel(Channels shared) {
        this.shared = shared;
        sender = shared.sender;
        me = shared.me;
        outstanding = new Outstanding(shared);
    }

    @Override
    public void put(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        long address = region.directAddress(pe, offset);
        if (address != 0) {
            Buffers.read(buffer, bufferOffset, address, bytes);
        } else if (!tryPutAtOnce(region, offset, buffer, bufferOffset, bytes, pe)) {
            run(transfer(true, region, offset, buffer, bufferOffset, bytes, pe), true, bytes, completion);
        }
    }

    @Override
    public void get(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        long address = region.directAddress(pe, offset);
        if (address != 0) {
            VarHandle.acquireFence(); // a loop of gets must read again each time
            Buffers.write(address, buffer, bufferOffset, bytes);
        } else if (pe == me) {
            StackRoom.check();
            OwnMemory.copy(false, region, offset, buffer, bufferOffset, bytes, me);
        } else if (bytes > 0) {
            run(transfer(false, region, offset, buffer, bufferOffset, bytes, pe), false, bytes, completion);
        }
    }

    @Override
    public long directAddress(Region region, long offset, int pe) {
        return region.directAddress(pe, offset);
    }

    @Override
    public void getBlocks(
            Region region,
            long offset,
            long stride,
            Object buffer,
            long bufferOffset,
            long bufferStride,
            long bytes,
            long blocks,
            int pe) {
        if (isLocal(region, pe)) {
            for (long block = 0; block < blocks; block++) {
                long position = bufferOffset + block * bufferStride;
                get(region, offset + block * stride, buffer, position, bytes, pe, Completion.BLOCKING);
            }
        } else if (bytes > 0 && blocks > 0) {
            Operation get = transfer(false, region, offset, buffer, bufferOffset, bytes, pe);
            get.setBlocks(blocks, stride, bufferStride);
            finish(get, bytes);
        }
    }

    @Override
    public void putSignal(
            Region region,
            long offset,
            Object buffer,
            long bufferOffset,
            long bytes,
            Region signalRegion,
            long signalOffset,
            AtomicOp op,
            long operand,
            int pe,
            Completion completion) {
        long address = region.directAddress(pe, offset);
        if (address != 0) {
            Buffers.read(buffer, bufferOffset, address, bytes);
        } else if (!tryPutAtOnce(region, offset, buffer, bufferOffset, bytes, pe)) {
            Operation put = transfer(true, region, offset, buffer, bufferOffset, bytes, pe);
            put.setSignal(op, signalRegion, signalOffset, operand);
            run(put, true, bytes, completion);
            return;
        }
        // The signal may be a store only if no message has carried the data, since a store would overtake that.
        long signal = address != 0 || bytes == 0 || pe == me ? signalRegion.directAddress(pe, signalOffset) : 0;
        if (signal != 0) {
            op.apply(Long.BYTES, signal, operand, 0);
        } else {
            updateIndirectly(op, Long.BYTES, signalRegion, signalOffset, operand, pe, true, completion);
        }
    }

    @Override
    public void update(AtomicOp op, int width, Region region, long offset, long operand, int pe) {
        long address = region.directAddress(pe, offset);
        if (address != 0) {
            op.apply(width, address, operand, 0);
        } else {
            updateIndirectly(op, width, region, offset, operand, pe, false, Completion.BLOCKING);
        }
    }

    @Override
    public long fetch(AtomicOp op, int width, Region region, long offset, long operand, long expected, int pe) {
        long address = region.directAddress(pe, offset);
        return address != 0
                ? op.apply(width, address, operand, expected)
                : fetchIndirectly(op, width, region, offset, operand, expected, pe);
    }

    @Override
    public void fetchLater(
            AtomicOp op,
            int width,
            Region region,
            long offset,
            long operand,
            long expected,
            int pe,
            Object results,
            int resultIndex) {
        if (isLocal(region, pe)) {
            Buffers.setElement(results, resultIndex, fetch(op, width, region, offset, operand, expected, pe));
            return;
        }
        Operation fetch = take(region, pe);
        fetch.setFetch(op, width, offset, operand, expected);
        fetch.buffer.set(results, (long) resultIndex * width);
        fetch.request.open(pe, width);
        issueAndEnter(fetch);
    }

    @Override
    public void updateAll(AtomicOp op, int width, Region region, Batch batch) {
        for (int group = 0; group < batch.groups(); group++) {
            if (isLocal(region, batch.pe(group))) {
                updateSingly(op, width, region, batch, group);
            } else {
                Operation scatter = take(region, batch.pe(group));
                scatter.setBatch(op, width, batch, group);
                scatter.caller.finish();
                shared.recycle(scatter);
            }
        }
    }

    /** Asks all before it waits for any, so that the round trips overlap. */
    @Override
    public void loadAll(int width, Region region, Batch batch) {
        Operation asked = null;
        for (int group = 0, reply = 0; group < batch.groups(); reply += batch.count(group++)) {
            if (isLocal(region, batch.pe(group))) {
                loadSingly(width, region, batch, group);
            } else {
                Operation gather = take(region, batch.pe(group));
                gather.setBatch(AtomicOp.LOAD, width, batch, group);
                gather.buffer.set(batch.replies(), (long) reply * Long.BYTES);
                gather.request.open(batch.pe(group), (long) batch.count(group) * Long.BYTES);
                gather.caller.issue();
                gather.next = asked;
                asked = gather;
            }
        }
        collect(asked, batch);
    }

    @Override
    public void fence() {
        VarHandle.releaseFence();
        if (outstanding.hasWork()) {
            outstanding.fence();
        }
    }

    @Override
    public void quiet() {
        VarHandle.fullFence();
        if (outstanding.hasWork()) {
            outstanding.completeAll();
            outstanding.throwDeferredFailure();
        }
    }

    @Override
    public void quiet(int pe) {
        VarHandle.fullFence();
        if (outstanding.hasWork()) {
            outstanding.complete(pe);
            outstanding.throwDeferredFailure();
        }
    }

    @Override
    public void complete() {
        if (outstanding.hasWork()) {
            outstanding.completeAll();
        }
    }

    @Override
    public void throwDeferredFailure() {
        if (outstanding.hasWork()) {
            outstanding.throwDeferredFailure();
        }
    }

    @Override
    public boolean hasOutstanding() {
        return outstanding.hasWork();
    }

    @Override
    public void close() {
        shared.close(this);
    }

    /** For a channel on top of this one: keeps the failure of a buffer for the next quiet. */
    public void failAtNextQuiet(String operation, int pe, Throwable cause) {
        outstanding.failAtNextQuiet(operation, pe, cause);
    }

    void abandon() {
        outstanding.abandon();
    }

    private boolean isLocal(Region region, int pe) {
        return pe == me || region.directAddress(pe, 0) != 0;
    }

    /** Does a put to memory that is not direct, if it needs neither a wait nor more than one message. */
    private boolean tryPutAtOnce(Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe) {
        if (bytes == 0) {
            return true;
        }
        StackRoom.check();
        if (pe == me) {
            OwnMemory.copy(true, region, offset, buffer, bufferOffset, bytes, me);
            return true;
        }
        PeerQueue queue = outstanding.with(pe);
        if (bytes > queue.link.maxPayloadBytes
                || region.suitsOneSided(queue.link, pe, true, buffer, bytes)
                || queue.holdsBack()
                || !sender.tryPut(region, offset, buffer, bufferOffset, (int) bytes, pe)) {
            return false;
        }
        sender.countTransfer(true);
        queue.noteWrite(region);
        return true;
    }

    /** @param push whether a peer is likely to be waiting for it, so that it should not wait to be packed */
    private void updateIndirectly(
            AtomicOp op,
            int width,
            Region region,
            long offset,
            long operand,
            int pe,
            boolean push,
            Completion completion) {
        StackRoom.check();
        if (pe == me) {
            OwnMemory.apply(op, width, region, offset, operand, 0, me);
            return;
        }
        PeerQueue queue = outstanding.with(pe);
        boolean heldBack = queue.holdsBack();
        if (!heldBack && sender.tryUpdate(queue.link, op, width, region, offset, operand, pe)) {
            queue.noteWrite(region);
            if (push) {
                queue.link.transport.push();
            }
            return;
        }
        Operation update = shared.take(queue, region);
        update.setUpdate(op, width, offset, operand);
        boolean nonblocking = completion != Completion.BLOCKING && shared.overlap;
        if ((heldBack || nonblocking) && shared.links.mappedAddress(pe) == 0) {
            queue.enter(update); // so that a put, a fence and a flag overlap with computation too
        } else {
            update.caller.finish();
            shared.recycle(update);
        }
    }

    private long fetchIndirectly(
            AtomicOp op, int width, Region region, long offset, long operand, long expected, int pe) {
        if (pe == me) {
            StackRoom.check();
            return OwnMemory.apply(op, width, region, offset, operand, expected, me);
        }
        Operation fetch = take(region, pe);
        fetch.setFetch(op, width, offset, operand, expected);
        fetch.request.openForValue(pe);
        fetch.caller.finish();
        long old = fetch.request.value();
        shared.recycle(fetch);
        return old;
    }

    private Operation take(Region region, int pe) {
        StackRoom.check();
        return shared.take(outstanding.with(pe), region);
    }

    private Operation transfer(
            boolean put, Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe) {
        Operation transfer = take(region, pe);
        transfer.setTransfer(put, offset, buffer, bufferOffset, bytes);
        return transfer;
    }

    /** Takes a put or get as far as its call must. */
    private void run(Operation transfer, boolean put, long bytes, Completion completion) {
        // Within a host there is nothing to overlap with: a CPU must copy the data, and the caller's is the one at
        // hand.
        boolean overlaps = shared.overlap && shared.links.mappedAddress(transfer.queue().pe) == 0;
        if (completion == Completion.BLOCKING
                || (transfer.buffer.given() instanceof MemorySegment segment && Buffers.isConfined(segment))
                || (!overlaps && (put || transfer.isOneSided()))) {
            finish(transfer, bytes);
        } else if (overlaps && (bytes >= MIN_QUEUED_BYTES || transfer.isOneSided())) {
            transfer.setCallerWaits(false);
            transfer.queue().enter(transfer);
        } else {
            issueAndEnter(transfer);
        }
    }

    private void finish(Operation transfer, long bytes) {
        transfer.caller.finishTransfer(bytes);
        Throwable failure = transfer.failure();
        shared.recycle(transfer);
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    /** For a nonblocking call that waits for room, but not for an answer, nor for what a fence has put before it. */
    private void issueAndEnter(Operation operation) {
        if (!shared.overlap || operation.queue().hasRetired(operation.awaitedOperation())) {
            operation.caller.issue();
        }
        operation.queue().enter(operation);
    }

    private void collect(@Nullable Operation asked, Batch batch) {
        for (Operation gather = asked, next; gather != null; gather = next) {
            next = gather.next;
            gather.caller.finish();
            batch.takeReplies(gather.group(), (int) (gather.buffer.givenOffset() / Long.BYTES));
            shared.recycle(gather);
        }
    }
}
