package dev.jshmem.runtime.array;

import static dev.jshmem.spml.channel.Completion.BLOCKING;
import static dev.jshmem.spml.channel.Completion.NONBLOCKING;

import dev.jshmem.Protection;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.btl.Buffers;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.memory.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Checks an array's one-sided operations that do not take the direct path, and hands them to its context's
 * {@link Access}. Each public form of a bulk transfer reduces its local side to a buffer, as {@link Buffers} describes.
 */
abstract class TransferringArray<A extends SymmetricArray<A>> extends AbstractArray<A> {
    TransferringArray(ArrayFactory factory, View view, ElementType type) {
        super(factory, view, type);
    }

    static AtomicOp atomicOp(SignalOp op) {
        return Objects.requireNonNull(op, "op") == SignalOp.SET ? AtomicOp.SET : AtomicOp.ADD;
    }

    final void putElement(long index, long bits, int pe) {
        int target = isPlainlyValid(index, pe)
                ? targets.members.worldPes[pe]
                : target("put", index, 1, pe, Protection.WRITE);
        access.putElement(view, index, bits, target);
    }

    final long getElement(long index, int pe) {
        return access.getElement(view, index, target("get", index, 1, pe, Protection.READ));
    }

    /** Checks an atomic, and returns the target's number in the world. */
    final int atomicTarget(String operation, long index, int pe) {
        if (isPlainlyValid(index, pe)) {
            return targets.members.worldPes[pe];
        }
        int target = target(operation, index, 1, pe, Protection.READ_WRITE);
        checkAligned(operation, target);
        return target;
    }

    final void updateElement(String operation, AtomicOp op, long index, long bits, int pe) {
        access.update(operation, op, view, index, bits, atomicTarget(operation, index, pe));
    }

    final long fetchElement(String operation, AtomicOp op, long index, long bits, long expected, int pe) {
        return access.fetch(operation, op, view, index, bits, expected, atomicTarget(operation, index, pe));
    }

    final void write(
            String operation, long index, Object buffer, long bufferOffset, long count, int pe, Completion completion) {
        int target = target(operation, index, count, pe, Protection.WRITE);
        try {
            access.put(operation, view, index, count, buffer, bufferOffset, target, completion);
        } catch (IllegalStateException | InternalError e) {
            throw explained(e, operation, buffer, target);
        }
    }

    final void read(
            String operation, long index, Object buffer, long bufferOffset, long count, int pe, Completion completion) {
        int target = target(operation, index, count, pe, Protection.READ);
        try {
            access.get(operation, view, index, count, buffer, bufferOffset, target, completion);
        } catch (IllegalStateException | InternalError e) {
            throw explained(e, operation, buffer, target);
        }
    }

    final void writeAndSignal(
            long index,
            Object buffer,
            long bufferOffset,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe,
            Completion completion) {
        String operation = completion == BLOCKING ? "putSignal" : "putSignalNbi";
        int target = target(operation, index, count, pe, Protection.WRITE);
        AbstractArray<?> flag = usable(owner, operation, signal);
        flag.checkAccess(operation, signalIndex, 1, target, Protection.READ_WRITE);
        flag.checkAligned(operation, target);
        AtomicOp update = atomicOp(op);
        try {
            access.putSignal(
                    view,
                    index,
                    count,
                    buffer,
                    bufferOffset,
                    flag.view,
                    signalIndex,
                    update,
                    value,
                    target,
                    completion);
        } catch (IllegalStateException | InternalError e) {
            throw explained(e, operation, buffer, target);
        }
    }

    /** A strided call arrives as one of blocks of one element. */
    private static String blocksOperation(boolean put, long blockLength) {
        return blockLength == 1 ? (put ? "putStrided" : "getStridedInto") : (put ? "putBlocks" : "getBlocksInto");
    }

    /** The local side is {@code localLength} elements from {@code bufferOffset}, and its first block is at {@code start}. */
    final void blocks(
            boolean put,
            long index,
            long stride,
            Object buffer,
            long bufferOffset,
            long localLength,
            long start,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        String operation = blocksOperation(put, blockLength);
        long span = owner.mistakes.span(operation, stride, blockLength, blocks);
        owner.mistakes.checkRange(
                operation,
                "the local side",
                start,
                owner.mistakes.span(operation, localStride, blockLength, blocks),
                localLength);
        int target = target(operation, index, span, pe, put ? Protection.WRITE : Protection.READ);
        try {
            access.blocks(
                    operation,
                    put,
                    view,
                    index,
                    stride,
                    buffer,
                    bufferOffset + start * width,
                    localStride,
                    blockLength,
                    blocks,
                    target);
        } catch (IllegalStateException | InternalError e) {
            throw explained(e, operation, buffer, target);
        }
    }

    /** Checks a range of a Java array, and returns its offset in bytes. */
    final long arrayOffset(String operation, int arrayLength, int start, int count) {
        owner.mistakes.checkRange(operation, "the Java array", start, count, arrayLength);
        return (long) start * width;
    }

    @Override
    public final void put(long index, A source, long start, long count, int pe) {
        write("put", index, bufferOf("put", source), offsetIn("put", source, start, count, false), count, pe, BLOCKING);
    }

    @Override
    public final void put(long index, MemorySegment source, int pe) {
        write("put", index, source, 0, elementsIn("put", source, false), pe, BLOCKING);
    }

    @Override
    public final void putNbi(long index, A source, long start, long count, int pe) {
        write(
                "putNbi",
                index,
                bufferOf("putNbi", source),
                offsetIn("putNbi", source, start, count, false),
                count,
                pe,
                NONBLOCKING);
    }

