package dev.jshmem.runtime.element;

import static dev.jshmem.linux.Memory.ADDRESS_BITS;
import static dev.jshmem.linux.Memory.ALL;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The loops of {@link Blocks} for one element type. Each copies one element of each block, or a pair. */
final class BlocksOfLongs {
    private static final int WIDTH = (int) ValueLayout.JAVA_LONG.byteSize();

    private BlocksOfLongs() {}

    static void transfer(
            boolean put,
            @Typed long[] array,
            long offset,
            long arrayStep,
            long address,
            long step,
            boolean pairs,
            int blocks) {
        int index = (int) (offset / WIDTH);
        int stride = (int) (arrayStep / WIDTH);
        if (put && pairs) {
            putPairs(array, index, stride, address, step, blocks);
        } else if (put) {
            put(array, index, stride, address, step, blocks);
        } else if (pairs) {
            getPairs(array, index, stride, address, step, blocks);
        } else {
            get(array, index, stride, address, step, blocks);
        }
    }

    static void copy(
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment target,
            long to,
            long toStep,
            boolean pairs,
            int blocks) {
        if (pairs) {
            for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
                target.set(Layouts.LONG, to, source.get(Layouts.LONG, from));
                target.set(Layouts.LONG, to + WIDTH, source.get(Layouts.LONG, from + WIDTH));
            }
        } else {
            for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
                target.set(Layouts.LONG, to, source.get(Layouts.LONG, from));
            }
        }
    }

    private static void put(@Typed long[] array, int index, int stride, long address, long step, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            ALL.set(Layouts.LONG, address, array[index]);
        }
    }

    private static void putPairs(@Typed long[] array, int index, int stride, long address, long step, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            ALL.set(Layouts.LONG, address & ADDRESS_BITS, array[index]);
            ALL.set(Layouts.LONG, (address & ADDRESS_BITS) + WIDTH, array[index + 1]);
        }
    }

    private static void get(@Typed long[] array, int index, int stride, long address, long step, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            array[index] = ALL.get(Layouts.LONG, address);
        }
    }

    private static void getPairs(@Typed long[] array, int index, int stride, long address, long step, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            array[index] = ALL.get(Layouts.LONG, address & ADDRESS_BITS);
            array[index + 1] = ALL.get(Layouts.LONG, (address & ADDRESS_BITS) + WIDTH);
        }
    }
}
