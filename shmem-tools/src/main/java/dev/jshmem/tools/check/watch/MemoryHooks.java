package dev.jshmem.tools.check.watch;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * What the program's rewritten code calls before it accesses an array or a segment. A hook never throws: for an access
 * that will, it does nothing.
 */
public final class MemoryHooks {
    private MemoryHooks() {}

    /** Announces the line of a library call, or with {@link Locations#UNKNOWN} its end. */
    public static void at(int location) {
        ThreadRegistry.current().location = location;
    }

    public static void load(@Nullable Object array, int index, int location) {
        elements(array, index, 1, false, location);
    }

    public static void store(@Nullable Object array, int index, int location) {
        elements(array, index, 1, true, location);
    }

    @SuppressWarnings("NullAway") // null does not matter
    public static void elements(@Nullable Object array, long from, long count, boolean write, int location) {
        if (ProgramBuffers.matters(array) && isPrimitive(array)) {
            ProgramBuffers.accessArray(array, from, count, write, location);
        }
    }

    public static void between(@Nullable Object array, long from, long to, boolean write, int location) {
        elements(array, from, Math.min(to, lengthOf(array)) - from, write, location);
    }

    public static void first(@Nullable Object array, long count, boolean write, int location) {
        between(array, 0, count, write, location);
    }

    /** As many elements of an array as {@code measure} has. */
    public static void allElements(@Nullable Object array, @Nullable Object measure, boolean write, int location) {
        first(array, lengthOf(measure), write, location);
    }

    public static void whole(@Nullable Object array, boolean write, int location) {
        between(array, 0, Long.MAX_VALUE, write, location);
    }

    public static void bytes(@Nullable MemorySegment segment, long offset, long bytes, boolean write, int location) {
        ProgramBuffers.accessSegment(segment, offset, bytes, write, location);
    }

    public static void values(
            @Nullable MemorySegment segment,
            @Nullable ValueLayout layout,
            long offset,
            long count,
            boolean write,
            int location) {
        bytes(segment, offset, count * sizeOf(layout), write, location);
    }

    public static void value(
            @Nullable MemorySegment segment, @Nullable ValueLayout layout, long offset, boolean write, int location) {
        bytes(segment, offset, sizeOf(layout), write, location);
    }

    public static void valueAtIndex(
            @Nullable MemorySegment segment, @Nullable ValueLayout layout, long index, boolean write, int location) {
        value(segment, layout, index * sizeOf(layout), write, location);
    }

    /** As many bytes of a segment as {@code measure} has. */
    public static void allOf(
            @Nullable MemorySegment segment, @Nullable MemorySegment measure, boolean write, int location) {
        bytes(segment, 0, measure == null ? 0 : measure.byteSize(), write, location);
    }

    /** A vector of so many lanes and bytes, at an index of an array or an offset of a segment. */
    public static void vector(
            @Nullable Object memory,
            long at,
            int lanes,
            int bytes,
            boolean @Nullable [] mask,
            boolean write,
            int location) {
        int step = mask == null ? lanes : 1;
        for (int lane = 0; lane < lanes; lane += step) {
            if (mask != null && !(lane < mask.length && mask[lane])) {
                continue;
            }
            if (memory instanceof MemorySegment segment) {
                long laneBytes = bytes / lanes;
                bytes(segment, at + lane * laneBytes, step * laneBytes, write, location);
            } else {
                elements(memory, at + lane, step, write, location);
            }
        }
    }

    /** Before the hooks of an array that is an argument of the library. */
    public static void passed(@Nullable Object array) {
        if (array != null && isPrimitive(array)) {
            ProgramBuffers.passArray(array);
        }
    }

    public static void byteBuffer(@Nullable MemorySegment segment) {
        ProgramBuffers.accessUnseen(segment, "a ByteBuffer");
    }

    public static void varHandle(@Nullable MemorySegment segment) {
        ProgramBuffers.accessUnseen(segment, "a VarHandle");
    }

    private static boolean isPrimitive(Object array) {
        return array.getClass().isArray() && !(array instanceof Object[]);
    }

    private static int lengthOf(@Nullable Object array) {
        return array != null && array.getClass().isArray() ? Array.getLength(array) : 0;
    }

    private static long sizeOf(@Nullable ValueLayout layout) {
        return layout == null ? 0 : layout.byteSize();
    }
}
