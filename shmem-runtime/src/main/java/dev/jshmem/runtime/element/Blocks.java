package dev.jshmem.runtime.element;

import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;

/** Copies short blocks that lie a step apart, between a buffer and mapped memory, in one loop and not one transfer each. */
@SuppressWarnings("IfChainToSwitch") // a type switch is linked at run time, which slows the start
public final class Blocks {
    /** The most elements in a block that this is the quicker way for. */
    public static final int MAX_LENGTH = 64;

    /** A bulk copy takes as long to start as this many elements take one by one. */
    private static final int MAX_PAIRED_LENGTH = 7;

    /**
     * An inner loop would cost more to set up than a short block does to copy. So blocks of up to {@link #MAX_PAIRED_LENGTH}
     * are copied a pair at a time, in passes over this many, whose lines stay in the cache meanwhile.
     */
    private static final int BLOCKS_PER_PASS = 256;

    private Blocks() {}

    /**
     * Offsets and steps are in bytes. The caller has checked both ranges, and that no block of several elements overlaps
     * its copy.
     *
     * @param put whether the buffer is the source
     * @param length of a block, in elements
     */
    public static void transfer(
            boolean put,
            int width,
            Object buffer,
            long offset,
            long bufferStep,
            long address,
            long step,
            int length,
            int blocks) {
        int atOnce = length > MAX_PAIRED_LENGTH ? length : 2;
        int perPass = length <= atOnce ? blocks : BLOCKS_PER_PASS;
        for (int done = 0, some; done < blocks; done += some) {
            some = Math.min(perPass, blocks - done);
            for (int element = 0; element < length; element += atOnce) {
                long within = (long) element * width;
                long local = offset + done * bufferStep + within;
                pass(
                        put,
                        width,
                        buffer,
                        local,
                        bufferStep,
                        address + done * step + within,
                        step,
                        Math.min(atOnce, length - element),
                        some);
            }
        }
        if (buffer instanceof MemorySegment segment && segment.isMapped()) {
            Memory.throwPendingFault();
        }
    }

    private static void pass(
            boolean put,
            int width,
            Object buffer,
            long offset,
            long bufferStep,
            long address,
            long step,
            int length,
            int blocks) {
        if (buffer instanceof MemorySegment segment) {
            if (put) {
                copy(width, segment, offset, bufferStep, Memory.ALL, address, step, length, blocks);
            } else {
                copy(width, Memory.ALL, address, step, segment, offset, bufferStep, length, blocks);
            }
        } else if (buffer instanceof double[] array) {
            BlocksOfDoubles.transfer(put, array, offset, bufferStep, address, step, length, blocks);
        } else if (buffer instanceof long[] array) {
            BlocksOfLongs.transfer(put, array, offset, bufferStep, address, step, length, blocks);
        } else if (buffer instanceof float[] array) {
            BlocksOfFloats.transfer(put, array, offset, bufferStep, address, step, length, blocks);
        } else if (buffer instanceof int[] array) {
            BlocksOfInts.transfer(put, array, offset, bufferStep, address, step, length, blocks);
        } else if (buffer instanceof short[] array) {
            BlocksOfShorts.transfer(put, array, offset, bufferStep, address, step, length, blocks);
        } else {
            BlocksOfBytes.transfer(put, (byte[]) buffer, offset, bufferStep, address, step, length, blocks);
        }
    }

    private static void copy(
            int width,
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment target,
            long to,
            long toStep,
            int length,
            int blocks) {
        switch (width) {
            case Long.BYTES -> BlocksOfLongs.copy(source, from, fromStep, target, to, toStep, length, blocks);
            case Integer.BYTES -> BlocksOfInts.copy(source, from, fromStep, target, to, toStep, length, blocks);
            case Short.BYTES -> BlocksOfShorts.copy(source, from, fromStep, target, to, toStep, length, blocks);
            default -> BlocksOfBytes.copy(source, from, fromStep, target, to, toStep, length, blocks);
        }
    }
}
