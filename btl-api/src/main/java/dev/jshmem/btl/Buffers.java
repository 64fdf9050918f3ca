package dev.jshmem.btl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * The local side of a transfer, passed around as a <i>buffer</i> and an offset in bytes.
 *
 * <p>A buffer is a primitive array or a {@link MemorySegment}; native memory whose lifetime is certain is
 * {@link Memory#ALL} with its address as the offset. The pair is not wrapped in an object, or an array in a segment,
 * because that would allocate on every call. Offsets and lengths in an array are whole elements.
 */
@SuppressWarnings("IfChainToSwitch") // a type switch is linked at run time, which slows the start
public final class Buffers {
    /** Never started, so it owns no segment. */
    private static final Thread STRANGER = new Thread(null, null, "jshmem-stranger", 0, false);

    // A scope has no method that tells its kind.
    private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
    private static final Class<?> OBJECT_SCOPE =
            MemorySegment.ofArray(new byte[0]).scope().getClass();

    private Buffers() {}

    /** Copies from a buffer to native memory. */
    public static void read(Object buffer, long offset, long toAddress, long bytes) {
        if (buffer instanceof MemorySegment segment) {
            Memory.copy(segment, offset, Memory.ALL, toAddress, bytes);
            return;
        }
        for (long done = 0; done < bytes; done += Memory.PIECE_BYTES) {
            readArray(buffer, offset + done, toAddress + done, (int) Math.min(Memory.PIECE_BYTES, bytes - done));
        }
    }

    /** Copies from native memory to a buffer. */
    public static void write(long fromAddress, Object buffer, long offset, long bytes) {
        if (buffer instanceof MemorySegment segment) {
            Memory.copy(Memory.ALL, fromAddress, segment, offset, bytes);
            return;
        }
        for (long done = 0; done < bytes; done += Memory.PIECE_BYTES) {
            writeArray(fromAddress + done, buffer, offset + done, (int) Math.min(Memory.PIECE_BYTES, bytes - done));
        }
    }

    /** Whether the buffer is native memory, which the collector never moves. */
    public static boolean isNative(Object buffer) {
        return buffer instanceof MemorySegment segment && segment.isNative();
    }

    /** Whether the collector frees the buffer: an array, an NIO buffer, or memory of an automatic arena. */
    public static boolean isCollected(Object buffer) {
        Class<?> scope =
                buffer instanceof MemorySegment segment ? segment.scope().getClass() : OBJECT_SCOPE;
        return scope == OBJECT_SCOPE || scope == AUTOMATIC_SCOPE;
    }

    /** The Java array that holds the buffer's data. It is null for native memory, and a read-only segment hides its own. */
    public static @Nullable Object arrayOf(Object buffer) {
        return buffer instanceof MemorySegment segment ? segment.heapBase().orElse(null) : buffer;
    }

    /** The size of a primitive array's elements together. */
    public static long arrayBytes(Object array) {
        long length = Array.getLength(array);
        if (array instanceof long[] || array instanceof double[]) {
            return length * Long.BYTES;
        } else if (array instanceof int[] || array instanceof float[]) {
            return length * Integer.BYTES;
        }
        return array instanceof byte[] ? length : length * Short.BYTES;
    }

    /** The buffer as a segment. For an array this allocates, unless the JIT sees through it. */
    public static MemorySegment asSegment(Object buffer) {
        if (buffer instanceof MemorySegment segment) {
            return segment;
        } else if (buffer instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        } else if (buffer instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        } else if (buffer instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        } else if (buffer instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        }
        return buffer instanceof float[] floats
                ? MemorySegment.ofArray(floats)
                : MemorySegment.ofArray((short[]) buffer);
    }

    /** Whether only one thread may touch the segment. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(STRANGER);
    }

    /**
     * The report of a buffer that failed under a transfer between {@code me} and {@code pe}. Its arena was closed, or if
     * the cause is an {@link InternalError}, its file was cut short.
     *
     * @throws InternalError in the second case, as the JDK's own copy does
     */
    public static IllegalStateException explain(int me, String operation, int pe, Throwable cause) {
        String start = "PE " + me + ": " + operation + " with PE " + pe;
        if (cause instanceof InternalError) {
            throw new InternalError(
                    start + ": it used a mapped file that has no storage behind one of its pages. Do not shorten the"
                            + " file while it is in use, and leave room for it on its file system.",
                    cause);
        }
        return new IllegalStateException(
                start + ": the local buffer was closed while the transfer was using it. Close its arena only after the"
                        + " call has returned, or for a nonblocking call after a quiet.",
                cause);
    }

    /** The bits of one element of an array. */
    public static long element(Object array, int index) {
        if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[index]);
        }
        return array instanceof short[] shorts ? shorts[index] : ((byte[]) array)[index];
    }

    /** Sets one element of an array. */
    public static void setElement(Object array, int index, long bits) {
        if (array instanceof long[] longs) {
            longs[index] = bits;
        } else if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof float[] floats) {
            floats[index] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) bits;
        } else {
            ((byte[]) array)[index] = (byte) bits;
        }
    }

    // Each branch passes a constant layout and a known array type, which lets the JIT drop the copy's checks.

    private static void readArray(Object array, long offset, long to, int bytes) {
        if (array instanceof byte[] a) {
            MemorySegment.copy(a, (int) offset, Memory.ALL, JAVA_BYTE, to, bytes);
        } else if (array instanceof long[] a) {
            MemorySegment.copy(a, (int) (offset >> 3), Memory.ALL, JAVA_LONG_UNALIGNED, to, bytes >> 3);
        } else if (array instanceof double[] a) {
            MemorySegment.copy(a, (int) (offset >> 3), Memory.ALL, JAVA_DOUBLE_UNALIGNED, to, bytes >> 3);
        } else if (array instanceof int[] a) {
            MemorySegment.copy(a, (int) (offset >> 2), Memory.ALL, JAVA_INT_UNALIGNED, to, bytes >> 2);
        } else if (array instanceof float[] a) {
            MemorySegment.copy(a, (int) (offset >> 2), Memory.ALL, JAVA_FLOAT_UNALIGNED, to, bytes >> 2);
        } else {
            MemorySegment.copy((short[]) array, (int) (offset >> 1), Memory.ALL, JAVA_SHORT_UNALIGNED, to, bytes >> 1);
        }
    }

    private static void writeArray(long from, Object array, long offset, int bytes) {
        if (array instanceof byte[] a) {
            MemorySegment.copy(Memory.ALL, JAVA_BYTE, from, a, (int) offset, bytes);
        } else if (array instanceof long[] a) {
            MemorySegment.copy(Memory.ALL, JAVA_LONG_UNALIGNED, from, a, (int) (offset >> 3), bytes >> 3);
        } else if (array instanceof double[] a) {
            MemorySegment.copy(Memory.ALL, JAVA_DOUBLE_UNALIGNED, from, a, (int) (offset >> 3), bytes >> 3);
        } else if (array instanceof int[] a) {
            MemorySegment.copy(Memory.ALL, JAVA_INT_UNALIGNED, from, a, (int) (offset >> 2), bytes >> 2);
        } else if (array instanceof float[] a) {
            MemorySegment.copy(Memory.ALL, JAVA_FLOAT_UNALIGNED, from, a, (int) (offset >> 2), bytes >> 2);
        } else {
            MemorySegment.copy(
                    Memory.ALL, JAVA_SHORT_UNALIGNED, from, (short[]) array, (int) (offset >> 1), bytes >> 1);
        }
    }
}
