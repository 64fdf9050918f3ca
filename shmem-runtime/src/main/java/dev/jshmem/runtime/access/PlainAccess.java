package dev.jshmem.runtime.access;

import dev.jshmem.runtime.element.Blocks;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.send.Batch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Turns elements into bytes, and hands each operation to the context's channel. */
public final class PlainAccess implements Access {
    private static final long[] NO_BASES = {};

    private final Channel channel;

    public PlainAccess(Channel channel) {
        this.channel = channel;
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
        channel.put(
                array.region(), array.offsetOn(pe, index), buffer, bufferOffset, count * array.width(), pe, completion);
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
        channel.get(
                array.region(), array.offsetOn(pe, index), buffer, bufferOffset, count * array.width(), pe, completion);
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
        channel.putSignal(
                array.region(),
                array.offsetOn(pe, index),
                buffer,
                bufferOffset,
                count * array.width(),
                signal.region(),
                signal.offsetOn(pe, signalIndex),
                op,
                value,
                pe,
                completion);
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
        boolean contiguous = stride == blockLength && localStride == blockLength;
        long pieces = blockLength == 0 || blocks == 0 ? 0 : contiguous ? 1 : blocks;
        long bytes = (contiguous ? blocks * blockLength : blockLength) * array.width();
        long offset = array.offsetOn(pe, index);
        long step = stride * array.width();
        long localStep = localStride * array.width();
        long address = channel.directAddress(array.region(), offset, pe);
        if (address != 0
                && blockLength <= Blocks.MAX_LENGTH
                && pieces > 1
                && pieces <= Integer.MAX_VALUE
                && (blockLength == 1 || !overlaps(address, pieces * step, buffer, bufferOffset, pieces * localStep))) {
            VarHandle.acquireFence(); // a loop of gets must read again each time
            Blocks.transfer(put, array.width(), buffer, bufferOffset, localStep, address, step, (int) blockLength, (int)
                    pieces);
            return;
        }
        if (!put) {
            channel.getBlocks(array.region(), offset, step, buffer, bufferOffset, localStep, bytes, pieces, pe);
            return;
        }
        for (long piece = 0; piece < pieces; piece++) {
            long local = bufferOffset + piece * localStep;
            channel.put(array.region(), offset + piece * step, buffer, local, bytes, pe, Completion.BLOCKING);
        }
    }

    @Override
    public void putElement(View array, long index, long bits, int pe) {
        if (array.isAligned(pe)) {
            channel.update(AtomicOp.STORE, array.width(), array.region(), array.offsetOn(pe, index), bits, pe);
        } else {
            // Every supported CPU is little-endian, so the element is the first bytes of the long.
            MemorySegment element = MemorySegment.ofArray(new long[] {bits});
            channel.put(array.region(), array.offsetOn(pe, index), element, 0, array.width(), pe, Completion.BLOCKING);
        }
    }

    @Override
    public long getElement(View array, long index, int pe) {
        if (array.isAligned(pe)) {
            return channel.fetch(AtomicOp.LOAD, array.width(), array.region(), array.offsetOn(pe, index), 0, 0, pe);
        }
        MemorySegment element = MemorySegment.ofArray(new long[1]);
        channel.get(array.region(), array.offsetOn(pe, index), element, 0, array.width(), pe, Completion.BLOCKING);
        return element.get(ValueLayout.JAVA_LONG, 0);
    }

    @Override
    public void update(String operation, AtomicOp op, View array, long index, long bits, int pe) {
        channel.update(op, array.width(), array.region(), array.offsetOn(pe, index), bits, pe);
    }

    @Override
    public long fetch(String operation, AtomicOp op, View array, long index, long bits, long expected, int pe) {
        return channel.fetch(op, array.width(), array.region(), array.offsetOn(pe, index), bits, expected, pe);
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
        channel.fetchLater(
                op, array.width(), array.region(), array.offsetOn(pe, index), bits, expected, pe, results, resultIndex);
    }

    @Override
    public void updateAll(AtomicOp op, View array, Batch batch) {
        channel.updateAll(op, array.width(), array.region(), batch);
    }

    @Override
    public void loadAll(View array, Batch batch) {
        channel.loadAll(array.width(), array.region(), batch);
    }

    @Override
    public void fence() {
        channel.fence();
    }

    @Override
    public void quiet() {
        channel.quiet();
    }

    @Override
    public void quiet(int pe) {
        channel.quiet(pe);
    }

    @Override
    public Channel channel() {
        return channel;
    }

    @Override
    public long[] directBases(long[] heapBases) {
        return heapBases;
    }

    @Override
    public long[] countedBases(long[] heapBases) {
        return NO_BASES;
    }

    private static boolean overlaps(long address, long bytes, Object buffer, long bufferOffset, long bufferBytes) {
        if (!(buffer instanceof MemorySegment segment) || !segment.isNative()) {
            return false;
        }
        long start = segment.address() + bufferOffset;
        return start < address + bytes && address < start + bufferBytes;
    }
}