    @Override
    public final void putNbi(long index, MemorySegment source, int pe) {
        write("putNbi", index, source, 0, elementsIn("putNbi", source, false), pe, NONBLOCKING);
    }

    @Override
    public final void getInto(long index, A destination, long start, long count, int pe) {
        read(
                "getInto",
                index,
                bufferOf("getInto", destination),
                offsetIn("getInto", destination, start, count, true),
                count,
                pe,
                BLOCKING);
    }

    @Override
    public final void getInto(long index, MemorySegment destination, int pe) {
        read("getInto", index, destination, 0, elementsIn("getInto", destination, true), pe, BLOCKING);
    }

    @Override
    public final void getIntoNbi(long index, A destination, long start, long count, int pe) {
        read(
                "getIntoNbi",
                index,
                bufferOf("getIntoNbi", destination),
                offsetIn("getIntoNbi", destination, start, count, true),
                count,
                pe,
                NONBLOCKING);
    }

    @Override
    public final void getIntoNbi(long index, MemorySegment destination, int pe) {
        read("getIntoNbi", index, destination, 0, elementsIn("getIntoNbi", destination, true), pe, NONBLOCKING);
    }

    @Override
    public final void putSignal(
            long index,
            A source,
            long start,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index,
                bufferOf("putSignal", source),
                offsetIn("putSignal", source, start, count, false),
                count,
                signal,
                signalIndex,
                value,
                op,
                pe,
                BLOCKING);
    }

    @Override
    public final void putSignal(
            long index,
            MemorySegment source,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index, source, 0, elementsIn("putSignal", source, false), signal, signalIndex, value, op, pe, BLOCKING);
    }

    @Override
    public final void putSignalNbi(
            long index,
            A source,
            long start,
            long count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index,
                bufferOf("putSignalNbi", source),
                offsetIn("putSignalNbi", source, start, count, false),
                count,
                signal,
                signalIndex,
                value,
                op,
                pe,
                NONBLOCKING);
    }

    @Override
    public final void putSignalNbi(
            long index,
            MemorySegment source,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index,
                source,
                0,
                elementsIn("putSignalNbi", source, false),
                signal,
                signalIndex,
                value,
                op,
                pe,
                NONBLOCKING);
    }

    @Override
    public final void putBlocks(
            long index, long stride, A source, long sourceStride, long blockLength, long blocks, int pe) {
        String operation = blocksOperation(true, blockLength);
        long at = offsetIn(operation, source, 0, 0, false);
        MemorySegment buffer = bufferOf(operation, source);
        blocks(true, index, stride, buffer, at, source.length(), 0, sourceStride, blockLength, blocks, pe);
    }

    @Override
    public final void putBlocks(
            long index, long stride, MemorySegment source, long sourceStride, long blockLength, long blocks, int pe) {
        long elements = elementsIn(blocksOperation(true, blockLength), source, false);
        blocks(true, index, stride, source, 0, elements, 0, sourceStride, blockLength, blocks, pe);
    }

    @Override
    public final void getBlocksInto(
            long index, long stride, A destination, long destinationStride, long blockLength, long blocks, int pe) {
        String operation = blocksOperation(false, blockLength);
        long at = offsetIn(operation, destination, 0, 0, true);
        MemorySegment buffer = bufferOf(operation, destination);
        blocks(false, index, stride, buffer, at, destination.length(), 0, destinationStride, blockLength, blocks, pe);
    }

    @Override
    public final void getBlocksInto(
            long index,
            long stride,
            MemorySegment destination,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        long elements = elementsIn(blocksOperation(false, blockLength), destination, true);
        blocks(false, index, stride, destination, 0, elements, 0, destinationStride, blockLength, blocks, pe);
    }

    /** This PE's copy of another array, as a buffer. */
    private MemorySegment bufferOf(String operation, A array) {
        return usable(owner, operation, array).region().localBuffer();
    }

    /** Checks a range of this PE's copy of another array, and returns where it lies in {@link #bufferOf}. */
    private long offsetIn(String operation, A array, long start, long count, boolean written) {
        AbstractArray<?> local = usable(owner, operation, array);
        if (local.type != type) {
            throw owner.mistakes.argument(
                    operation, "the local side holds " + local.contents() + ". Pass an array of this one's type.");
        }
        if (written) {
            local.checkLocallyWritable(operation);
        }
        local.localRange(operation, start, count);
        return local.region().localBufferOffset(local.offset + start * width);
    }

    /** Checks a segment, and returns how many elements it holds. */
    private long elementsIn(String operation, MemorySegment segment, boolean written) {
        if (!segment.scope().isAlive()) {
            throw owner.mistakes.state(
                    operation,
                    "the local segment has been closed. Keep its arena open until the transfer is complete.");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException(owner.mistakes.message(
                    operation, "the local segment is confined to another thread. Use a shared arena."));
        }
        if (written && segment.isReadOnly()) {
            throw owner.mistakes.argument(operation, "the destination segment is read-only. Pass a writable one.");
        }
        if ((segment.byteSize() & (width - 1)) != 0) {
            throw owner.mistakes.argument(
                    operation,
                    "the segment's size is " + segment.byteSize() + " bytes. Pass a multiple of " + width + ".");
        }
        return segment.byteSize() >> Integer.numberOfTrailingZeros(width);
    }

    private IllegalStateException explained(Throwable failure, String operation, Object buffer, int target) {
        boolean closed =
                buffer instanceof MemorySegment segment && !segment.scope().isAlive();
        return failure instanceof IllegalStateException other && !closed
                ? other
                : Buffers.explain(owner.number, operation, target, failure);
    }
}
