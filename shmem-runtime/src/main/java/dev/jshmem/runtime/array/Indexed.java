package dev.jshmem.runtime.array;

import dev.jshmem.Protection;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.access.PlainAccess;
import dev.jshmem.runtime.base.Mistakes;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.ReadAhead;
import dev.jshmem.spml.send.Batch;
import dev.jshmem.tool.Traffic;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Gathers and scatters: elements that are mapped are reached at once, and the rest in batches. */
final class Indexed {
    /** A smaller array stays in the cores' own caches, where a load before an atomic only moves the line twice. */
    private static final long MIN_READ_AHEAD_BYTES = 1 << 20;

    private final int jobSize;

    // Kept between calls. A thread that finds one taken makes another.
    private final AtomicReference<@Nullable Batch> spare = new AtomicReference<>();
    private final AtomicReference<@Nullable IntegerSums> spareSums = new AtomicReference<>();
    private final AtomicReference<@Nullable FloatRuns> spareRuns = new AtomicReference<>();

    Indexed(int jobSize) {
        this.jobSize = jobSize;
    }

    /** With {@link AtomicOp#LOAD}, {@code data} is the destination, and otherwise it holds the operands. */
    void apply(
            TransferringArray<?> array,
            AtomicOp op,
            long[] indices,
            Object data,
            int dataLength,
            int count,
            int[] pes) {
        String operation = op == AtomicOp.LOAD ? "gather" : op == AtomicOp.STORE ? "scatter" : "scatterAdd";
        array.checkLive(operation);
        Mistakes mistakes = array.owner.mistakes;
        mistakes.checkRange(operation, "the array of indices", 0, count, indices.length);
        mistakes.checkRange(operation, "the array of values", 0, count, dataLength);
        mistakes.checkRange(operation, "the array of PEs", 0, count, pes.length);
        long[] bases = array.targets.bases;
        // A tool must see each add, exposed memory differs from member to member, and sums check no PE for a copy.
        long elements = array.access instanceof PlainAccess && array.directLength > 0 && array.targets.allHaveCopies
                ? array.length * bases.length
                : Long.MAX_VALUE;
        if (op == AtomicOp.ADD
                && IntegerSums.suits(elements, count)
                && addSums(array, operation, bases.length, indices, data, count, pes)) {
            return;
        }
        for (int i = 0; i < count; i++) {
            if (!array.isPlainlyValid(indices[i], pes[i])) {
                target(array, operation, op, indices[i], pes[i]);
            }
        }
        if (op == AtomicOp.FLOAT_ADD && FloatRuns.suits(elements, count) && areAllMapped(bases)) {
            FloatRuns kept = spareRuns.getAndSet(null);
            FloatRuns runs = kept == null ? new FloatRuns() : kept;
            runs.add(array, bases, indices, data, count, pes);
            spareRuns.setRelease(runs);
        } else {
            applyEach(array, operation, op, indices, data, count, pes);
        }
    }

    /** Returns false, and has changed nothing, if an index or a PE is out of range. */
    private boolean addSums(
            TransferringArray<?> array,
            String operation,
            int members,
            long[] indices,
            Object data,
            int count,
            int[] pes) {
        IntegerSums kept = spareSums.getAndSet(null);
        IntegerSums sums = kept == null ? new IntegerSums() : kept;
        if (!sums.add((int) array.length, members, indices, data, count, pes)) {
            return false;
        }
        for (int taken; (taken = sums.nextRun()) > 0; ) {
            applyEach(array, operation, AtomicOp.ADD, sums.indices, sums.values, taken, sums.pes);
        }
        spareSums.setRelease(sums); // an exception skips this, since sums would be left in it
        return true;
    }

    private static boolean areAllMapped(long[] bases) {
        for (long base : bases) {
            if (base == 0) {
                return false;
            }
        }
        return bases.length > 0; // there are none if another thread has closed the context
    }

