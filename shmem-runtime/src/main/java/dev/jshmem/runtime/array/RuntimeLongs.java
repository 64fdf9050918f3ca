package dev.jshmem.runtime.array;

import static dev.jshmem.spml.channel.Completion.BLOCKING;
import static dev.jshmem.spml.channel.Completion.NONBLOCKING;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.element.Bits;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.element.Layouts;
import dev.jshmem.runtime.element.Typed;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.tool.Traffic;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The typed methods of a symmetric array. They convert to bits and call shared code. The only logic here is the direct
 * path, which must inline whole into the caller, with the width and the operation as constants.
 */
sealed class RuntimeLongs extends TransferringArray<SymmetricLongs> implements SymmetricLongs permits GuardedLongs {
    static final int WIDTH = ElementType.LONG.width();

    /** A segment's own methods lead to this handle, by more code than the JIT will inline for a long loop body. */
    static final VarHandle PLAIN = Layouts.LONG.varHandle();

    RuntimeLongs(ArrayFactory factory, View view) {
        super(factory, view, ElementType.LONG);
    }

    static SymmetricLongs of(ArrayFactory factory, View view) {
        LongConsumer readWatch = view.context().access.watchElements(view, false);
        LongConsumer writeWatch = view.context().access.watchElements(view, true);
        return view.region().isHeap() && readWatch == null && writeWatch == null
                ? new RuntimeLongs(factory, view)
                : GuardedLongs.of(factory, view, readWatch, writeWatch);
    }

    @Override
    SymmetricLongs create(View other) {
        return of(factory, other);
    }

    @Override
    public @Typed long getLocal(long index) {
        return (@Typed long) PLAIN.get(Memory.ALL, local("getLocal", index, WIDTH));
    }

    @Override
    public void setLocal(long index, @Typed long value) {
        PLAIN.set(Memory.ALL, local("setLocal", index, WIDTH), value);
    }

    @Override
    public void fill(@Typed long value) {
        LocalCopies.fill(this, Bits.of(value));
    }

    @Override
    public @Typed long[] toArray() {
        @Typed long[] copy = new @Typed long[LocalCopies.javaLength(this)];
        copyTo(0, copy, 0, copy.length);
        return copy;
    }

    @Override
    public void copyFrom(long index, @Typed long[] source, int start, int count) {
        LocalCopies.copyIn(this, index, source, source.length, start, count);
    }

    @Override
    public void copyTo(long index, @Typed long[] destination, int start, int count) {
        LocalCopies.copyOut(this, index, destination, destination.length, start, count);
    }

    @Override
    public void put(long index, @Typed long value, int pe) {
        long address = direct(Traffic.PUT, index, WIDTH, pe);
        if (address >= 0) {
            // One aligned store. Fences order it, so it can be plain, which lets the JIT lift the checks out of a loop.
            Memory.ALL.set(Layouts.LONG, address, value);
        } else {
            putElement(index, Bits.of(value), pe);
        }
    }

    @Override
    public @Typed long get(long index, int pe) {
        long address = direct(Traffic.GET, index, WIDTH, pe);
        return Bits.toLong(address >= 0 ? Memory.getAcquire(WIDTH, address) : getElement(index, pe));
    }

    @Override
    public void put(long index, @Typed long[] source, int start, int count, int pe) {
        write("put", index, source, arrayOffset("put", source.length, start, count), count, pe, BLOCKING);
    }

    @Override
    public void putNbi(long index, @Typed long[] source, int start, int count, int pe) {
        write("putNbi", index, source, arrayOffset("putNbi", source.length, start, count), count, pe, NONBLOCKING);
    }

    @Override
    public void getInto(long index, @Typed long[] destination, int start, int count, int pe) {
        read(
                "getInto",
                index,
                destination,
                arrayOffset("getInto", destination.length, start, count),
                count,
                pe,
                BLOCKING);
    }

    @Override
    public void getIntoNbi(long index, @Typed long[] destination, int start, int count, int pe) {
        read(
                "getIntoNbi",
                index,
                destination,
                arrayOffset("getIntoNbi", destination.length, start, count),
                count,
                pe,
                NONBLOCKING);
    }

