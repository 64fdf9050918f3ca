package dev.jshmem.runtime.array;

import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.memory.AtomicOp;
import java.util.Arrays;
import java.util.Objects;

/**
 * Does a long {@code scatterAdd} of floats or doubles on mapped memory. Summing the operands first would round otherwise
 * than single atomics do. So it sorts them by element, adds an element's run to its old value in their order, and stores
 * the result with one compare-and-swap. One thread at a time.
 */
final class FloatRuns {
    private static final int MAX_ELEMENTS = 1 << 17;

    /** Fewer operands than this are quicker one by one. */
    private static final int MIN_COUNT = 1024;

    private static final int MIN_CHUNK = 1 << 15;

    /** Keeps the work that a lost race wastes small. */
    private static final int MAX_RUN = 64;

    /** For the elements of all members, one member after another: where each one's run ends in {@link #sorted}. */
    private int[] ends = new int[0];

    /** Each operand's element. The caller's arrays are read once, since another thread may write them. */
    private int[] targets = new int[0];

    private long[] sorted = new long[0];

    /** Whether it saves time, if the array has this many elements on all members together. */
    static boolean suits(long elements, int count) {
        return elements <= MAX_ELEMENTS && count >= Math.max(MIN_COUNT, 4 * elements);
    }

    /** The caller has checked the indices and the PEs. {@code bases} are those of the array's direct path. */
    void add(AbstractArray<?> array, long[] bases, long[] indices, Object operands, int count, int[] pes) {
        int length = (int) array.length;
        int elements = length * bases.length;
        int chunk = Math.min(count, Math.max(MIN_CHUNK, 8 * elements));
        ends = ends.length > elements ? ends : new int[elements + 1];
        if (sorted.length < chunk) {
            targets = new int[Integer.highestOneBit(2 * chunk - 1)];
            sorted = new long[targets.length];
        }
        for (int done = 0, some; done < count; done += some) {
            some = Math.min(chunk, count - done);
            findStarts(length, elements, indices, pes, done, some);
            sort(operands, done, some);
            array.checkLive("scatterAdd");
            for (int pe = 0; pe < bases.length; pe++) {
                addRuns(array.width, bases[pe] + array.offset, pe * length, length);
            }
        }
    }

    /** Leaves in {@link #ends} where each run starts. The sort moves each on to its end. */
    private void findStarts(int length, int elements, long[] indices, int[] pes, int from, int count) {
        int[] starts = ends;
        int[] found = targets;
        Arrays.fill(starts, 0, elements + 1, 0);
        for (int i = 0; i < count; i++) {
            int element = Objects.checkIndex(pes[from + i] * length + (int) indices[from + i], elements);
            found[i] = element;
            starts[element + 1]++;
        }
        for (int element = 0, sum = 0; element < elements; element++) {
            sum += starts[element];
            starts[element] = sum;
        }
    }

    private void sort(Object operands, int from, int count) {
        int[] places = ends;
        int[] found = targets;
        long[] into = sorted;
        for (int i = 0; i < count; i++) {
            into[places[found[i]]++] = Buffers.element(operands, from + i);
        }
    }

    private void addRuns(int width, long address, int firstElement, int length) {
        int from = firstElement == 0 ? 0 : ends[firstElement - 1];
        for (int index = 0; index < length; index++) {
            for (int end = ends[firstElement + index], to; from < end; from = to) {
                to = Math.min(end, from + MAX_RUN);
                addRun(width, address + (long) index * width, from, to);
            }
        }
    }

    private void addRun(int width, long address, int from, int to) {
        long old = Memory.getAcquire(width, address);
        long sum = width == Double.BYTES ? addDoubles(old, from, to) : addFloats(old, from, to);
        if (Memory.compareAndExchange(width, address, old, sum) != old) {
            // Trying the whole run again could lose to quicker single adds for ever.
            for (int i = from; i < to; i++) {
                AtomicOp.FLOAT_ADD.apply(width, address, sorted[i], 0);
            }
        }
    }

    private long addDoubles(long old, int from, int to) {
        double sum = Double.longBitsToDouble(old);
        for (int i = from; i < to; i++) {
            sum += Double.longBitsToDouble(sorted[i]);
        }
        return Double.doubleToRawLongBits(sum);
    }

    private long addFloats(long old, int from, int to) {
        float sum = Float.intBitsToFloat((int) old);
        for (int i = from; i < to; i++) {
            sum += Float.intBitsToFloat((int) sorted[i]);
        }
        return Float.floatToRawIntBits(sum);
    }
}