    private void applyEach(
            TransferringArray<?> array,
            String operation,
            AtomicOp op,
            long[] indices,
            Object data,
            int count,
            int[] pes) {
        Batch batch = null;
        for (int i = direct(array, op, indices, data, 0, count, pes);
                i < count;
                i = direct(array, op, indices, data, i + 1, count, pes)) {
            batch = batch == null ? takeBatch() : batch;
            if (!defer(array, operation, op, indices[i], data, i, pes[i], batch)) {
                dispatch(array, op, data, batch);
            }
        }
        if (batch != null) {
            dispatch(array, op, data, batch);
            spare.setRelease(batch); // an exception skips this, since replies may still be on their way to the batch
        }
    }

    /** Does elements from {@code start} on, and returns the first that is not mapped. */
    private static int direct(
            TransferringArray<?> array, AtomicOp op, long[] indices, Object data, int start, int count, int[] pes) {
        int width = array.width;
        Traffic kind = op == AtomicOp.LOAD ? Traffic.GET : op == AtomicOp.STORE ? Traffic.PUT : Traffic.ATOMIC;
        boolean readsAhead = kind == Traffic.ATOMIC && array.bytes() >= MIN_READ_AHEAD_BYTES;
        VarHandle.acquireFence(); // a loop of gathers must read again each time
        for (int i = start; i < count; i++) {
            if (readsAhead && i % ReadAhead.ELEMENTS == 0) {
                readAhead(array, indices, i, i + Math.min(ReadAhead.ELEMENTS, count - i), pes);
            }
            long address = array.direct(kind, indices[i], width, pes[i]);
            if (address < 0) {
                return i;
            } else if (op == AtomicOp.LOAD) {
                Buffers.setElement(data, i, Memory.get(width, address));
            } else if (op == AtomicOp.STORE) {
                Memory.set(width, address, Buffers.element(data, i));
            } else {
                op.apply(width, address, Buffers.element(data, i), 0);
            }
        }
        return count;
    }

    private static void readAhead(TransferringArray<?> array, long[] indices, int from, int to, int[] pes) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            long address = array.unobserved(indices[i], pes[i]);
            if (address >= 0) {
                sum += Memory.get(Byte.BYTES, address);
            }
        }
        ReadAhead.keep(sum);
    }

    /** Returns whether the batch still has room. It checks again, since another thread may write the arrays. */
    private static boolean defer(
            TransferringArray<?> array,
            String operation,
            AtomicOp op,
            long index,
            Object data,
            int i,
            int pe,
            Batch batch) {
        boolean plain = array.isPlainlyValid(index, pe);
        int target = plain ? array.targets.members.worldPes[pe] : target(array, operation, op, index, pe);
        long operand = op == AtomicOp.LOAD ? 0 : Buffers.element(data, i);
        if (plain || array.view.isAligned(target)) {
            array.access.batched(operation, op, array.view, index, operand, target);
            return batch.add(target, array.view.offsetOn(target, index), operand, i);
        } else if (op == AtomicOp.LOAD) {
            Buffers.setElement(data, i, array.getElement(index, pe));
        } else {
            array.putElement(index, operand, pe);
        }
        return true;
    }

    private static void dispatch(TransferringArray<?> array, AtomicOp op, Object data, Batch batch) {
        if (op == AtomicOp.LOAD) {
            array.access.loadAll(array.view, batch);
            for (int entry = 0; entry < batch.size(); entry++) {
                Buffers.setElement(data, batch.tag(entry), batch.bits(entry));
            }
        } else {
            array.access.updateAll(op, array.view, batch);
        }
        batch.clear();
    }

    private static int target(TransferringArray<?> array, String operation, AtomicOp op, long index, int pe) {
        int target = array.target(operation, index, 1, pe, op.access());
        if (op.access() == Protection.READ_WRITE) {
            array.checkAligned(operation, target);
        }
        return target;
    }

    private Batch takeBatch() {
        Batch kept = spare.getAndSet(null);
        return kept == null ? new Batch(jobSize) : kept;
    }
}
