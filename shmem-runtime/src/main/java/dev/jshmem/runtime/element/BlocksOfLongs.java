package dev.jshmem.runtime.element;

import static dev.jshmem.linux.Memory.ADDRESS_BITS;
import static dev.jshmem.linux.Memory.ALL;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The loops of {@link Blocks} for one element type. Each copies {@code length} elements of each block. */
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
            int length,
            int blocks) {
        int index = (int) (offset / WIDTH);
        int stride = (int) (arrayStep / WIDTH);
        if (length == 2 && stride == 2) {
            transferPackedPairs(put, array, index, address, step, blocks);
        } else if (put) {
            switch (length) {
                case 1 -> put(array, index, stride, address, step, blocks);
                case 2 -> putPairs(array, index, stride, address, step, blocks);
                default -> putInBulk(array, index, stride, address, step, length, blocks);
            }
        } else {
            switch (length) {
                case 1 -> get(array, index, stride, address, step, blocks);
                case 2 -> getPairs(array, index, stride, address, step, blocks);
                default -> getInBulk(array, index, stride, address, step, length, blocks);
            }
        }
    }

    static void copy(
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment target,
            long to,
            long toStep,
            int length,
            int blocks) {
        if (length > 2) {
            for (int block = 0; block < blocks; block++, from += fromStep, to += toStep) {
                MemorySegment.copy(source, from, target, to, (long) length * WIDTH);
            }
        } else if (length == 2) {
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

    /**
     * With a constant stride, the JIT checks the array's range once and not for each element. The put leaves its addresses
     * unmasked: with no check at all, the JIT would load all of an unrolled loop's elements first, and run out of registers.
     */
    private static void transferPackedPairs(
            boolean put, @Typed long[] array, int index, long address, long step, int blocks) {
        if (put) {
            for (int block = 0; block < blocks; block++, address += step) {
                ALL.set(Layouts.LONG, address, array[index + 2 * block]);
                ALL.set(Layouts.LONG, address + WIDTH, array[index + 2 * block + 1]);
            }
        } else {
            for (int block = 0; block < blocks; block++, address += step) {
                array[index + 2 * block] = ALL.get(Layouts.LONG, address & ADDRESS_BITS);
                array[index + 2 * block + 1] = ALL.get(Layouts.LONG, (address & ADDRESS_BITS) + WIDTH);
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

    private static void putInBulk(
            @Typed long[] array, int index, int stride, long address, long step, int length, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            MemorySegment.copy(array, index, ALL, Layouts.LONG, address, length);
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

    private static void getInBulk(
            @Typed long[] array, int index, int stride, long address, long step, int length, int blocks) {
        for (int block = 0; block < blocks; block++, index += stride, address += step) {
            MemorySegment.copy(ALL, Layouts.LONG, address, array, index, length);
        }
    }
}
