package dev.jshmem.runtime.array;

import dev.jshmem.btl.Buffers;

/**
 * Sums the operands of a long {@code scatterAdd} of integers for each element, so that an element takes one atomic and
 * not many. Integer adds give the same result however they are grouped. One thread at a time.
 */
final class IntegerSums {
    private static final int MAX_ELEMENTS = 1 << 20;
    private static final int RUN = 1024;

    // The run of sums that {@link #nextRun} last took.
    final long[] indices = new long[RUN];
    final long[] values = new long[RUN];
    final int[] pes = new int[RUN];

    /** For the elements of all members, one member after another. All are 0 between calls. */
    private long[] sums = new long[0];

    private int length;
    private int members;
    private int next;

    /** Whether it saves time, if the array has this many elements on all members together. */
    static boolean suits(long elements, int count) {
        return elements <= MAX_ELEMENTS && count >= Math.max(RUN, 2 * elements);
    }

    /** Returns false if an index or a PE is out of range. This object is then of no further use. */
    boolean add(int arrayLength, int memberCount, long[] toIndices, Object operands, int count, int[] toPes) {
        length = arrayLength;
        members = memberCount;
        next = 0;
        if (sums.length < length * members) {
            sums = new long[length * members];
        }
        long[] table = sums;
        for (int i = 0; i < count; i++) {
            long index = toIndices[i];
            int pe = toPes[i];
            if (Long.compareUnsigned(index, arrayLength) >= 0 || Integer.compareUnsigned(pe, memberCount) >= 0) {
                return false;
            }
            table[pe * arrayLength + (int) index] += Buffers.element(operands, i);
        }
        return true;
    }

    /** Takes some of the sums that are not 0, and returns how many. It returns 0 when all have been taken. */
    int nextRun() {
        int count = 0;
        while (count == 0 && next < length * members) {
            int pe = next / length;
            int start = pe * length;
            int end = Math.min(start + length, next + RUN);
            for (int element = next; element < end; element++) {
                long sum = sums[element];
                sums[element] = 0;
                indices[count] = (long) element - start;
                values[count] = sum;
                pes[count] = pe;
                count += (int) ((sum | -sum) >>> 63); // 1 unless it is 0, with no branch to mispredict
            }
            next = end;
        }
        return count;
    }
}