    @Override
    public void putSignal(
            long index,
            @Typed long[] source,
            int start,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index,
                source,
                arrayOffset("putSignal", source.length, start, count),
                count,
                signal,
                signalIndex,
                value,
                op,
                pe,
                BLOCKING);
    }

    @Override
    public void putSignalNbi(
            long index,
            @Typed long[] source,
            int start,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        writeAndSignal(
                index,
                source,
                arrayOffset("putSignalNbi", source.length, start, count),
                count,
                signal,
                signalIndex,
                value,
                op,
                pe,
                NONBLOCKING);
    }

    @Override
    public void putBlocks(
            long index,
            long stride,
            @Typed long[] source,
            int start,
            long sourceStride,
            long blockLength,
            long blocks,
            int pe) {
        blocks(true, index, stride, source, 0, source.length, start, sourceStride, blockLength, blocks, pe);
    }

    @Override
    public void getBlocksInto(
            long index,
            long stride,
            @Typed long[] destination,
            int start,
            long destinationStride,
            long blockLength,
            long blocks,
            int pe) {
        blocks(
                false,
                index,
                stride,
                destination,
                0,
                destination.length,
                start,
                destinationStride,
                blockLength,
                blocks,
                pe);
    }

    @Override
    public void gather(long[] indices, @Typed long[] destination, int count, int[] pes) {
        factory.indexed.apply(this, AtomicOp.LOAD, indices, destination, destination.length, count, pes);
    }

    @Override
    public void scatter(long[] indices, @Typed long[] source, int count, int[] pes) {
        factory.indexed.apply(this, AtomicOp.STORE, indices, source, source.length, count, pes);
    }

    @Override
    public @Typed long waitUntil(long index, Cmp cmp, @Typed long value) {
        return Bits.toLong(Waits.until(this, index, cmp, Bits.of(value)));
    }

    @Override
    public boolean waitUntil(long index, Cmp cmp, @Typed long value, Duration timeout) {
        return Waits.until(this, index, cmp, Bits.of(value), timeout);
    }

    @Override
    public boolean test(long index, Cmp cmp, @Typed long value) {
        return Waits.test(this, index, cmp, Bits.of(value));
    }

    @Override
    public void waitUntilAll(Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        Waits.all(this, true, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public void waitUntilAll(Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        Waits.all(this, true, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    @Override
    public long waitUntilAny(Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        return Waits.any(this, true, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public long waitUntilAny(Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        return Waits.any(this, true, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    @Override
    public int waitUntilSome(long[] indices, Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        return Waits.some(this, true, indices, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public int waitUntilSome(long[] indices, Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        return Waits.some(this, true, indices, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    @Override
    public boolean testAll(Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        return Waits.all(this, false, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public boolean testAll(Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        return Waits.all(this, false, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    @Override
    public long testAny(Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        return Waits.any(this, false, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public long testAny(Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        return Waits.any(this, false, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    @Override
    public int testSome(long[] indices, Cmp cmp, @Typed long value, boolean @Nullable [] excluded) {
        return Waits.some(this, false, indices, cmp, Bits.of(value), null, excluded);
    }

    @Override
    public int testSome(long[] indices, Cmp cmp, @Typed long[] values, boolean @Nullable [] excluded) {
        return Waits.some(this, false, indices, cmp, 0, Objects.requireNonNull(values), excluded);
    }

    // Only for: Longs

    @Override
    public void signal(long index, long value, SignalOp op, int pe) {
        update("signal", atomicOp(op), index, value, pe);
        owner.spml.waiter().push();
    }

    @Override
    public long signalFetch(long index) {
        return Waits.load(this, "signalFetch", index);
    }

    // End of only.
    // Only for: Ints Longs Floats Doubles

    private static final AtomicOp ADD = ElementType.LONG.isFloating() ? AtomicOp.FLOAT_ADD : AtomicOp.ADD;
    private static final AtomicOp MIN = ElementType.LONG.isFloating() ? AtomicOp.FLOAT_MIN : AtomicOp.MIN;
    private static final AtomicOp MAX = ElementType.LONG.isFloating() ? AtomicOp.FLOAT_MAX : AtomicOp.MAX;

    private void update(String operation, AtomicOp op, long index, @Typed long value, int pe) {
        long address = direct(Traffic.ATOMIC, index, WIDTH, pe);
        if (address >= 0) {
            op.apply(WIDTH, address, Bits.of(value), 0);
        } else {
            updateElement(operation, op, index, Bits.of(value), pe);
        }
    }

    private @Typed long fetch(
            String operation, AtomicOp op, long index, @Typed long value, @Typed long expected, int pe) {
        long address = direct(Traffic.ATOMIC, index, WIDTH, pe);
        return Bits.toLong(
                address >= 0
                        ? op.apply(WIDTH, address, Bits.of(value), Bits.of(expected))
                        : fetchElement(operation, op, index, Bits.of(value), Bits.of(expected), pe));
    }

    private void fetchLater(
            String operation,
            AtomicOp op,
            long index,
            @Typed long value,
            @Typed long expected,
            @Typed long[] result,
            int resultIndex,
            int pe) {
        owner.mistakes.checkRange(operation, "the result array", resultIndex, 1, result.length);
        int target = atomicTarget(operation, index, pe);
        access.fetchLater(operation, op, view, index, Bits.of(value), Bits.of(expected), target, result, resultIndex);
    }

    @Override
    public @Typed long atomicFetch(long index, int pe) {
        return fetch("atomicFetch", AtomicOp.FETCH, index, 0, 0, pe);
    }

    @Override
    public void atomicFetchNbi(long index, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchNbi", AtomicOp.FETCH, index, 0, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicSet(long index, @Typed long value, int pe) {
        update("atomicSet", AtomicOp.SET, index, value, pe);
    }

    @Override
    public @Typed long atomicSwap(long index, @Typed long value, int pe) {
        return fetch("atomicSwap", AtomicOp.SWAP, index, value, 0, pe);
    }

    @Override
    public void atomicSwapNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicSwapNbi", AtomicOp.SWAP, index, value, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicAdd(long index, @Typed long value, int pe) {
        update("atomicAdd", ADD, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchAdd(long index, @Typed long value, int pe) {
        return fetch("atomicFetchAdd", ADD, index, value, 0, pe);
    }

    @Override
    public void atomicFetchAddNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchAddNbi", ADD, index, value, 0, result, resultIndex, pe);
    }

    @Override
    public void scatterAdd(long[] indices, @Typed long[] values, int count, int[] pes) {
        factory.indexed.apply(this, ADD, indices, values, values.length, count, pes);
    }

    @Override
    public void atomicInc(long index, int pe) {
        update("atomicInc", ADD, index, 1, pe);
    }

    @Override
    public @Typed long atomicFetchInc(long index, int pe) {
        return fetch("atomicFetchInc", ADD, index, 1, 0, pe);
    }

    @Override
    public void atomicFetchIncNbi(long index, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchIncNbi", ADD, index, 1, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicMin(long index, @Typed long value, int pe) {
        update("atomicMin", MIN, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchMin(long index, @Typed long value, int pe) {
        return fetch("atomicFetchMin", MIN, index, value, 0, pe);
    }

    @Override
    public void atomicFetchMinNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchMinNbi", MIN, index, value, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicMax(long index, @Typed long value, int pe) {
        update("atomicMax", MAX, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchMax(long index, @Typed long value, int pe) {
        return fetch("atomicFetchMax", MAX, index, value, 0, pe);
    }

    @Override
    public void atomicFetchMaxNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchMaxNbi", MAX, index, value, 0, result, resultIndex, pe);
    }

    // End of only.
    // Only for: Ints Longs

    @Override
    public @Typed long atomicCompareSwap(long index, @Typed long expected, @Typed long value, int pe) {
        return fetch("atomicCompareSwap", AtomicOp.COMPARE_SWAP, index, value, expected, pe);
    }

    @Override
    public void atomicCompareSwapNbi(
            long index, @Typed long expected, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicCompareSwapNbi", AtomicOp.COMPARE_SWAP, index, value, expected, result, resultIndex, pe);
    }

    @Override
    public void atomicAnd(long index, @Typed long value, int pe) {
        update("atomicAnd", AtomicOp.AND, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchAnd(long index, @Typed long value, int pe) {
        return fetch("atomicFetchAnd", AtomicOp.AND, index, value, 0, pe);
    }

    @Override
    public void atomicFetchAndNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchAndNbi", AtomicOp.AND, index, value, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicOr(long index, @Typed long value, int pe) {
        update("atomicOr", AtomicOp.OR, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchOr(long index, @Typed long value, int pe) {
        return fetch("atomicFetchOr", AtomicOp.OR, index, value, 0, pe);
    }

    @Override
    public void atomicFetchOrNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchOrNbi", AtomicOp.OR, index, value, 0, result, resultIndex, pe);
    }

    @Override
    public void atomicXor(long index, @Typed long value, int pe) {
        update("atomicXor", AtomicOp.XOR, index, value, pe);
    }

    @Override
    public @Typed long atomicFetchXor(long index, @Typed long value, int pe) {
        return fetch("atomicFetchXor", AtomicOp.XOR, index, value, 0, pe);
    }

    @Override
    public void atomicFetchXorNbi(long index, @Typed long value, @Typed long[] result, int resultIndex, int pe) {
        fetchLater("atomicFetchXorNbi", AtomicOp.XOR, index, value, 0, result, resultIndex, pe);
    }

    // End of only.
}
