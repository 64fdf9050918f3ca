package dev.jshmem.spml.lazy;

import dev.jshmem.btl.Buffers;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.channel.ImmediateChannel;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A channel that does as little as the standard allows, as late as it allows, so that a missing fence or quiet shows on
 * any machine. It hands its operations to the {@link LazyScheduler}, and makes no attempt at speed.
 */
final class LazyChannel implements Channel {
    /** Of a longer put, all but this much of each end goes at once, which bounds the copies that are held. */
    private static final int HELD_END_BYTES = 4 << 10;

    /** Where its operations go when they are released. */
    final ImmediateChannel immediate;

    private final LazyScheduler scheduler;

    /** Whether its operations are the library's own, which someone is sure to be waiting for. */
    final boolean urgent;

    /** How many fences there have been. Guarded by the scheduler's lock. */
    long epoch;

    LazyChannel(ImmediateChannel immediate, LazyScheduler scheduler, boolean urgent) {
        this.immediate = immediate;
        this.scheduler = scheduler;
        this.urgent = urgent;
    }

    @Override
    public void put(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        holdPut(region, offset, buffer, bufferOffset, bytes, pe, completion);
    }

    @Override
    public void get(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        Runnable get = () -> immediate.get(region, offset, buffer, bufferOffset, bytes, pe, Completion.BLOCKING);
        if (mayUseLater(buffer, completion)) {
            scheduler.hold(this, pe, "getIntoNbi", false, List.of(), get);
        } else {
            get.run(); // not even a fence orders a get
            scheduler.makeAllDue();
        }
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
        immediate.getBlocks(region, offset, stride, buffer, bufferOffset, bufferStride, bytes, blocks, pe);
        scheduler.makeAllDue();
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
        List<LazyScheduler.Held> data = holdPut(region, offset, buffer, bufferOffset, bytes, pe, completion);
        scheduler.hold(
                this,
                pe,
                "putSignal",
                true,
                data,
                () -> immediate.update(op, Long.BYTES, signalRegion, signalOffset, operand, pe));
    }

    @Override
    public void update(AtomicOp op, int width, Region region, long offset, long operand, int pe) {
        scheduler.hold(
                this, pe, "put", true, List.of(), () -> immediate.update(op, width, region, offset, operand, pe));
    }

    @Override
    public long fetch(AtomicOp op, int width, Region region, long offset, long operand, long expected, int pe) {
        if (op != AtomicOp.LOAD) {
            scheduler.releaseFenced(this, pe);
        }
        long old = immediate.fetch(op, width, region, offset, operand, expected, pe);
        scheduler.makeAllDue(); // this may be a polling loop
        return old;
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
        scheduler.hold(
                this,
                pe,
                "atomic",
                true,
                List.of(),
                () -> immediate.fetchLater(op, width, region, offset, operand, expected, pe, results, resultIndex));
    }

    @Override
    public void fence() {
        scheduler.fence(this);
    }

    @Override
    public void quiet() {
        scheduler.release(this, LazyScheduler.EVERY_PE);
        immediate.quiet();
    }

    @Override
    public void complete() {
        scheduler.release(this, LazyScheduler.EVERY_PE);
        immediate.complete();
    }

    @Override
    public void quiet(int pe) {
        scheduler.release(this, pe);
        immediate.quiet(pe);
    }

    @Override
    public void throwDeferredFailure() {
        immediate.throwDeferredFailure();
    }

    @Override
    public boolean hasOutstanding() {
        return true;
    }

    @Override
    public void noteWaiting() {
        scheduler.makeAllDue();
    }

    @Override
    public void close() {
        scheduler.close(this);
    }

    /** The elements of one put may land in any order, so its two ends are held apart. */
    private List<LazyScheduler.Held> holdPut(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        if (bytes == 0) {
            return List.of();
        }
        long head = Math.min(HELD_END_BYTES, bytes / 2 & -Long.BYTES);
        long tail = Math.max(head, bytes - HELD_END_BYTES & -Long.BYTES);
        if (head < tail) {
            scheduler.releaseFenced(this, pe);
            immediate.put(region, offset + head, buffer, bufferOffset + head, tail - head, pe, Completion.BLOCKING);
            immediate.fence();
        }
        LazyScheduler.Held last =
                holdPiece(region, offset + tail, buffer, bufferOffset + tail, bytes - tail, pe, completion);
        return head == 0
                ? List.of(last)
                : List.of(last, holdPiece(region, offset, buffer, bufferOffset, head, pe, completion));
    }

    private LazyScheduler.Held holdPiece(
            Region region, long offset, Object buffer, long bufferOffset, long bytes, int pe, Completion completion) {
        boolean late = mayUseLater(buffer, completion);
        Object source = late
                ? buffer
                : MemorySegment.ofArray(new byte[(int) bytes])
                        .copyFrom(Buffers.asSegment(buffer).asSlice(bufferOffset, bytes));
        long sourceOffset = late ? bufferOffset : 0;
        return scheduler.hold(
                this,
                pe,
                "putNbi",
                true,
                List.of(),
                () -> immediate.put(region, offset, source, sourceOffset, bytes, pe, Completion.BLOCKING));
    }

    /** Another thread will do it, so a confined buffer is dealt with now. */
    private static boolean mayUseLater(Object buffer, Completion completion) {
        return completion == Completion.NONBLOCKING
                && !(buffer instanceof MemorySegment segment && Buffers.isConfined(segment));
    }
}
